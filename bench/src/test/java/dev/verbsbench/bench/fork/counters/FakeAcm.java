package dev.verbsbench.bench.fork.counters;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A server of the test's own, which answers each request as it is told to. */
public final class FakeAcm implements AutoCloseable {
    public final List<byte[]> requests = new CopyOnWriteArrayList<>();
    private final ServerSocketChannel listener;

    /** What to do with a request. The connection ends when it returns. */
    public interface Script {
        void answer(byte[] request, SocketChannel client) throws IOException;
    }

    /** Without a path it listens on a loopback port. */
    public FakeAcm(@Nullable Path socket, Script script) throws IOException {
        listener = socket == null
                ? ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                : ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(socket));
        Thread.ofPlatform().daemon().start(() -> serve(script));
    }

    public static Script counting(Supplier<long[]> counters) {
        return (request, client) -> client.write(reply(request, 0, counters.get()));
    }

    public static ByteBuffer reply(byte[] request, int status, long... counters) {
        ByteBuffer reply = ByteBuffer.allocate(16 + 8 * counters.length).put(request, 0, 16);
        LongStream.of(counters).forEach(reply::putLong);
        return reply.put(1, (byte) (request[1] | 0x80))
                .put(2, (byte) status)
                .put(3, (byte) counters.length)
                .putShort(6, (short) reply.limit())
                .flip();
    }

    public int port() throws IOException {
        return ((InetSocketAddress) listener.getLocalAddress()).getPort();
    }

    private void serve(Script script) {
        while (listener.isOpen()) {
            try (SocketChannel client = listener.accept()) {
                // Like ibacm, it reads once.
                ByteBuffer buffer = ByteBuffer.allocate(592);
                byte[] request = new byte[Math.max(0, client.read(buffer))];
                buffer.get(0, request);
                requests.add(request);
                script.answer(request, client);
            } catch (IOException e) {
                // The client or the test has gone.
            }
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
