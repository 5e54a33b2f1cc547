package dev.verbsbench.bench.tools.pingpong;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.results.BadInputException;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Arrays;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** ibv_rc_pingpong's TCP exchange: the client's address, the server's, and the client's "done". */
final class PingpongExchange {
    private static final byte[] DONE = "done\0".getBytes(US_ASCII);

    private PingpongExchange() {}

    /** The server's clock starts at "done", so {@code connect} runs before that is sent. */
    static void asClient(String host, int port, QueueAddress local, Consumer<QueueAddress> connect) {
        try (Socket socket = dial(host, port)) {
            socket.getOutputStream().write(local.encode());
            connect.accept(QueueAddress.decode(read(socket, QueueAddress.BYTES, "its address")));
            socket.getOutputStream().write(DONE);
        } catch (IOException e) {
            throw broken(e);
        }
    }

    /** Waits for a client for as long as it takes. The client may send once it has the reply, so {@code connect} runs first. */
    static void asServer(
            @Nullable String bind,
            int port,
            IntConsumer listening,
            QueueAddress local,
            Consumer<QueueAddress> connect) {
        byte[] reply = local.encode();
        try (Socket socket = accept(bind, port, listening)) {
            connect.accept(QueueAddress.decode(read(socket, QueueAddress.BYTES, "its address")));
            socket.getOutputStream().write(reply);
            if (!Arrays.equals(read(socket, DONE.length, "'done'"), DONE)) {
                throw new FixtureException(
                        "the peer did not answer 'done'; check that it is pingpong or ibv_rc_pingpong");
            }
        } catch (IOException e) {
            throw broken(e);
        }
    }

    private static Socket accept(@Nullable String bind, int port, IntConsumer listening) {
        try (ServerSocket server = new ServerSocket()) {
            server.setReuseAddress(true);
            server.bind(bind == null ? new InetSocketAddress(port) : new InetSocketAddress(resolve(bind)[0], port), 1);
            listening.accept(server.getLocalPort());
            return server.accept();
        } catch (IOException | FixtureException e) {
            throw new BadInputException("cannot listen on " + (bind == null ? "" : bind + " ") + "port " + port + ": "
                    + e.getMessage() + "; choose another with " + (bind == null ? "-p" : "-p or --bind"));
        }
    }

    private static Socket dial(String host, int port) throws IOException {
        String problem = "";
        for (InetAddress address : resolve(host)) {
            Socket socket = new Socket();
            try {
                socket.connect(new InetSocketAddress(address, port), (int)
                        Deadline.limit().toMillis());
                return socket;
            } catch (IOException e) {
                socket.close();
                problem = e instanceof SocketTimeoutException
                        ? "no answer " + Deadline.passed()
                        : String.valueOf(e.getMessage());
            }
        }
        throw new FixtureException("cannot connect to " + host + " port " + port + ": " + problem
                + "; start pingpong or ibv_rc_pingpong there first, with the same -p");
    }

    /** The resolver takes no timeout, so it gets a thread of its own. */
    private static InetAddress[] resolve(String host) {
        FutureTask<InetAddress[]> lookup = new FutureTask<>(() -> InetAddress.getAllByName(host));
        Thread.ofPlatform().daemon().start(lookup);
        try {
            return lookup.get(Deadline.limit().toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw new BadInputException("no host is named '" + host + "'; check the name, or give an IP address");
        } catch (TimeoutException e) {
            throw new FixtureException("the name '" + host + "' was not resolved " + Deadline.passed(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new FixtureException("interrupted while resolving '" + host + "'", e);
        }
    }

    /** One deadline covers all of the bytes, so that a peer that drips them cannot stretch it. */
    private static byte[] read(Socket socket, int length, String what) throws IOException {
        byte[] bytes = new byte[length];
        long end = System.nanoTime() + Deadline.limit().toNanos();
        for (int filled = 0; filled < length; ) {
            socket.setSoTimeout((int) Math.max(1, TimeUnit.NANOSECONDS.toMillis(end - System.nanoTime())));
            try {
                int count = socket.getInputStream().read(bytes, filled, length - filled);
                if (count < 0) {
                    throw new EOFException(
                            "it closed the connection after " + filled + " of the " + length + " bytes of " + what);
                }
                filled += count;
            } catch (SocketTimeoutException e) {
                throw new FixtureException(
                        "the peer did not send " + what + " " + Deadline.passed()
                                + "; check that it is pingpong or ibv_rc_pingpong, and running",
                        e);
            }
        }
        return bytes;
    }

    private static FixtureException broken(IOException e) {
        return new FixtureException(
                "the exchange of addresses with the peer failed: " + e.getMessage()
                        + "; see the peer's output, and on RoCE give ibv_rc_pingpong -g",
                e);
    }
}
