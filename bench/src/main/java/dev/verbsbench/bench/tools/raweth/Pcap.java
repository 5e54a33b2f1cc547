package dev.verbsbench.bench.tools.raweth;

import dev.verbsbench.fixtures.FixtureException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** A capture file in libpcap's format with nanoseconds. Only whole records are written, so it can be read at any time. */
final class Pcap implements AutoCloseable {
    private static final int NANOSECOND_MAGIC = 0xa1b23c4d;
    private static final int ETHERNET = 1;
    private static final int RECORD_HEADER = 16;
    private static final long SECOND = 1_000_000_000;

    private final Path file;
    private final FileChannel channel;
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20).order(ByteOrder.LITTLE_ENDIAN);
    private final MemorySegment view = MemorySegment.ofBuffer(buffer);
    private final long epochOffset = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now()) - System.nanoTime();
    private long written;

    Pcap(Path file) {
        this.file = file;
        try {
            channel = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        } catch (FileAlreadyExistsException e) {
            throw new FixtureException(file + " exists, and --pcap never overwrites; remove it or name another", e);
        } catch (IOException e) {
            throw new FixtureException("cannot create " + file + " (" + e + "); name a file in a writable folder", e);
        }
        buffer.putInt(NANOSECOND_MAGIC).putShort((short) 2).putShort((short) 4);
        buffer.putLong(0).putInt(65535).putInt(ETHERNET);
    }

    /** Takes the time from {@link System#nanoTime}. */
    void add(long now, MemorySegment memory, long offset, int length) {
        if (buffer.remaining() < RECORD_HEADER + length) {
            flush();
        }
        long time = now + epochOffset;
        buffer.putInt((int) (time / SECOND)).putInt((int) (time % SECOND));
        buffer.putInt(length).putInt(length);
        MemorySegment.copy(memory, offset, view, buffer.position(), length);
        buffer.position(buffer.position() + length);
    }

    private void flush() {
        buffer.flip();
        try {
            while (buffer.hasRemaining()) {
                int _ = channel.write(buffer);
            }
            written += buffer.limit();
        } catch (IOException e) {
            try {
                channel.truncate(written);
            } catch (IOException suppressed) {
                e.addSuppressed(suppressed);
            }
            throw unwritable(e);
        } finally {
            buffer.clear();
        }
    }

    private FixtureException unwritable(IOException e) {
        return new FixtureException("cannot write " + file + " (" + e.getMessage() + "); it lacks the last frames", e);
    }

    @Override
    public void close() {
        try (channel) {
            flush();
        } catch (IOException e) {
            throw unwritable(e);
        }
    }
}
