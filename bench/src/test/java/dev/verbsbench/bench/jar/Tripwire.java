package dev.verbsbench.bench.jar;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.verbsbench.fixtures.PeerAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Stands before a server, and passes on nothing more once a word has come by, as if the server had frozen just then. */
final class Tripwire implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.ofLiteral("127.0.0.1"));
    private final String word;
    private volatile boolean tripped;

    Tripwire(String server, String word) throws IOException {
        this.word = word;
        PeerAddress onward = PeerAddress.parse(server);
        Thread.ofPlatform().daemon().start(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    Socket served = new Socket(onward.host(), onward.port());
                    Thread.ofPlatform().daemon().start(() -> copy(client, served));
                    Thread.ofPlatform().daemon().start(() -> copy(served, client));
                }
            } catch (IOException closed) {
                // The test has ended.
            }
        });
    }

    String address() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    boolean isTripped() {
        return tripped;
    }

    private void copy(Socket from, Socket to) {
        byte[] bytes = new byte[8192];
        try {
            for (int count; (count = from.getInputStream().read(bytes)) > 0; ) {
                if (new String(bytes, 0, count, ISO_8859_1).contains(word)) {
                    tripped = true;
                }
                if (!tripped) {
                    to.getOutputStream().write(bytes, 0, count);
                }
            }
            if (!tripped) {
                to.shutdownOutput();
            }
        } catch (IOException closed) {
            // One side has gone, and the other will notice.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
