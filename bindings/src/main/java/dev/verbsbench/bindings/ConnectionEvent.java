package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;

/** A copy of an {@code rdma_cm_event}, which has been acknowledged. */
public final class ConnectionEvent {
    /** InfiniBand's reasons for a rejection, which RoCE shares. iWARP gives a negative errno. */
    private static final int NO_LISTENER = 8;

    private static final int REFUSED_BY_PEER = 28;

    private final Type type;
    private final ConnectionId id;
    private final ConnectionId recipient;
    private final int status;
    private final byte[] privateData;

    /** {@code rdma_cm_event_type}, in its order. */
    public enum Type {
        ADDR_RESOLVED,
        ADDR_ERROR,
        ROUTE_RESOLVED,
        ROUTE_ERROR,
        CONNECT_REQUEST,
        CONNECT_RESPONSE,
        CONNECT_ERROR,
        UNREACHABLE,
        REJECTED,
        ESTABLISHED,
        DISCONNECTED,
        DEVICE_REMOVAL,
        MULTICAST_JOIN,
        MULTICAST_ERROR,
        ADDR_CHANGE,
        TIMEWAIT_EXIT,
        /** An event of a newer librdmacm. */
        UNKNOWN
    }

    ConnectionEvent(Type type, ConnectionId id, ConnectionId recipient, int status, byte[] privateData) {
        this.type = type;
        this.id = id;
        this.recipient = recipient;
        this.status = status;
        this.privateData = privateData;
    }

    /** What happened. */
    public Type type() {
        return type;
    }

    /** The id that it happened to. A {@code CONNECT_REQUEST} brings a new one, which the caller must close. */
    public ConnectionId id() {
        return id;
    }

    /** 0, a negative errno, or the transport's reason for a rejection. */
    public int status() {
        return status;
    }

    /** What the other side sent. InfiniBand and RoCE pad it with zeros, so it may be longer than it was. */
    public byte[] privateData() {
        return privateData.clone();
    }

    /** Whose event this is: the listener for a connection request, otherwise the id itself. */
    ConnectionId recipient() {
        return recipient;
    }

    /** Throws unless this is a successful event of that type, with the event, its status and the likely cause. */
    public ConnectionEvent require(Type expected) {
        if (type != expected || status != 0) {
            throw new VerbsException(call(expected), errno(), id + ": " + this + "; " + cause(expected));
        }
        return this;
    }

    static String call(Type awaited) {
        return switch (awaited) {
            case ADDR_RESOLVED -> "rdma_resolve_addr";
            case ROUTE_RESOLVED -> "rdma_resolve_route";
            case ESTABLISHED -> "rdma_connect or rdma_accept";
            case DISCONNECTED -> "rdma_disconnect";
            default -> "rdma_get_cm_event";
        };
    }

    private int errno() {
        if (status < 0) {
            return status;
        }
        return switch (type) {
            case REJECTED -> Rdma.ECONNREFUSED();
            case DISCONNECTED -> Rdma.ECONNRESET();
            case DEVICE_REMOVAL -> Rdma.ENODEV();
            default -> Rdma.EIO();
        };
    }

    private String cause(Type expected) {
        return switch (type) {
            case ADDR_ERROR ->
                "no RDMA device reaches that address: use the address of an RDMA interface, and check that it answers ping";
            case ROUTE_ERROR -> "the fabric has no path: on InfiniBand, check the subnet manager";
            case UNREACHABLE -> "the other host does not answer: check its RDMA port, and firewalls";
            case REJECTED ->
                switch (status) {
                    case NO_LISTENER -> "nobody listens there in this port space: start the server first";
                    case REFUSED_BY_PEER -> "the other side refused the connection";
                    default -> "nobody listens there, or the other side refused or gave up";
                };
            case CONNECT_ERROR -> "the queue pair did not take the connection: check the read depths and the MTU";
            case DISCONNECTED -> "the other side disconnected or ended";
            case DEVICE_REMOVAL -> "the device was removed";
            case ADDR_CHANGE -> "the interface's address changed";
            default -> expected + " with status 0 was awaited";
        };
    }

    @Override
    public String toString() {
        return "event " + type + ", status " + status;
    }
}
