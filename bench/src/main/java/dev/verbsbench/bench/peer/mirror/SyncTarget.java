package dev.verbsbench.bench.peer.mirror;

import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.SendList;
import dev.verbsbench.fixtures.PollDeadline;
import java.lang.foreign.MemorySegment;

/**
 * The objects that a mirror's syncs use, for the C twin to use too.
 *
 * @param pair takes the reads
 * @param queue has their completions
 * @param completion room for one
 * @param read one signalled request
 * @param copy as long as the server's region
 * @param remoteAddress the start of that region
 * @param remoteKey its key
 * @param part what a sync copies
 * @param pollDeadline that of each read
 */
public record SyncTarget(
        QueuePair pair,
        CompletionQueue queue,
        Completions completion,
        SendList read,
        MemorySegment copy,
        long remoteAddress,
        int remoteKey,
        Part part,
        PollDeadline pollDeadline) {
    /** What a sync reads first. Only one of the newest element has a second read. */
    public Part.Range firstRead() {
        return part.firstRead(copy.byteSize());
    }

    /** Throws if the copy does not begin with the header of a ring. */
    public void requireRing() {
        Ring _ = Ring.of(copy, copy.byteSize());
    }
}
