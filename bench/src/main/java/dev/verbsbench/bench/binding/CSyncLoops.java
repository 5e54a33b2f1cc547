package dev.verbsbench.bench.binding;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bench.peer.mirror.Part;
import dev.verbsbench.bench.peer.mirror.SyncLoops;
import dev.verbsbench.bench.peer.mirror.SyncTarget;
import dev.verbsbench.fixtures.Deadline;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/** The C twin of a mirror's syncs: the loop of mirror.c. */
public final class CSyncLoops implements SyncLoops {
    private static final long NO_RING = 1;

    private final MemorySegment sync = Twins.function("twin_sync");
    private final SyncTarget target;
    private final MemorySegment struct;

    public CSyncLoops(SyncTarget target) {
        this.target = target;
        Part.Range first = target.firstRead();
        struct = Arena.ofAuto()
                .allocateFrom(
                        JAVA_LONG,
                        target.pair().nativeHandle(),
                        target.queue().nativeHandle(),
                        target.completion().nativeHandle(),
                        target.read().nativeHandle(),
                        target.copy().address(),
                        target.copy().byteSize(),
                        target.remoteAddress(),
                        target.remoteKey(),
                        first.offset(),
                        first.length(),
                        target.part() instanceof Part.Newest ? 1 : 0,
                        Deadline.limit().toNanos(),
                        target.pollDeadline().stopFlag());
    }

    @Override
    public void syncRepeatedly(int count) {
        enter(count, MemorySegment.NULL);
    }

    @Override
    public void syncBetween(MemorySegment stamps) {
        enter(stamps.byteSize() / Long.BYTES - 1, stamps);
    }

    private void enter(long count, MemorySegment stamps) {
        long result;
        try {
            result = Twins.call(sync, struct.address(), count, stamps.address());
        } finally {
            Reference.reachabilityFence(this);
            Reference.reachabilityFence(stamps);
        }
        if (result == NO_RING) {
            target.requireRing();
            throw new IllegalStateException("only the C twin refuses this ring's header");
        }
        if (result < 0) {
            throw CBinding.failure(result, target.queue());
        }
    }
}
