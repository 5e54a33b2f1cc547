package dev.verbsbench.bench.fork;

import dev.verbsbench.fixtures.internal.control.PeerAddress;
import dev.verbsbench.fixtures.internal.control.Token;
import dev.verbsbench.fixtures.internal.device.DeviceChoice;
import dev.verbsbench.fixtures.internal.peer.Peer;
import dev.verbsbench.fixtures.internal.peer.Server;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;

/** A server in this JVM, on loopback. */
final class LocalPeer implements AutoCloseable {
    private final Server server;
    private final Peer peer;

    LocalPeer(Server.Settings settings) {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        server = new Server(new InetSocketAddress(loopback, 0), settings);
        Thread.ofPlatform().daemon().start(server::serve);
        peer = new Peer(new PeerAddress(loopback.getHostAddress(), server.port()), Token.NONE, "test");
    }

    static LocalPeer builtin() {
        return new LocalPeer(ServerServices.settings(DeviceChoice.builtin(), Token.NONE, List.of(), _ -> {}));
    }

    Peer peer() {
        return peer;
    }

    @Override
    public void close() {
        server.close();
    }
}
