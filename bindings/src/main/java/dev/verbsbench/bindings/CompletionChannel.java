package dev.verbsbench.bindings;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_comp_channel;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An {@code ibv_comp_channel}, on which one thread can sleep until a completion queue has an event. */
public final class CompletionChannel extends Resource {
    private static final MemorySegment POLL = ControlPath.libc("poll");

    // Capturing errno allocates until the JIT has compiled the caller. These calls do not capture it, so a call that
    // fails is repeated through ControlPath to get its errno.
    private static final MethodHandle POLL_SITE = DataPath.site(DataPath.POST);
    private static final MethodHandle GET_EVENT = DataPath.site(DataPath.POST);
    private static final MethodHandle ACKNOWLEDGE = DataPath.site(DataPath.START);

    private final Device device;
    private final ControlPath path = new ControlPath();
    private final MemorySegment watched;
    /** Takes the queue and its context from {@code ibv_get_cq_event}. */
    private final MemorySegment event = Arena.ofAuto().allocate(JAVA_LONG, 2);

    private final MemorySegment getEvent;
    private final MemorySegment acknowledge;
    private volatile CompletionQueue[] queues = {};

    CompletionChannel(Device device, long channel) {
        super(channel, List.of(device));
        this.device = device;
        getEvent = device.verbs().function("ibv_get_cq_event");
        acknowledge = device.verbs().function("ibv_ack_cq_events");
        // An event that poll has announced can still be taken away, and reading must not block then.
        watched = ControlPath.nonBlockingPollFd(DataPath.intAt(channel + ibv_comp_channel.fd$offset()));
    }

    /** {@code ibv_create_cq} for a queue whose events arrive here, served by the interrupt {@code vector}. */
    public CompletionQueue createCompletionQueue(int entries, int vector) {
        String values = device.name() + ", cqe " + entries + ", vector " + vector;
        long cq = device.verbs()
                .create("ibv_create_cq", values, device.nativeHandle(), entries, 0, nativeHandle(), vector);
        return remember(new CompletionQueue(device, cq, List.of(device, this)));
    }

    /** {@link Device#createExtendedCompletionQueue} for a queue whose events arrive here. */
    public ExtendedCompletionQueue createExtendedCompletionQueue(int entries, int vector, boolean timestamps) {
        return remember(device.createExtendedCompletionQueue(entries, timestamps, this, vector));
    }

    private synchronized <Q extends CompletionQueue> Q remember(Q queue) {
        queues = Stream.concat(Arrays.stream(queues).filter(Resource::isOpen), Stream.of(queue))
                .toArray(CompletionQueue[]::new);
        return queue;
    }

    /**
     * Waits for an event asked for by {@link CompletionQueue#requestNotification}, and acknowledges it.
     *
     * @return the queue that the event is for, or nothing when the time ran out
     */
    public Optional<CompletionQueue> awaitEvent(Duration timeout) {
        return Optional.ofNullable(awaitEventNanos(TimeUnit.NANOSECONDS.convert(timeout)));
    }

    /**
     * {@link #awaitEvent} without allocating. The time is rounded up to whole milliseconds.
     *
     * @return the queue that the event is for, or null when the time ran out
     */
    public @Nullable CompletionQueue awaitEventNanos(long nanos) {
        long channel = nativeHandle();
        long start = System.nanoTime();
        long left = Math.max(nanos, 0);
        do {
            if (awaitReadable(left) && takeEvent(channel)) {
                long cq = event.get(JAVA_LONG, 0);
                // Destroying a queue waits for its events to be acknowledged, so none is left outstanding.
                DataPath.start(ACKNOWLEDGE, acknowledge.address(), cq, 1);
                return find(cq);
            }
            left = Math.max(nanos, 0) - (System.nanoTime() - start);
        } while (left > 0);
        return null;
    }

    private boolean awaitReadable(long nanos) {
        long millis = Math.min(Math.ceilDiv(nanos, 1_000_000), Integer.MAX_VALUE);
        int ready = DataPath.post(POLL_SITE, POLL.address(), watched.address(), 1, millis);
        if (ready < 0) {
            ready = (int) path.call(POLL, watched.address(), 1, 0);
        }
        if (ready < 0 && path.errno() != Rdma.EINTR()) {
            throw new VerbsException("poll", path.errno(), "the completion channel of " + device.name());
        }
        return ready > 0;
    }

    private boolean takeEvent(long channel) {
        long context = event.address() + Long.BYTES;
        if (DataPath.post(GET_EVENT, getEvent.address(), channel, event.address(), context) == 0) {
            return true;
        }
        int status = (int) path.call(getEvent, channel, event.address(), context);
        if (status != 0 && path.errno() != Rdma.EAGAIN()) {
            throw new VerbsException("ibv_get_cq_event", path.errno(), device.name());
        }
        return status == 0;
    }

    private @Nullable CompletionQueue find(long cq) {
        for (CompletionQueue queue : queues) {
            if (queue.isOpen() && queue.nativeHandle() == cq) {
                return queue;
            }
        }
        return null;
    }

    @Override
    void destroy(long open) {
        device.verbs().check("ibv_destroy_comp_channel", device.name(), open);
    }
}
