package dev.verbsbench.bindings;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_qp;
import dev.verbsbench.bindings.generated.ibv_qp_attr;
import dev.verbsbench.bindings.generated.rdma_addr;
import dev.verbsbench.bindings.generated.rdma_cm_id;
import dev.verbsbench.bindings.generated.rdma_conn_param;
import dev.verbsbench.bindings.generated.rdma_route;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An {@code rdma_cm_id}: a listener, or one end of a reliable connection. The two resolving steps wait for their
 * events. {@link #connect}, {@link #accept} and {@link #disconnect} return at once, so that one thread can drive both ends;
 * {@link #await} finishes them.
 */
public final class ConnectionId extends Resource {
    private static final long ADDRESSES = rdma_cm_id.route$offset() + rdma_route.addr$offset();
    /** Extra time for the kernel's own timeout event to arrive, because that event names a cause. */
    private static final Duration KERNEL_TIMEOUT_MARGIN = Duration.ofSeconds(1);

    private static final ConnectionParameters MAX_READS = ConnectionParameters.DEFAULT.withReads(255, 255);

    private final EventChannel channel;
    private @Nullable QueuePair attached;

    /** Where port numbers live. Both ends must use the same; iWARP has only TCP. */
    public enum PortSpace {
        TCP,
        IB;

        int value() {
            return this == TCP ? Rdma.RDMA_PS_TCP() : Rdma.RDMA_PS_IB();
        }
    }

    ConnectionId(EventChannel channel, long id) {
        super(id, List.of(channel));
        this.channel = channel;
    }

    /** {@code rdma_bind_addr}. Port 0 takes a free one, and the wildcard address takes every device. */
    public void bind(InetSocketAddress local) {
        try (Arena arena = Arena.ofConfined()) {
            long struct = SocketAddresses.write(local, arena).address();
            channel.check("rdma_bind_addr", () -> SocketAddresses.describe(local), nativeHandle(), struct);
        }
    }

    /** {@code rdma_listen}. Each request then arrives as an event with a new id. */
    public void listen(int backlog) {
        channel.check("rdma_listen", this::toString, nativeHandle(), backlog);
    }

    /** {@code rdma_resolve_addr} and its event. Without a source, the routing table chooses the device. */
    public void resolveAddress(@Nullable InetSocketAddress source, InetSocketAddress destination, Duration timeout) {
        try (Arena arena = Arena.ofConfined()) {
            channel.check(
                    "rdma_resolve_addr",
                    () -> (source == null ? "" : "from " + source.getHostString() + " ") + "to "
                            + SocketAddresses.describe(destination),
                    nativeHandle(),
                    source == null ? 0 : SocketAddresses.write(source, arena).address(),
                    SocketAddresses.write(destination, arena).address(),
                    millis(timeout));
        }
        await(ConnectionEvent.Type.ADDR_RESOLVED, KERNEL_TIMEOUT_MARGIN.plusMillis(millis(timeout)));
    }

    /** {@code RDMA_OPTION_ID_TOS}, before {@link #resolveRoute}. On RoCE it is the traffic class of both ends. */
    public void setTypeOfService(int value) {
        if (value >>> 8 != 0) {
            throw new IllegalArgumentException("type of service " + value + " must fit 8 bits");
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment option = arena.allocate(1).fill((byte) value);
            channel.check(
                    "rdma_set_option",
                    () -> this + ", type of service " + value,
                    nativeHandle(),
                    Rdma.RDMA_OPTION_ID(),
                    Rdma.RDMA_OPTION_ID_TOS(),
                    option.address(),
                    option.byteSize());
        }
    }

    /** {@code rdma_resolve_route} and its event. */
    public void resolveRoute(Duration timeout) {
        channel.check("rdma_resolve_route", this::toString, nativeHandle(), millis(timeout));
        await(ConnectionEvent.Type.ROUTE_RESOLVED, KERNEL_TIMEOUT_MARGIN.plusMillis(millis(timeout)));
    }

    private static int millis(Duration timeout) {
        return Math.clamp(TimeUnit.MILLISECONDS.convert(timeout), 1, Integer.MAX_VALUE);
    }

    /**
     * The device that this id is on, once its address is resolved or it has come with a request. The caller closes it.
     * Objects created from it can be used with every id on that device.
     */
    public Device openDevice() {
        return channel.manager().open(channel.manager().deviceName(context()));
    }

    /** The port of that device, or 0 before there is one. */
    public int devicePort() {
        // The field is one byte, at the start of an aligned word.
        return DataPath.intAt(nativeHandle() + rdma_cm_id.port_num$offset()) & 0xff;
    }

    private long context() {
        long context = DataPath.longAt(nativeHandle() + rdma_cm_id.verbs$offset());
        if (context == 0) {
            throw new IllegalStateException("this ConnectionId has no device yet: resolve its address first");
        }
        return context;
    }

    /** {@code rdma_create_qp}. Receives may be posted at once, and rdma_cm moves the queue pair through its states. */
    public QueuePair createQueuePair(
            ProtectionDomain domain, CompletionQueue sends, CompletionQueue receives, QueuePair.Capacity wanted) {
        return createQueuePair(domain, sends, receives, new QueuePair.Options(Transport.RC, wanted, null, Set.of()));
    }

    /** {@code rdma_create_qp_ex}, for RC. The queue pair is closed before this id. */
    public QueuePair createQueuePair(
            ProtectionDomain domain, CompletionQueue sends, CompletionQueue receives, QueuePair.Options options) {
        requireCompatible(domain, options.transport());
        return domain.createQueuePair(sends, receives, options, this);
    }

    /**
     * Takes an RC queue pair that exists already, in RESET or INIT, in place of {@link #createQueuePair}. It is moved
     * through its states in the same way, and may be closed before or after this id.
     */
    public void attach(QueuePair pair) {
        requireCompatible(pair.domain(), pair.transport());
        move(pair, Rdma.IBV_QPS_INIT(), MAX_READS);
        attached = pair;
    }

    private ConnectionParameters move(QueuePair pair, int state, ConnectionParameters limits) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attributes = ibv_qp_attr.allocate(arena);
            MemorySegment mask = arena.allocate(JAVA_INT);
            ibv_qp_attr.qp_state(attributes, state);
            channel.check(
                    "rdma_init_qp_attr",
                    () -> this + ", state " + state,
                    nativeHandle(),
                    attributes.address(),
                    mask.address());
            // The kernel leaves the field unset on iWARP.
            ibv_qp_attr.qp_state(attributes, state);
            ConnectionParameters agreed = limits.agreeOnReads(attributes, mask.get(JAVA_INT, 0));
            pair.applyFromRdmaCm(state, mask.get(JAVA_INT, 0), attributes);
            return agreed;
        }
    }

    /** Returns the agreed read depths. INIT is repeated, because the other side's access flags are known only now. */
    private ConnectionParameters moveToRts(QueuePair pair, ConnectionParameters limits) {
        ConnectionParameters agreed = limits;
        for (int state : List.of(Rdma.IBV_QPS_INIT(), Rdma.IBV_QPS_RTR(), Rdma.IBV_QPS_RTS())) {
            agreed = move(pair, state, agreed);
        }
        return agreed;
    }

    /** Does for an attached queue pair what librdmacm does for its own when the answer comes, and returns the status. */
    int establish() {
        try {
            moveToRts(Objects.requireNonNull(attached), MAX_READS);
            channel.check("rdma_establish", this::toString, nativeHandle());
            return 0;
        } catch (VerbsException e) {
            return -Math.max(e.errno(), 1);
        } catch (IllegalStateException closed) {
            return -Rdma.EINVAL();
        }
    }

    private void requireCompatible(ProtectionDomain domain, Transport transport) {
        if (transport != Transport.RC) {
            throw new IllegalArgumentException("a ConnectionId connects RC, not " + transport);
        }
        if (domain.device().nativeHandle() != context()) {
            throw new IllegalArgumentException("this ConnectionId is on "
                    + channel.manager().deviceName(context()) + " and the ProtectionDomain on another context, of "
                    + domain.device().name() + ": take the Device from openDevice or ConnectionManager.open");
        }
        if (queuePair() != 0 || attached != null) {
            throw new IllegalStateException("this ConnectionId has a QueuePair already");
        }
    }

    long create(MemorySegment init, ProtectionDomain domain, QueuePair.Options options) {
        channel.check(
                "rdma_create_qp_ex",
                () -> domain.device().name() + ", " + options.capacity(),
                nativeHandle(),
                init.address());
        return queuePair();
    }

    private long queuePair() {
        return DataPath.longAt(nativeHandle() + rdma_cm_id.qp$offset());
    }

    void destroyQueuePair() {
        new ControlPath().call(channel.manager().function("rdma_destroy_qp"), nativeHandle());
    }

    /** {@code rdma_connect}; await {@code ESTABLISHED} next. On iWARP this side must send the first message. */
    public void connect(ConnectionParameters parameters) {
        start("rdma_connect", parameters);
    }

    /** {@code rdma_accept}, on the id of a request; await {@code ESTABLISHED} next. */
    public void accept(ConnectionParameters parameters) {
        start("rdma_accept", attached == null ? parameters : moveToRts(attached, parameters));
    }

    private void start(String call, ConnectionParameters parameters) {
        if (queuePair() == 0 && attached == null) {
            throw new IllegalStateException("this ConnectionId has no QueuePair: create or attach one first");
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment struct = parameters.write(arena);
            if (attached != null) {
                rdma_conn_param.qp_num(struct, attached.number());
                rdma_conn_param.srq(
                        struct, (byte) (DataPath.longAt(attached.nativeHandle() + ibv_qp.srq$offset()) == 0 ? 0 : 1));
            }
            channel.check(call, () -> this + ", " + parameters, nativeHandle(), struct.address());
        }
    }

    /** {@code rdma_reject}, on the id of a request. InfiniBand and RoCE carry 148 bytes of private data. */
    public void reject(byte[] privateData) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment struct =
                    ConnectionParameters.DEFAULT.withPrivateData(privateData).write(arena);
            channel.check(
                    "rdma_reject",
                    () -> this + ", " + privateData.length + " bytes of private data",
                    nativeHandle(),
                    rdma_conn_param.private_data(struct).address(),
                    privateData.length);
        }
    }

    /** {@code rdma_disconnect}, which flushes the queue pair. Both sides call it, and both get {@code DISCONNECTED}. */
    public void disconnect() {
        channel.check("rdma_disconnect", this::toString, nativeHandle());
        if (attached != null && attached.isOpen()) {
            attached.toError();
        }
    }

    /**
     * Waits for this id's next event, which for a listener is a request. Other ids' events are kept for them. A timeout of zero does not wait.
     *
     * @return the event, or nothing when the time ran out
     */
    public Optional<ConnectionEvent> awaitEvent(Duration timeout) {
        requireOpen();
        return channel.await(event -> event.recipient().equals(this), timeout);
    }

    /**
     * Waits for this id's next event, which must be a success of that type.
     *
     * @throws VerbsException for any other event, and with ETIMEDOUT when none came
     */
    public ConnectionEvent await(ConnectionEvent.Type expected, Duration timeout) {
        return awaitEvent(timeout)
                .orElseThrow(() -> new VerbsException(
                        ConnectionEvent.call(expected),
                        Rdma.ETIMEDOUT(),
                        this + ": no event " + expected + " in " + timeout.toMillis()
                                + " ms; check that the other side runs and can be reached"))
                .require(expected);
    }

    /** The address that this id is bound to; 0.0.0.0, port 0, before it has one. */
    public InetSocketAddress localAddress() {
        return SocketAddresses.read(nativeHandle() + ADDRESSES + rdma_addr.src_addr$offset());
    }

    /** The other side's address; 0.0.0.0, port 0, before there is one. */
    public InetSocketAddress remoteAddress() {
        return SocketAddresses.read(nativeHandle() + ADDRESSES + rdma_addr.dst_addr$offset());
    }

    @Override
    public String toString() {
        if (!isOpen()) {
            return "a closed id";
        }
        InetSocketAddress remote = remoteAddress();
        return remote.getPort() == 0
                ? "at " + SocketAddresses.describe(localAddress())
                : "to " + SocketAddresses.describe(remote);
    }

    @Override
    void destroy(long open) {
        channel.forget(this);
        channel.check("rdma_destroy_id", this::toString, open);
    }
}
