package dev.verbsbench.bindings;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.rdma_cm_event;
import dev.verbsbench.bindings.generated.rdma_conn_param;
import dev.verbsbench.bindings.generated.rdma_event_channel;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** An {@code rdma_event_channel}. One thread at a time uses a channel and its ids. */
public final class EventChannel extends Resource {
    private static final MemorySegment POLL = ControlPath.libc("poll");
    private static final List<ConnectionEvent.Type> TYPES = List.of(ConnectionEvent.Type.values());
    /** How many events of other ids a wait reads after its timeout, so that a flood of requests cannot prolong it. */
    private static final int MAX_EVENTS_AFTER_TIMEOUT = 4096;

    private final ConnectionManager manager;
    private final ControlPath path = new ControlPath();
    private final MemorySegment watched;
    private final MemorySegment result = Arena.ofAuto().allocate(JAVA_LONG);
    private final Map<Long, ConnectionId> ids = new HashMap<>();
    /** Events that arrived while another id's was awaited. */
    private final List<ConnectionEvent> backlog = new ArrayList<>();

    EventChannel(ConnectionManager manager, long channel) {
        super(channel, List.of());
        this.manager = manager;
        // librdmacm discards some events and reads again, which must not block.
        watched = ControlPath.nonBlockingPollFd(DataPath.intAt(channel + rdma_event_channel.fd$offset()));
    }

    /** {@code rdma_create_id}, for a reliable connection. */
    public ConnectionId createId(ConnectionId.PortSpace space) {
        check("rdma_create_id", () -> "port space " + space, nativeHandle(), result.address(), 0, space.value());
        return adopt(result.get(JAVA_LONG, 0));
    }

    /**
     * Waits for the next event of any id. A timeout of zero does not wait.
     *
     * @return the event, or nothing when the time ran out
     */
    public Optional<ConnectionEvent> awaitEvent(Duration timeout) {
        return await(_ -> true, timeout);
    }

    Optional<ConnectionEvent> await(Predicate<ConnectionEvent> wanted, Duration timeout) {
        requireOpen();
        for (int i = 0; i < backlog.size(); i++) {
            if (wanted.test(backlog.get(i))) {
                return Optional.of(backlog.remove(i));
            }
        }
        long nanos = Math.max(TimeUnit.NANOSECONDS.convert(timeout), 0);
        long start = System.nanoTime();
        long left = nanos;
        int overdue = 0;
        Optional<ConnectionEvent> event;
        do {
            event = awaitReadable(left) ? take() : Optional.empty();
            if (event.filter(wanted).isPresent()) {
                return event;
            }
            event.ifPresent(backlog::add);
            left = Math.max(nanos - (System.nanoTime() - start), 0);
        } while (left > 0 || (event.isPresent() && ++overdue < MAX_EVENTS_AFTER_TIMEOUT));
        return Optional.empty();
    }

    private boolean awaitReadable(long nanos) {
        long millis = Math.min(Math.ceilDiv(nanos, 1_000_000), Integer.MAX_VALUE);
        int ready = (int) path.call(POLL, watched.address(), 1, millis);
        if (ready < 0 && path.errno() != Rdma.EINTR()) {
            throw new VerbsException("poll", path.errno(), "an rdma_cm event channel");
        }
        return ready > 0;
    }

    private Optional<ConnectionEvent> take() {
        if ((int) path.call(manager.function("rdma_get_cm_event"), nativeHandle(), result.address()) != 0) {
            if (path.errno() == Rdma.EAGAIN() || path.errno() == Rdma.EINTR()) {
                return Optional.empty();
            }
            throw new VerbsException("rdma_get_cm_event", path.errno(), ids.size() + " ids");
        }
        long event = result.get(JAVA_LONG, 0);
        try {
            return Optional.of(copy(DataPath.MEMORY.asSlice(event, rdma_cm_event.sizeof())));
        } finally {
            // Destroying an id waits for its events to be acknowledged, so none is left outstanding.
            path.call(manager.function("rdma_ack_cm_event"), event);
        }
    }

    private ConnectionEvent copy(MemorySegment event) {
        ConnectionEvent.Type type = TYPES.get(Math.min(rdma_cm_event.event(event), TYPES.size() - 1));
        boolean request = type == ConnectionEvent.Type.CONNECT_REQUEST;
        long subject = rdma_cm_event.id(event).address();
        ConnectionId recipient = Objects.requireNonNull(
                ids.get(request ? rdma_cm_event.listen_id(event).address() : subject));
        MemorySegment parameters = rdma_cm_event.param.conn(rdma_cm_event.param(event));
        long data = rdma_conn_param.private_data(parameters).address();
        int length = data == 0 ? 0 : Byte.toUnsignedInt(rdma_conn_param.private_data_len(parameters));
        int status = rdma_cm_event.status(event);
        if (type == ConnectionEvent.Type.CONNECT_RESPONSE) {
            status = recipient.establish();
            type = status == 0 ? ConnectionEvent.Type.ESTABLISHED : ConnectionEvent.Type.CONNECT_ERROR;
        }
        return new ConnectionEvent(
                type,
                request ? adopt(subject) : recipient,
                recipient,
                status,
                DataPath.MEMORY.asSlice(data, length).toArray(JAVA_BYTE));
    }

    private ConnectionId adopt(long address) {
        ConnectionId id = new ConnectionId(this, address);
        ids.put(address, id);
        return id;
    }

    /** Drops a closing id's events, and so refuses the requests that nobody has taken from a listener. */
    void forget(ConnectionId id) {
        ids.remove(id.nativeHandle());
        List<ConnectionEvent> dropped =
                backlog.stream().filter(event -> event.recipient().equals(id)).toList();
        backlog.removeAll(dropped);
        dropped.stream()
                .map(ConnectionEvent::id)
                .filter(other -> !other.equals(id))
                .forEach(Resource::close);
    }

    ConnectionManager manager() {
        return manager;
    }

    /** For calls that fail with -1 and errno. */
    void check(String call, Supplier<String> values, long... arguments) {
        int status = (int) path.call(manager.function(call), arguments);
        if (status != 0) {
            int errno = status == -1 ? path.errno() : status;
            throw new VerbsException(call, errno, values.get() + advice(errno));
        }
    }

    static String advice(int errno) {
        if (errno == Rdma.EADDRINUSE()) {
            return "; the port is taken, so choose another";
        }
        if (errno == Rdma.ENETUNREACH()) {
            return "; this host has no route there, so use the address of the other side's RDMA interface";
        }
        return errno == Rdma.ENODEV() || errno == Rdma.EADDRNOTAVAIL()
                ? "; the local address must be that of an RDMA device's interface, with a port free"
                : "";
    }

    @Override
    void destroy(long open) {
        path.call(manager.function("rdma_destroy_event_channel"), open);
    }
}
