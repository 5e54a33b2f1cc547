package dev.verbsbench.bench.peer.mirror;

import java.lang.foreign.MemorySegment;

/** The timed loops of the mirror's benchmarks. {@link Mirror} has them in Java, and mirror.c in C. */
public interface SyncLoops {
    /** Syncs that many times, and reads no clock. */
    void syncRepeatedly(int count);

    /** Fills the longs of {@code stamps} with the time, and syncs once between each two. */
    void syncBetween(MemorySegment stamps);
}
