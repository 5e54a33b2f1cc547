package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_wq;
import dev.verbsbench.bindings.generated.ibv_wq_attr;
import dev.verbsbench.bindings.generated.ibv_wq_init_attr;
import dev.verbsbench.bindings.generated.verbs_context;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.List;

/**
 * An {@code ibv_wq}: a receive queue that gets its frames through an {@link IndirectionTable}. It is ready as soon as it
 * has been created, since mlx5 forgets the receives that were posted before that state.
 */
public final class WorkQueue extends Resource {
    private static final MethodHandle POST = DataPath.site(DataPath.POST);
    private static final MethodHandle POST_CRITICAL = DataPath.criticalSite(DataPath.POST);

    private final Device device;
    private final CompletionQueue queue;
    private final int capacity;
    private final long post;

    private WorkQueue(long wq, ProtectionDomain domain, CompletionQueue queue, int capacity) {
        super(wq, List.of(domain, queue));
        this.device = domain.device();
        this.queue = queue;
        this.capacity = capacity;
        this.post = DataPath.longAt(wq + ibv_wq.post_recv$offset());
    }

    static WorkQueue ready(ProtectionDomain domain, CompletionQueue queue, int receives) {
        if (receives < 1) {
            throw new IllegalArgumentException("a work queue needs room for at least one receive, not " + receives);
        }
        Device device = domain.device();
        String values = device.name() + ", " + receives + " receives";
        WorkQueue created;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment init = ibv_wq_init_attr.allocate(arena);
            ibv_wq_init_attr.wq_type(init, Rdma.IBV_WQT_RQ());
            ibv_wq_init_attr.max_wr(init, receives);
            ibv_wq_init_attr.max_sge(init, 1);
            ibv_wq_init_attr.pd(init, MemorySegment.ofAddress(domain.nativeHandle()));
            ibv_wq_init_attr.cq(init, MemorySegment.ofAddress(queue.nativeHandle()));
            MemorySegment create = device.requireExtension("ibv_create_wq", verbs_context.create_wq$offset(), values);
            long wq = Verbs.create("ibv_create_wq", create, values, device.nativeHandle(), init.address());
            initializeEventFields(wq);
            created = new WorkQueue(wq, domain, queue, ibv_wq_init_attr.max_wr(init));
        }
        try {
            created.toReady();
        } catch (VerbsException e) {
            created.close();
            throw e;
        }
        return created;
    }

    /** The inline {@code ibv_create_wq} does this after the provider's part, and {@code ibv_destroy_wq} relies on it. */
    private static void initializeEventFields(long wq) {
        DataPath.setInt(wq + ibv_wq.events_completed$offset(), 0);
        ControlPath path = new ControlPath();
        path.call(ControlPath.libc("pthread_mutex_init"), wq + ibv_wq.mutex$offset(), 0);
        path.call(ControlPath.libc("pthread_cond_init"), wq + ibv_wq.cond$offset(), 0);
    }

    private void toReady() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attributes = ibv_wq_attr.allocate(arena);
            ibv_wq_attr.attr_mask(attributes, Rdma.IBV_WQ_ATTR_STATE());
            ibv_wq_attr.wq_state(attributes, Rdma.IBV_WQS_RDY());
            control("ibv_modify_wq", verbs_context.modify_wq$offset(), attributes.address());
        }
    }

    /** mlx5 takes the completion queue's lock in these calls. */
    private void control(String call, long slot, long argument) {
        queue.endOpenPoll();
        Verbs.check(call, device.requireExtension(call, slot, describe()), describe(), nativeHandle(), argument);
    }

    Device device() {
        return device;
    }

    /** The queue's {@code wq_num}. */
    public int number() {
        return DataPath.intAt(nativeHandle() + ibv_wq.wq_num$offset());
    }

    /** The receives that may be outstanding, which may be more than was asked for. */
    public int capacity() {
        return capacity;
    }

    /** {@code ibv_post_wq_recv}. On failure, the requests before the one named in the exception were posted. */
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
                "ibv_post_wq_recv", status, describe() + ", " + capacity + " receives, " + list.refusedRequest());
    }

    private String describe() {
        return device.name() + " WQ " + number();
    }

    @Override
    void destroy(long open) {
        control("ibv_destroy_wq", verbs_context.destroy_wq$offset(), 0);
    }
}
