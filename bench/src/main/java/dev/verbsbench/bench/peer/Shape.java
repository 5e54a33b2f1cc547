package dev.verbsbench.bench.peer;

import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Request;

/**
 * The queues and buffers that a benchmark needs.
 *
 * @param depth requests that each queue holds
 * @param size bytes in a message
 * @param inline bytes of inline room to ask for
 * @param receiveQueue the kind of completion queue for receives
 */
public record Shape(int depth, long size, long inline, ReceiveQueue receiveQueue) {
    /** The largest message that a server accepts. */
    public static final long MAX_SIZE = 1L << 30;
    /** The deepest queue that a server accepts. */
    public static final int MAX_DEPTH = 65536;

    /** Buffers are at least this long, so that even a path for empty messages is proved with bytes. */
    private static final long MIN_BUFFER = 64;

    private static final long PAGE = 4096;

    /** A kind of completion queue. */
    public enum ReceiveQueue {
        PLAIN,
        EXTENDED,
        TIMESTAMPED;

        /** An extended queue, with timestamps where the device has them. */
        public static ReceiveQueue extended(Adapter adapter) {
            return adapter.device().hasCompletionTimestamps() ? TIMESTAMPED : EXTENDED;
        }
    }

    /** The length of the buffer for each direction. */
    long bufferSize() {
        return Math.max(size, MIN_BUFFER);
    }

    /** Where the buffer for receives starts: on the first page after the one for sends. */
    long receiveOffset() {
        return Math.ceilDiv(bufferSize(), PAGE) * PAGE;
    }

    public Request request() {
        return Request.of(depth, receiveOffset() + bufferSize())
                .withRemoteAccess()
                .withReadsInFlight(1)
                .withInline(inline)
                .with(Request.Feature.RELAXED_ORDERING)
                .with(Request.Feature.EXTENDED_QUEUE, receiveQueue == ReceiveQueue.EXTENDED)
                .with(Request.Feature.TIMESTAMPS, receiveQueue == ReceiveQueue.TIMESTAMPED);
    }

    public static Shape plain(int depth, long size) {
        return new Shape(depth, size, 0, ReceiveQueue.PLAIN);
    }
}
