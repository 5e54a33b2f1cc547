package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.ibv_context_ops;
import dev.verbsbench.bindings.generated.ibv_cq;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** An {@code ibv_cq}. */
public sealed class CompletionQueue extends Resource permits ExtendedCompletionQueue, DirectCompletionQueue {
    private static final MethodHandle NOTIFY = DataPath.site(DataPath.START);
    private static final MethodHandle POLL = DataPath.site(DataPath.POLL);
    private static final MethodHandle POLL_CRITICAL = DataPath.criticalSite(DataPath.POLL);

    private final Device device;
    private final long poll;

    /** The handle while a poll needs no further check, otherwise 0, so that the usual poll tests one field. */
    private long uncheckedPollHandle;

    CompletionQueue(Device device, long cq, List<Resource> parents) {
        super(cq, parents);
        this.device = device;
        this.uncheckedPollHandle = cq;
        this.poll = device.operation(ibv_context_ops.poll_cq$offset());
    }

    final Device device() {
        return device;
    }

    /** {@code ibv_poll_cq}: fills {@code into} from its start and returns how many entries it filled. */
    public final int poll(Completions into) {
        try {
            return checked(DataPath.poll(POLL, poll, pollHandle(), into.capacity(), into.nativeHandle()));
        } finally {
            Reference.reachabilityFence(into);
        }
    }

    /** {@link #poll} as a critical call: cheaper, but the JVM cannot reach a safepoint until it returns. */
    public final int pollCritical(Completions into) {
        try {
            return checked(DataPath.poll(POLL_CRITICAL, poll, pollHandle(), into.capacity(), into.nativeHandle()));
        } finally {
            Reference.reachabilityFence(into);
        }
    }

    private long pollHandle() {
        long cq = uncheckedPollHandle;
        return cq != 0 ? cq : checkedPollHandle();
    }

    /** For a subclass that overrides {@link #checkedPollHandle}. */
    final void checkEveryPoll() {
        uncheckedPollHandle = 0;
    }

    long checkedPollHandle() {
        return nativeHandle();
    }

    private int checked(int count) {
        if (count < 0) {
            throw new VerbsException(
                    "ibv_poll_cq",
                    "ibv_poll_cq returned " + count + " on " + device.name() + "; the queue may have overrun");
        }
        return count;
    }

    /**
     * The exception for a failed completion from this queue: the status's name, its likely causes, and the attributes of
     * the queue pair that the failure has stopped. End an extended poll first.
     */
    public final VerbsException failure(int status) {
        Optional<String> attributes =
                describeQueuePair(QueuePairDescription::isStopped).or(() -> describeQueuePair(_ -> true));
        return CompletionStatus.failure(status, attributes.stream().toList());
    }

    /** The attributes of the first queue pair that uses this queue and matches {@code wanted}. */
    final Optional<String> describeQueuePair(Predicate<QueuePair> wanted) {
        return withChildren(children -> children.stream()
                .filter(QueuePair.class::isInstance)
                .map(QueuePair.class::cast)
                .filter(wanted)
                .findFirst()
                .map(QueuePair::attributesInForce));
    }

    /** {@code ibv_req_notify_cq}: asks for one event. Poll until empty afterwards, and only then sleep. */
    public final void requestNotification() {
        if (DataPath.longAt(nativeHandle() + ibv_cq.channel$offset()) == 0) {
            throw new IllegalStateException("this CompletionQueue has no channel: create it from a CompletionChannel");
        }
        int status =
                DataPath.start(NOTIFY, device.operation(ibv_context_ops.req_notify_cq$offset()), nativeHandle(), 0);
        if (status != 0) {
            throw new VerbsException("ibv_req_notify_cq", status, device.name());
        }
    }

    /** Ends a poll that was left open, whose lock the provider needs to destroy a queue pair. */
    void endOpenPoll() {}

    @Override
    void destroy(long open) {
        device.verbs().check("ibv_destroy_cq", device.name(), open);
        uncheckedPollHandle = 0;
    }
}
