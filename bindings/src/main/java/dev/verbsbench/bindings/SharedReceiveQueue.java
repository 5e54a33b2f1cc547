package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.ibv_context_ops;
import java.lang.invoke.MethodHandle;
import java.util.List;

/** An {@code ibv_srq}: receives for every queue pair that names it in its {@link QueuePair.Options}. */
public final class SharedReceiveQueue extends Resource {
    private static final MethodHandle POST = DataPath.site(DataPath.POST);
    private static final MethodHandle POST_CRITICAL = DataPath.criticalSite(DataPath.POST);

    private final Device device;
    private final int capacity;
    private final long post;

    SharedReceiveQueue(ProtectionDomain domain, long srq, int capacity) {
        super(srq, List.of(domain));
        this.device = domain.device();
        this.capacity = capacity;
        this.post = device.operation(ibv_context_ops.post_srq_recv$offset());
    }

    Device device() {
        return device;
    }

    /** The receives that may be outstanding, which may be more than was asked for. */
    public int capacity() {
        return capacity;
    }

    /** {@code ibv_post_srq_recv}. On failure, the requests before the one named in the exception were posted. */
    public void post(ReceiveList list) {
        int status = DataPath.post(POST, post, nativeHandle(), list.nativeHandle(), list.badRequest());
        if (status != 0) {
            throw refused(status, list);
        }
    }

    /** {@link #post} as a critical call: cheaper, but the JVM cannot reach a safepoint until it returns. */
    public void postCritical(ReceiveList list) {
        int status = DataPath.post(POST_CRITICAL, post, nativeHandle(), list.nativeHandle(), list.badRequest());
        if (status != 0) {
            throw refused(status, list);
        }
    }

    private VerbsException refused(int status, ReceiveList list) {
        return new VerbsException(
                "ibv_post_srq_recv", status, device.name() + ", " + capacity + " receives, " + list.refusedRequest());
    }

    @Override
    void destroy(long open) {
        device.verbs().check("ibv_destroy_srq", device.name(), open);
    }
}
