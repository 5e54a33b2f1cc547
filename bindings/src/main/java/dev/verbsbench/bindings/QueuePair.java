package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_ah_attr;
import dev.verbsbench.bindings.generated.ibv_context_ops;
import dev.verbsbench.bindings.generated.ibv_global_route;
import dev.verbsbench.bindings.generated.ibv_qp;
import dev.verbsbench.bindings.generated.ibv_qp_attr;
import dev.verbsbench.bindings.generated.ibv_qp_init_attr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A reliably connected {@code ibv_qp}. It takes {@link #toInit}, {@link #toReadyToReceive} and {@link #toReadyToSend}
 * in that order; receives may be posted from the first of them on.
 *
 * <p>The methods named critical are cheaper, but the JVM cannot reach a safepoint until they return.
 */
public final class QueuePair extends Resource {
    /** 0.64 ms before a send that found no receive is tried again. */
    private static final byte RNR_TIMER = 12;
    /** 67 ms before a packet is sent again. */
    private static final byte ACK_TIMEOUT = 14;
    /** The most that the field holds; for a missing receive it means no limit. */
    private static final byte RETRIES = 7;

    private static final byte HOP_LIMIT = 64;

    private static final MethodHandle POST_SEND = DataPath.site(DataPath.POST);
    private static final MethodHandle POST_SEND_CRITICAL = DataPath.criticalSite(DataPath.POST);
    private static final MethodHandle POST_RECEIVE = DataPath.site(DataPath.POST);
    private static final MethodHandle POST_RECEIVE_CRITICAL = DataPath.criticalSite(DataPath.POST);

    private final Device device;
    private final List<CompletionQueue> queues;
    private final Capacity capacity;
    private final long postSend;
    private final long postReceive;

    /**
     * The size of a queue pair.
     *
     * @param sends the send requests that may be outstanding
     * @param receives the receive requests that may be outstanding
     * @param inlineBytes the longest inline message
     */
    public record Capacity(int sends, int receives, long inlineBytes) {
        /** Refuses values that the C struct cannot hold. */
        public Capacity {
            if (sends < 0 || receives < 0 || inlineBytes < 0 || inlineBytes > Integer.MAX_VALUE) {
                throw new IllegalArgumentException("no queue pair has " + sends + " sends, " + receives
                        + " receives and " + inlineBytes + " inline bytes");
            }
        }
    }

    /** {@code ibv_qp_state}, in its order. */
    public enum State {
        RESET,
        INIT,
        RTR,
        RTS,
        SQD,
        SQE,
        ERR,
        UNKNOWN
    }

    QueuePair(Device device, long qp, Capacity capacity, ProtectionDomain domain, List<CompletionQueue> queues) {
        super(qp, Stream.<Resource>concat(Stream.of(domain), queues.stream()).toList());
        this.queues = queues;
        this.device = device;

        this.capacity = capacity;
        this.postSend = device.operation(ibv_context_ops.post_send$offset());
        this.postReceive = device.operation(ibv_context_ops.post_recv$offset());
    }

    /** The number that a peer addresses. */
    public int number() {
        return DataPath.intAt(address() + ibv_qp.qp_num$offset());
    }

    /** What the device granted, which may be more than was asked for. */
    public Capacity capacity() {
        return capacity;
    }

    /** {@code ibv_post_send}. On failure, the requests before the one named in the exception were posted. */
    public void post(SendList list) {
        int status = DataPath.post(POST_SEND, postSend, address(), list.address(), list.badRequest());
        if (status != 0) {
            throw refused("ibv_post_send", status, list);
        }
    }

    /** {@link #post(SendList)} as a critical call. */
    public void postCritical(SendList list) {
        int status = DataPath.post(POST_SEND_CRITICAL, postSend, address(), list.address(), list.badRequest());
        if (status != 0) {
            throw refused("ibv_post_send", status, list);
        }
    }

    /** {@code ibv_post_recv}. On failure, the requests before the one named in the exception were posted. */
    public void post(ReceiveList list) {
        int status = DataPath.post(POST_RECEIVE, postReceive, address(), list.address(), list.badRequest());
        if (status != 0) {
            throw refused("ibv_post_recv", status, list);
        }
    }

    /** {@link #post(ReceiveList)} as a critical call. */
    public void postCritical(ReceiveList list) {
        int status = DataPath.post(POST_RECEIVE_CRITICAL, postReceive, address(), list.address(), list.badRequest());
        if (status != 0) {
            throw refused("ibv_post_recv", status, list);
        }
    }

    private VerbsException refused(String call, int status, RequestList list) {
        return new VerbsException(
                call, status, describe() + " in " + state() + ", " + capacity + ", " + list.refusedRequest());
    }

    /** {@code ibv_query_qp}: the state that the device holds. */
    public State state() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attributes = ibv_qp_attr.allocate(arena);
            long init = ibv_qp_init_attr.allocate(arena).address();
            device.verbs()
                    .check("ibv_query_qp", describe(), address(), attributes.address(), Rdma.IBV_QP_STATE(), init);
            return State.values()[Math.min(ibv_qp_attr.qp_state(attributes), State.values().length - 1)];
        }
    }

    /** RESET to INIT, on a port, with the one-sided access that a peer gets. */
    public void toInit(int port, Access... access) {
        int mask = Rdma.IBV_QP_PKEY_INDEX() | Rdma.IBV_QP_PORT() | Rdma.IBV_QP_ACCESS_FLAGS();
        modify(Rdma.IBV_QPS_INIT(), mask, "INIT, port " + port, attributes -> {
            ibv_qp_attr.port_num(attributes, (byte) Math.clamp(port, 0, 255));
            ibv_qp_attr.qp_access_flags(attributes, Access.flags(access));
        });
    }

    /** INIT to RTR. */
    public void toReadyToReceive(Route route) {
        int mask = Rdma.IBV_QP_AV()
                | Rdma.IBV_QP_PATH_MTU()
                | Rdma.IBV_QP_DEST_QPN()
                | Rdma.IBV_QP_RQ_PSN()
                | Rdma.IBV_QP_MAX_DEST_RD_ATOMIC()
                | Rdma.IBV_QP_MIN_RNR_TIMER();
        modify(Rdma.IBV_QPS_RTR(), mask, "RTR, " + route, attributes -> {
            ibv_qp_attr.path_mtu(attributes, Rdma.IBV_MTU_256() + Integer.numberOfTrailingZeros(route.mtu() / 256));
            ibv_qp_attr.dest_qp_num(attributes, route.queuePair());
            ibv_qp_attr.rq_psn(attributes, route.psn());
            ibv_qp_attr.max_dest_rd_atomic(attributes, (byte) 1);
            ibv_qp_attr.min_rnr_timer(attributes, RNR_TIMER);
            MemorySegment path = ibv_qp_attr.ah_attr(attributes);
            ibv_ah_attr.dlid(path, (short) route.lid());
            ibv_ah_attr.port_num(path, (byte) route.port());
            Gid gid = route.gid();
            if (gid != null) {
                ibv_ah_attr.is_global(path, (byte) 1);
                MemorySegment global = ibv_ah_attr.grh(path);
                ibv_global_route.dgid(global).copyFrom(MemorySegment.ofArray(gid.toBytes()));
                ibv_global_route.sgid_index(global, (byte) route.sourceGidIndex());
                ibv_global_route.hop_limit(global, HOP_LIMIT);
            }
        });
    }

    /** RTR to RTS; {@code psn} is the first packet sequence number to send. */
    public void toReadyToSend(int psn) {
        int mask = Rdma.IBV_QP_TIMEOUT()
                | Rdma.IBV_QP_RETRY_CNT()
                | Rdma.IBV_QP_RNR_RETRY()
                | Rdma.IBV_QP_SQ_PSN()
                | Rdma.IBV_QP_MAX_QP_RD_ATOMIC();
        modify(Rdma.IBV_QPS_RTS(), mask, "RTS, PSN " + psn, attributes -> {
            ibv_qp_attr.timeout(attributes, ACK_TIMEOUT);
            ibv_qp_attr.retry_cnt(attributes, RETRIES);
            ibv_qp_attr.rnr_retry(attributes, RETRIES);
            ibv_qp_attr.sq_psn(attributes, psn);
            ibv_qp_attr.max_rd_atomic(attributes, (byte) 1);
        });
    }

    /** Any state to ERR, which flushes the outstanding requests. */
    public void toError() {
        modify(Rdma.IBV_QPS_ERR(), 0, "ERR", _ -> {});
    }

    private void modify(int state, int mask, String values, Consumer<MemorySegment> fill) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attributes = ibv_qp_attr.allocate(arena);
            ibv_qp_attr.qp_state(attributes, state);
            fill.accept(attributes);
            device.verbs()
                    .check(
                            "ibv_modify_qp",
                            describe() + " to " + values,
                            address(),
                            attributes.address(),
                            mask | Rdma.IBV_QP_STATE());
        }
    }

    private String describe() {
        return device.name() + " QP " + number();
    }

    @Override
    void destroy(long open) {
        queues.forEach(CompletionQueue::release);
        device.verbs().check("ibv_destroy_qp", describe(), open);
    }
}
