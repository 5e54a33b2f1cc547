package dev.verbsbench.bindings;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** A queue pair's membership of a multicast group. Closing detaches. Its {@link #nativeHandle} is the queue pair's. */
public final class MulticastMembership extends Resource {
    private final QueuePair pair;
    private final Gid group;
    private final int lid;

    private MulticastMembership(QueuePair pair, Gid group, int lid) {
        super(pair.nativeHandle(), List.of(pair));
        this.pair = pair;
        this.group = group;
        this.lid = lid;
    }

    static MulticastMembership attached(QueuePair pair, Gid group, int lid) {
        if (lid >>> 16 != 0) {
            throw new IllegalArgumentException("LID " + lid + " must fit 16 bits");
        }
        call("ibv_attach_mcast", pair, group, lid);
        return new MulticastMembership(pair, group, lid);
    }

    private static void call(String verb, QueuePair pair, Gid group, int lid) {
        Device device = pair.domain().device();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment gid = arena.allocateFrom(JAVA_BYTE, group.toBytes());
            String values = device.name() + " QP " + pair.number() + ", group " + group + ", LID " + lid;
            device.verbs().check(verb, values, pair.nativeHandle(), gid.address(), lid);
        }
    }

    @Override
    void destroy(long open) {
        call("ibv_detach_mcast", pair, group, lid);
    }
}
