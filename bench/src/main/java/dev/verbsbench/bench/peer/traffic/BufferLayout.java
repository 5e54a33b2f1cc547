package dev.verbsbench.bench.peer.traffic;

import dev.verbsbench.bench.peer.Shape;
import java.util.stream.LongStream;

/**
 * Where the messages of one direction lie. As in perftest, each queue pair has a buffer of its own, and a stream of small
 * messages steps through a page, because a NIC is slower when every request works on the same cache line.
 *
 * @param buffers one for each queue pair, unless so many would be larger than the largest message
 * @param length the bytes of a buffer, in whole pages
 * @param slots the places for a message in each buffer
 * @param stride the bytes from one slot to the next, in whole cache lines
 */
public record BufferLayout(int buffers, long length, int slots, long stride) {
    private static final long PAGE = 4096;
    private static final long CACHE_LINE = 64;

    static BufferLayout of(long messageBytes, int queuePairs, boolean streams) {
        long length = Math.ceilDiv(Math.max(messageBytes, 1), PAGE) * PAGE;
        long stride = Math.ceilDiv(Math.max(messageBytes, 1), CACHE_LINE) * CACHE_LINE;
        int slots = streams ? (int) Math.max(PAGE / stride, 1) : 1;
        return new BufferLayout(Math.clamp(Shape.MAX_SIZE / length, 1, queuePairs), length, slots, stride);
    }

    /** The bytes of all buffers. */
    public long total() {
        return buffers * length;
    }

    /** Where a queue pair's buffer starts. */
    public long start(int lane) {
        return lane % buffers * length;
    }

    /** Where in its buffer the request with this number lies. */
    public long slot(int request) {
        return request % slots * stride;
    }

    /** The offset in a buffer at which stepping starts again from 0. */
    public long cycle() {
        return slots * stride;
    }

    /** Where each slot of each buffer starts. */
    LongStream offsets() {
        return LongStream.range(0, (long) buffers * slots).map(i -> i / slots * length + i % slots * stride);
    }
}
