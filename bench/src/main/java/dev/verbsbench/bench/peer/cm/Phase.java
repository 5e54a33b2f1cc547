package dev.verbsbench.bench.peer.cm;

/** The life of a connection, in order. */
public enum Phase {
    RESOLVE_ADDRESS,
    RESOLVE_ROUTE,
    CREATE_QP,
    CONNECT,
    DISCONNECT
}
