package dev.verbsbench.bench.peer.mirror;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bindings.HostMemory;
import dev.verbsbench.bindings.MemoryRegion;
import dev.verbsbench.fixtures.FixtureException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** One allocation of a server's region. A ring starts full. */
final class ServerRegion implements AutoCloseable {
    final HostMemory memory;
    private final Layout layout;
    private final long seed = new SplittableRandom().nextLong();

    ServerRegion(Layout layout) {
        layout.unmet(1).ifPresent(reason -> {
            throw new FixtureException("cannot offer the region: " + reason);
        });
        this.layout = layout;
        memory = HostMemory.allocate(layout.length());
        if (layout.ring() == 0) {
            new Fill(seed, 0).writeTo(memory.segment());
        } else {
            new Ring(layout.size(), layout.ring()).writeTo(memory.segment());
            LongStream.range(0, layout.ring()).forEach(_ -> push());
        }
    }

    /** The count follows the element, so that a reader who sees the one finds the other. */
    void push() {
        MemorySegment bytes = memory.segment();
        long push = Ring.pushes(bytes);
        long offset = new Ring(layout.size(), layout.ring()).offsetOf(push);
        new Fill(seed, push).writeTo(bytes.asSlice(offset, layout.size()));
        VarHandle.fullFence();
        bytes.set(JAVA_LONG, Ring.PUSHES_AT, push + 1);
        VarHandle.fullFence();
    }

    KiroMessage announce(int type, MemoryRegion region) {
        KiroMessage.Content ring =
                layout.pushMillis() == 0 ? KiroMessage.Content.STILL_RING : KiroMessage.Content.MOVING_RING;
        return new KiroMessage(
                type,
                memory.bufferAddress(),
                layout.length(),
                region.remoteKey(),
                layout.ring() == 0 ? KiroMessage.Content.PLAIN : ring,
                seed);
    }

    @Override
    public void close() {
        memory.close();
    }
}
