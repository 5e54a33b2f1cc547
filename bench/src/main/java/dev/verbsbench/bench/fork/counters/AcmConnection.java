package dev.verbsbench.bench.fork.counters;

import dev.verbsbench.fixtures.Deadline;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.HexFormat;

/** One connection to ibacm, which answers each request with one message. All of it shares one deadline. */
final class AcmConnection implements AutoCloseable {
    private static final int HEADER = 16;
    private static final int VERSION = 1;
    private static final int ACK = 0x80;

    private final SocketChannel channel;
    private final Selector selector;
    private final Duration limit;
    private final long start = System.nanoTime();
    private long id;

    /**
     * A reply whose header fits its request.
     *
     * @param status 0, or why ibacm refuses
     * @param count the header's first data byte
     * @param body what follows the header, in network order
     */
    record Reply(int status, int count, ByteBuffer body) {}

    AcmConnection(SocketAddress address, Duration limit) throws IOException {
        this.limit = limit;
        channel = address instanceof UnixDomainSocketAddress
                ? SocketChannel.open(StandardProtocolFamily.UNIX)
                : SocketChannel.open();
        selector = Selector.open();
    }

    void connect(SocketAddress address) throws IOException {
        channel.configureBlocking(false);
        for (boolean done = channel.connect(address); !done; done = channel.finishConnect()) {
            await(SelectionKey.OP_CONNECT);
        }
    }

    /** {@code first} and {@code second} are the header's data bytes, whose meaning depends on the opcode. */
    Reply ask(int opcode, int first, int second, byte[] body) throws IOException {
        // ibacm drops a client whose request takes more than one read.
        ByteBuffer request = ByteBuffer.allocate(HEADER + body.length)
                .put(new byte[] {VERSION, (byte) opcode, 0, (byte) first, (byte) second, 0})
                .putShort((short) (HEADER + body.length))
                .putLong(++id)
                .put(body)
                .flip();
        for (channel.write(request); request.hasRemaining(); channel.write(request)) {
            await(SelectionKey.OP_WRITE);
        }
        ByteBuffer header = read(HEADER, 0);
        int length = Short.toUnsignedInt(header.getShort(6));
        if (header.get(0) != VERSION
                || header.get(1) != (byte) (opcode | ACK)
                || length < HEADER
                || header.getLong(8) != id) {
            throw new IOException("the reply starts with " + HexFormat.of().toHexDigits(header.getLong(0))
                    + ", which is not ibacm's answer to this request");
        }
        return new Reply(
                Byte.toUnsignedInt(header.get(2)), Byte.toUnsignedInt(header.get(3)), read(length - HEADER, HEADER));
    }

    private ByteBuffer read(int bytes, int earlier) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(bytes);
        while (buffer.hasRemaining()) {
            await(SelectionKey.OP_READ);
            if (channel.read(buffer) < 0) {
                throw new EOFException("it closed the connection after " + (earlier + buffer.position()) + " of "
                        + (earlier + bytes) + " bytes");
            }
        }
        return buffer.flip();
    }

    private void await(int operation) throws IOException {
        long left = limit.minusNanos(System.nanoTime() - start).toMillis();
        if (left <= 0) {
            throw new IOException("no whole reply came " + Deadline.passed());
        }
        channel.register(selector, operation);
        selector.select(_ -> {}, left);
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            selector.close();
        }
    }
}
