package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_context_ops;
import dev.verbsbench.bindings.generated.ibv_qp;
import dev.verbsbench.bindings.generated.ibv_qp_attr;
import dev.verbsbench.bindings.generated.ibv_qp_init_attr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An {@code ibv_qp}. It takes {@link #toInit}, {@link #toReadyToReceive} and {@link #toReadyToSend}
 * in that order; receives may be posted from the first of them on. One that a {@link ConnectionId} created takes none of them.
 *
 * <p>The methods named critical are cheaper, but the JVM cannot reach a safepoint until they return.
 */
public final class QueuePair extends Resource {
    /** The key of every UD queue pair and datagram of this API. It is the one that ibv_ud_pingpong and perftest use. */
    public static final int Q_KEY = 0x11111111;

    /** 0.64 ms before a send that found no receive is tried again. */
    private static final byte RNR_TIMER = 12;
    /** 67 ms before a packet is sent again. */
    private static final byte ACK_TIMEOUT = 14;
    /** The largest value of retry_cnt and rnr_retry. For rnr_retry it means no limit. */
    static final byte RETRIES = 7;

    private static final MethodHandle POST_SEND = DataPath.site(DataPath.POST);
    private static final MethodHandle POST_SEND_CRITICAL = DataPath.criticalSite(DataPath.POST);
    private static final MethodHandle POST_RECEIVE = DataPath.site(DataPath.POST);
    private static final MethodHandle POST_RECEIVE_CRITICAL = DataPath.criticalSite(DataPath.POST);

    private final Device device;
    private final List<CompletionQueue> queues;
    private final Capacity capacity;
    private final long postSend;
    private final long postReceive;
    private final ProtectionDomain domain;
    private final Transport transport;
    private final Set<Operation> builderOperations;
    private final @Nullable ConnectionId id;
    private @Nullable RequestBuilder builder;
    private @Nullable DirectQueuePair direct;
    private boolean building;
    /** The handle while a send needs no further check, otherwise 0, so that the usual post tests one field. */
    private long uncheckedSendHandle;

    /** The same for a receive. */
    private long uncheckedReceiveHandle;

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

    /**
     * What kind of queue pair to create.
     *
     * @param transport its transport
     * @param capacity the least size wanted
     * @param sharedReceives where its receives come from, or null for a receive queue of its own
     * @param builderOperations what {@link #builder} may post; none for a queue pair without a builder
     */
    public record Options(
            Transport transport,
            Capacity capacity,
            @Nullable SharedReceiveQueue sharedReceives,
            Set<Operation> builderOperations) {
        /** Copies the set. */
        public Options {
            builderOperations = Set.copyOf(builderOperations);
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

    QueuePair(
            long qp,
            Options options,
            Capacity granted,
            ProtectionDomain domain,
            List<CompletionQueue> queues,
            @Nullable ConnectionId id) {
        super(qp, Stream.<Resource>concat(Stream.of(domain), queues.stream()).toList());
        SharedReceiveQueue shared = options.sharedReceives();
        if (shared != null) {
            dependOn(shared);
        }
        if (id != null) {
            dependOn(id);
        }
        this.id = id;
        this.queues = queues;
        this.domain = domain;
        this.device = domain.device();
        this.transport = options.transport();
        this.builderOperations = options.builderOperations();
        this.capacity = granted;
        setBuilding(false);
        uncheckedReceiveHandle = qp;
        this.postSend = device.operation(ibv_context_ops.post_send$offset());
        this.postReceive = device.operation(ibv_context_ops.post_recv$offset());
    }

    /** The number that a peer addresses. */
    public int number() {
        return DataPath.intAt(nativeHandle() + ibv_qp.qp_num$offset());
    }

    /** What the device granted, which may be more than was asked for. */
    public Capacity capacity() {
        return capacity;
    }

    /** The transport that this was created with. */
    public Transport transport() {
        return transport;
    }

    /** The {@code ibv_wr_*} calls, for a queue pair that was created with {@link Options#builderOperations}. */
    public RequestBuilder builder() {
        long qp = nativeHandle();
        if (builder == null) {
            if (builderOperations.isEmpty()) {
                throw new IllegalStateException("this QueuePair has no builder: create it with builderOperations");
            }
            long extended = new ControlPath().call(device.verbs().function("ibv_qp_to_qp_ex"), qp);
            if (extended == 0) {
                throw new VerbsException("ibv_qp_to_qp_ex", Rdma.EOPNOTSUPP(), describe());
            }
            builder = new RequestBuilder(this, extended, builderOperations);
        }
        return builder;
    }

    /** The direct data path, for a queue pair that was created on {@link DirectCompletionQueue}s. */
    public DirectQueuePair direct() {
        requireOpen();
        if (direct == null) {
            throw new IllegalStateException(
                    "this QueuePair posts through libibverbs: for the direct data path, create it on DirectCompletionQueues");
        }
        return direct;
    }

    void useDirectly(DirectQueuePair path) {
        direct = path;
        uncheckedSendHandle = 0;
        uncheckedReceiveHandle = 0;
    }

    ProtectionDomain domain() {
        return domain;
    }

    void setBuilding(boolean now) {
        building = now;
        uncheckedSendHandle = now || transport == Transport.UD ? 0 : nativeHandle();
    }

    private long sendHandle(SendList list) {
        long qp = uncheckedSendHandle;
        return qp != 0 ? qp : checkedSendHandle(list);
    }

    private long receiveHandle() {
        long qp = uncheckedReceiveHandle;
        return qp != 0 ? qp : driversHandle();
    }

    private long driversHandle() {
        long qp = nativeHandle();
        if (direct != null) {
            throw new IllegalStateException(
                    "libibverbs cannot post to a direct QueuePair, whose rings it no longer follows: call direct().post");
        }
        return qp;
    }

    private long checkedSendHandle(SendList list) {
        long qp = driversHandle();
        // The provider would wait for ever for the lock that the batch holds.
        if (building) {
            throw new IllegalStateException("the builder has a batch under way: complete or abort it first");
        }
        list.requireDestinations();
        return qp;
    }

    /** {@code ibv_post_send}. On failure, the requests before the one named in the exception were posted. */
    public void post(SendList list) {
        int status = DataPath.post(POST_SEND, postSend, sendHandle(list), list.nativeHandle(), list.badRequest());
        if (status != 0) {
            throw refused("ibv_post_send", status, list);
        }
    }

    /** {@link #post(SendList)} as a critical call. */
    public void postCritical(SendList list) {
        int status =
                DataPath.post(POST_SEND_CRITICAL, postSend, sendHandle(list), list.nativeHandle(), list.badRequest());
        if (status != 0) {
            throw refused("ibv_post_send", status, list);
        }
    }

    /** {@code ibv_post_recv}. On failure, the requests before the one named in the exception were posted. */
    public void post(ReceiveList list) {
        int status = DataPath.post(POST_RECEIVE, postReceive, receiveHandle(), list.nativeHandle(), list.badRequest());
        if (status != 0) {
            throw refused("ibv_post_recv", status, list);
        }
    }

    /** {@link #post(ReceiveList)} as a critical call. */
    public void postCritical(ReceiveList list) {
        int status = DataPath.post(
                POST_RECEIVE_CRITICAL, postReceive, receiveHandle(), list.nativeHandle(), list.badRequest());
        if (status != 0) {
            throw refused("ibv_post_recv", status, list);
        }
    }

    private VerbsException refused(String call, int status, RequestList list) {
        return new VerbsException(call, status, describeQueue() + ", " + list.refusedRequest());
    }

    String describeQueue() {
        return describe() + " in " + state() + ", " + capacity;
    }

    /** {@code ibv_query_qp}: the state that the device holds. */
    public State state() {
        int state = ibv_qp_attr.qp_state(query(Rdma.IBV_QP_STATE()));
        return State.values()[Math.min(state, State.values().length - 1)];
    }

    /** {@code ibv_query_qp}: the path MTU in bytes, once this is connected. */
    public int pathMtu() {
        return 256 << Math.max(ibv_qp_attr.path_mtu(query(Rdma.IBV_QP_PATH_MTU())) - Rdma.IBV_MTU_256(), 0);
    }

    /** {@code ibv_query_qp}: the routing of a connected RC or UC queue pair, as far as the driver reports it. */
    public Routing routing() {
        return Routing.of(ibv_qp_attr.ah_attr(query(Rdma.IBV_QP_AV())));
    }

    /** {@code ibv_query_qp}: the slot of the port's P_Key table. */
    public int pkeyIndex() {
        return Short.toUnsignedInt(ibv_qp_attr.pkey_index(query(Rdma.IBV_QP_PKEY_INDEX())));
    }

    /**
     * {@code ibv_query_qp} as text, for a message: state, transport, port, MTU, both addresses, the remote queue pair,
     * timeouts and retries, as far as the transport has them. Anything that the device does not report is given as unknown.
     */
    public String attributesInForce() {
        return describe() + ": " + QueuePairDescription.of(this, device);
    }

    MemorySegment query(int mask) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attributes = ibv_qp_attr.allocate(Arena.ofAuto());
            long init = ibv_qp_init_attr.allocate(arena).address();
            device.verbs().check("ibv_query_qp", describe(), nativeHandle(), attributes.address(), mask, init);
            return attributes;
        }
    }

    /** RESET to INIT, on a port, with the one-sided access that a peer gets. UD has none, and takes {@link #Q_KEY}. */
    public void toInit(int port, Access... access) {
        toInit(port, 0, access);
    }

    /** {@link #toInit(int, Access...)} in the partition at that slot of the port's P_Key table. */
    public void toInit(int port, int pkeyIndex, Access... access) {
        if (pkeyIndex >>> 16 != 0) {
            throw new IllegalArgumentException("P_Key index " + pkeyIndex + " must fit 16 bits");
        }
        int regionsOnly = Access.flags(Access.ON_DEMAND, Access.RELAXED_ORDERING);
        int mask = switch (transport) {
            case RC, UC -> Rdma.IBV_QP_PORT() | Rdma.IBV_QP_PKEY_INDEX() | Rdma.IBV_QP_ACCESS_FLAGS();
            case UD -> Rdma.IBV_QP_PORT() | Rdma.IBV_QP_PKEY_INDEX() | Rdma.IBV_QP_QKEY();
            case RAW_PACKET -> Rdma.IBV_QP_PORT();
        };
        modify(
                Rdma.IBV_QPS_INIT(),
                mask,
                "INIT, port " + port + (pkeyIndex == 0 ? "" : ", P_Key index " + pkeyIndex),
                attributes -> {
                    ibv_qp_attr.port_num(attributes, (byte) Math.clamp(port, 0, 255));
                    ibv_qp_attr.qp_access_flags(attributes, Access.flags(access) & ~regionsOnly);
                    ibv_qp_attr.pkey_index(attributes, (short) pkeyIndex);
                    ibv_qp_attr.qkey(attributes, Q_KEY);
                });
    }

    /** INIT to RTR for UD and raw packets, which have no one peer. */
    public void toReadyToReceive() {
        if (transport == Transport.RC || transport == Transport.UC) {
            throw new IllegalStateException("a queue pair of transport " + transport + " needs a Route to its peer");
        }
        modify(Rdma.IBV_QPS_RTR(), 0, "RTR", _ -> {});
    }

    /** INIT to RTR, serving one read or atomic at a time. UD ignores the route. */
    public void toReadyToReceive(Route route) {
        toReadyToReceive(route, 1);
    }

    /** INIT to RTR; RC serves {@code incomingReads} reads and atomics at a time. */
    public void toReadyToReceive(Route route, int incomingReads) {
        toReadyToReceive(route, incomingReads, Routing.DEFAULT);
    }

    /** {@link #toReadyToReceive(Route, int)} with a service level, hop limit and traffic class. */
    public void toReadyToReceive(Route route, int incomingReads, Routing routing) {
        byte reads = reads(incomingReads);
        int connected = Rdma.IBV_QP_AV() | Rdma.IBV_QP_PATH_MTU() | Rdma.IBV_QP_DEST_QPN() | Rdma.IBV_QP_RQ_PSN();
        int mask = switch (transport) {
            case RC -> connected | Rdma.IBV_QP_MAX_DEST_RD_ATOMIC() | Rdma.IBV_QP_MIN_RNR_TIMER();
            case UC -> connected;
            case UD, RAW_PACKET -> 0;
        };
        String values = "RTR, " + route + ", " + routing + ", " + incomingReads + " incoming reads";
        modify(Rdma.IBV_QPS_RTR(), mask, values, attributes -> {
            ibv_qp_attr.path_mtu(attributes, Rdma.IBV_MTU_256() + Integer.numberOfTrailingZeros(route.mtu() / 256));
            ibv_qp_attr.dest_qp_num(attributes, route.queuePair());
            ibv_qp_attr.rq_psn(attributes, route.psn());
            ibv_qp_attr.max_dest_rd_atomic(attributes, reads);
            ibv_qp_attr.min_rnr_timer(attributes, RNR_TIMER);
            routing.describe(route, ibv_qp_attr.ah_attr(attributes));
        });
    }

    /** RTR to RTS, with one read or atomic at a time; {@code psn} is the first packet sequence number to send. */
    public void toReadyToSend(int psn) {
        toReadyToSend(psn, 1);
    }

    /** RTR to RTS; RC has up to {@code outgoingReads} reads and atomics under way, which the peer must serve. */
    public void toReadyToSend(int psn, int outgoingReads) {
        byte reads = reads(outgoingReads);
        int reliable = Rdma.IBV_QP_TIMEOUT()
                | Rdma.IBV_QP_RETRY_CNT()
                | Rdma.IBV_QP_RNR_RETRY()
                | Rdma.IBV_QP_MAX_QP_RD_ATOMIC();
        int mask = switch (transport) {
            case RC -> Rdma.IBV_QP_SQ_PSN() | reliable;
            case UC, UD -> Rdma.IBV_QP_SQ_PSN();
            case RAW_PACKET -> 0;
        };
        modify(Rdma.IBV_QPS_RTS(), mask, "RTS, PSN " + psn + ", " + outgoingReads + " outgoing reads", attributes -> {
            ibv_qp_attr.timeout(attributes, ACK_TIMEOUT);
            ibv_qp_attr.retry_cnt(attributes, RETRIES);
            ibv_qp_attr.rnr_retry(attributes, RETRIES);
            ibv_qp_attr.sq_psn(attributes, psn);
            ibv_qp_attr.max_rd_atomic(attributes, reads);
        });
    }

    private static byte reads(int count) {
        if (count >>> 8 != 0) {
            throw new IllegalArgumentException("a queue pair has from 0 to 255 reads at a time, not " + count);
        }
        return (byte) count;
    }

    /** {@code ibv_create_flow}: steers frames that reach a port to this queue pair, until the rule is closed. */
    public FlowRule createFlowRule(int port, Steering steering) {
        return FlowRule.installed(this, port, steering);
    }

    /** {@code ibv_attach_mcast}, for a UD or raw packet queue pair. */
    public MulticastMembership attachMulticast(Gid group, int lid) {
        return MulticastMembership.attached(this, group, lid);
    }

    /** {@link #attachMulticast(Gid, int)} for raw packets, whose group is ten zero bytes and the address. */
    public MulticastMembership attachMulticast(MacAddress group) {
        if (!group.isMulticast()) {
            throw new IllegalArgumentException(group + " is no multicast address");
        }
        return attachMulticast(new Gid(0, group.bits()), 0);
    }

    /** Any state to ERR, which flushes the outstanding requests. */
    public void toError() {
        modify(Rdma.IBV_QPS_ERR(), 0, "ERR", _ -> {});
    }

    /**
     * Applies rdma_cm's attributes for that state, except for its RNR timer of 655 ms. The mask is not changed: on iWARP
     * the mask for RTS lacks the state, which the driver sets when it connects.
     */
    void applyFromRdmaCm(int state, int mask, MemorySegment given) {
        apply(state, mask, State.values()[state] + ", as rdma_cm says", attributes -> {
            attributes.copyFrom(given);
            ibv_qp_attr.min_rnr_timer(attributes, RNR_TIMER);
        });
    }

    private void modify(int state, int mask, String values, Consumer<MemorySegment> fill) {
        apply(state, mask | Rdma.IBV_QP_STATE(), values, fill);
    }

    private void apply(int state, int mask, String values, Consumer<MemorySegment> fill) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attributes = ibv_qp_attr.allocate(arena);
            ibv_qp_attr.qp_state(attributes, state);
            fill.accept(attributes);
            device.verbs()
                    .check("ibv_modify_qp", describe() + " to " + values, nativeHandle(), attributes.address(), mask);
            if (direct != null) {
                direct.entered(state);
            }
        } catch (VerbsException e) {
            throw new VerbsException(
                    e,
                    ": " + TransitionCauses.causes(QueuePairDescription.state(this), State.values()[state], e.errno())
                            + " (still " + QueuePairDescription.of(this, device) + ")");
        }
    }

    private String describe() {
        return device.name() + " QP " + number();
    }

    @Override
    void destroy(long open) {
        if (building) {
            builder().abort();
        }
        queues.forEach(CompletionQueue::endOpenPoll);
        if (id == null) {
            device.verbs().check("ibv_destroy_qp", describe(), open);
        } else {
            id.destroyQueuePair();
        }
        uncheckedSendHandle = 0;
        uncheckedReceiveHandle = 0;
        if (direct != null) {
            direct.destroyed();
        }
    }
}
