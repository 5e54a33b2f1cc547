package dev.verbsbench.bench.binding;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bench.peer.QueueAccess;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.DirectCompletionQueue;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.Resource;
import dev.verbsbench.bindings.SendList;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.QueuePairs;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rings of one connection, as direct.c keeps them. Java creates the queues, and then neither posts nor polls them. */
final class CDirectAccess implements QueueAccess {
    private final MemorySegment postSend = Twins.function("direct_post_send_list");
    private final MemorySegment postReceive = Twins.function("direct_post_recv_list");
    private final MemorySegment poll = Twins.function("direct_poll");
    private final Map<Resource, Long> states = new HashMap<>();
    private @Nullable QueuePairs opened;

    @Override
    public void open(Owner owner, QueuePairs queues) {
        opened = queues;
        owner.own(() -> states.values().forEach(state -> Twins.call(Twins.function("direct_free"), state, 0, 0)));
    }

    /** Made when first asked for, because rdma_cm adds a queue pair to a connection with itself. */
    @Override
    public long addressOf(Resource queue) {
        Long known = states.get(queue);
        if (known != null) {
            return known;
        }
        long state = queue instanceof QueuePair pair ? create(pair) : create((CompletionQueue) queue);
        if (state == 0) {
            throw new FixtureException("c-direct cannot take the rings over: mlx5dv_init_obj or an allocation failed");
        }
        states.put(queue, state);
        return state;
    }

    private long create(CompletionQueue queue) {
        boolean stamped = queue instanceof DirectCompletionQueue direct && direct.hasTimestamps();
        return Twins.call(Twins.function("direct_open_cq"), queue.nativeHandle(), stamped ? 1 : 0, 0);
    }

    /** The array is a {@code struct direct_qp_settings}. */
    private long create(QueuePair pair) {
        QueuePairs queues = Objects.requireNonNull(opened);
        QueuePair.Capacity capacity = pair.capacity();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment settings = arena.allocateFrom(
                    JAVA_LONG,
                    addressOf(queues.sendQueue()),
                    addressOf(queues.receiveQueue()),
                    capacity.sends(),
                    capacity.receives(),
                    capacity.inlineBytes());
            return Twins.call(Twins.function("direct_open_qp"), pair.nativeHandle(), settings.address(), 0);
        }
    }

    @Override
    public void post(QueuePair pair, SendList list) {
        LoopFailures.requireZero(
                "a send of c-direct", (int) Twins.call(postSend, addressOf(pair), list.nativeHandle(), 0));
    }

    @Override
    public void post(QueuePair pair, ReceiveList list) {
        LoopFailures.requireZero(
                "a receive of c-direct", (int) Twins.call(postReceive, addressOf(pair), list.nativeHandle(), 0));
    }

    @Override
    public int poll(CompletionQueue queue, Completions into) {
        return LoopFailures.polled((int) Twins.call(poll, addressOf(queue), into.capacity(), into.nativeHandle()));
    }
}
