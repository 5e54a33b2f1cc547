package dev.verbsbench.bindings;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_comp_channel;
import dev.verbsbench.bindings.generated.pollfd;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** An {@code ibv_comp_channel}, on which one thread can sleep until a completion queue has news. */
public final class CompletionChannel extends Resource {
    private final Device device;
    private final Map<Long, CompletionQueue> queues = new ConcurrentHashMap<>();

    CompletionChannel(Device device, long channel) {
        super(channel, List.of(device));
        this.device = device;
    }

    /** {@code ibv_create_cq} for a queue whose events arrive here, served by the interrupt {@code vector}. */
    public CompletionQueue createCompletionQueue(int entries, int vector) {
        String values = device.name() + ", cqe " + entries + ", vector " + vector;
        long cq = device.verbs().create("ibv_create_cq", values, device.address(), entries, 0, address(), vector);
        CompletionQueue queue = new CompletionQueue(device, cq, List.of(device, this));
        queues.values().removeIf(known -> !known.isOpen());
        queues.put(cq, queue);
        return queue;
    }

    /**
     * Waits for an event asked for by {@link CompletionQueue#requestNotification}, and acknowledges it.
     *
     * @return the queue that has news, or nothing when the time ran out
     */
    public Optional<CompletionQueue> awaitEvent(Duration timeout) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(JAVA_LONG, 2);
            ControlPath path = new ControlPath();
            long start = System.nanoTime();
            while ((int) path.call(
                            device.verbs().function("ibv_get_cq_event"),
                            address(),
                            out.address(),
                            out.address() + Long.BYTES)
                    != 0) {
                if (path.errno() != Rdma.EAGAIN()) {
                    throw new VerbsException("ibv_get_cq_event", path.errno(), device.name());
                }
                if (!awaitReadable(arena, timeout.minusNanos(System.nanoTime() - start))) {
                    return Optional.empty();
                }
            }

            long cq = out.get(JAVA_LONG, 0);
            // Destroying a queue waits for its events to be acknowledged, so none is left outstanding.
            path.call(device.verbs().function("ibv_ack_cq_events"), cq, 1);
            return Optional.ofNullable(queues.get(cq));
        }
    }

    private boolean awaitReadable(Arena arena, Duration timeout) {
        MemorySegment watched = pollfd.allocate(arena);
        pollfd.fd(watched, DataPath.intAt(address() + ibv_comp_channel.fd$offset()));
        pollfd.events(watched, (short) Rdma.POLLIN());
        ControlPath path = new ControlPath();
        long start = System.nanoTime();
        while (true) {
            long left = timeout.minusNanos(System.nanoTime() - start)
                    .plusNanos(999_999)
                    .toMillis();
            int ready = (int)
                    path.call(ControlPath.libc("poll"), watched.address(), 1, Math.clamp(left, 0, Integer.MAX_VALUE));
            if (ready >= 0) {
                return ready > 0;
            }
            if (path.errno() != Rdma.EINTR()) {
                throw new VerbsException("poll", path.errno(), "the completion channel of " + device.name());
            }
        }
    }

    @Override
    void destroy(long open) {
        device.verbs().check("ibv_destroy_comp_channel", device.name(), open);
    }
}
