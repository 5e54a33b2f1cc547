package dev.verbsbench.bench.olderjdk;

import java.nio.charset.StandardCharsets;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/** Stands in for {@code Arena} and {@code SegmentAllocator}. An automatic arena's memory lasts until the fork ends. */
public final class StandInArena implements AutoCloseable {
    private final Deque<Runnable> cleanups = new ConcurrentLinkedDeque<>();

    private StandInArena() {}

    public static StandInArena global() {
        return new StandInArena();
    }

    public static StandInArena ofAuto() {
        return new StandInArena();
    }

    public static StandInArena ofConfined() {
        return new StandInArena();
    }

    public static StandInArena ofShared() {
        return new StandInArena();
    }

    public StandInSegment allocate(long size, long alignment) {
        long block = NativeCalls.libc("calloc", 1, size + alignment);
        if (block == 0) {
            throw new OutOfMemoryError("cannot allocate " + size + " bytes of native memory");
        }
        onClose(() -> NativeCalls.libc("free", block, 0));
        return StandInSegment.ofAddress((block + alignment - 1) & -alignment).reinterpret(size);
    }

    public StandInSegment allocate(long size) {
        return allocate(size, 1);
    }

    public StandInSegment allocate(StandInLayout layout) {
        return allocate(layout, 1);
    }

    public StandInSegment allocate(StandInLayout element, long count) {
        return allocate(Math.multiplyExact(element.byteSize(), count), element.byteAlignment());
    }

    public StandInSegment allocateFrom(StandInLayout element, int value) {
        return filled(element, new int[] {value}, 1);
    }

    public StandInSegment allocateFrom(StandInLayout element, byte[] values) {
        return filled(element, values, values.length);
    }

    public StandInSegment allocateFrom(StandInLayout element, long[] values) {
        return filled(element, values, values.length);
    }

    public StandInSegment allocateFrom(String text) {
        return allocateFrom(StandInLayout.JAVA_BYTE, (text + "\0").getBytes(StandardCharsets.UTF_8));
    }

    private StandInSegment filled(StandInLayout element, Object array, int count) {
        StandInSegment segment = allocate(element, count);
        StandInSegment.copy(array, 0, segment, element, 0, count);
        return segment;
    }

    void onClose(Runnable cleanup) {
        cleanups.push(cleanup);
    }

    @Override
    public void close() {
        while (!cleanups.isEmpty()) {
            cleanups.pop().run();
        }
    }
}
