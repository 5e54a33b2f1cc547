package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.peer.Peer;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PeerAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Carries one control connection, so that a client in this JVM can seem frozen or killed to its server. */
final class Relay implements AutoCloseable {
    private final Owner sockets = new Owner();
    private final Peer peer;
    private volatile boolean frozen;

    Relay(Peer server) throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        ServerSocket listener = sockets.own(new ServerSocket(0, 1, loopback));
        Socket onward = sockets.own(new Socket(loopback, server.address().port()));
        peer = new Peer(
                new PeerAddress(loopback.getHostAddress(), listener.getLocalPort()), server.token(), server.run());
        Thread.ofPlatform().daemon().start(() -> {
            try (Socket client = listener.accept()) {
                Thread.ofPlatform().daemon().start(() -> copy(onward, client));
                copy(client, onward);
            } catch (IOException closed) {
                // The test has ended.
            }
        });
    }

    Peer peer() {
        return peer;
    }

    void freeze() {
        frozen = true;
    }

    private void copy(Socket from, Socket to) {
        byte[] bytes = new byte[4096];
        try {
            for (int count; (count = from.getInputStream().read(bytes)) > 0; ) {
                if (!frozen) {
                    to.getOutputStream().write(bytes, 0, count);
                }
            }
        } catch (IOException closed) {
            // One side has gone, which is what a relay is for.
        }
    }

    @Override
    public void close() {
        sockets.close();
    }
}
