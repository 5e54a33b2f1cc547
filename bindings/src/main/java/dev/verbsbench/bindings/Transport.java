package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;

/** The kind of a queue pair: {@code ibv_qp_type}. */
public enum Transport {
    /** A reliable connection, which carries every {@link Operation}. */
    RC(Rdma.IBV_QPT_RC()),
    /** An unreliable connection, which carries sends and writes. */
    UC(Rdma.IBV_QPT_UC()),
    /** Unreliable datagrams: sends of at most one MTU, received behind 40 bytes kept for a routing header. */
    UD(Rdma.IBV_QPT_UD()),
    /** Whole Ethernet frames without their CRC. It needs CAP_NET_RAW, and receives only what a {@link FlowRule} or a group brings. */
    RAW_PACKET(Rdma.IBV_QPT_RAW_PACKET());

    private final int type;

    Transport(int type) {
        this.type = type;
    }

    int type() {
        return type;
    }
}
