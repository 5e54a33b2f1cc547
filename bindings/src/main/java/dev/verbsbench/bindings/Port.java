package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_port_attr;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The state of a port when it was queried. */
public final class Port {
    private static final List<String> STATES = List.of("NOP", "DOWN", "INIT", "ARMED", "ACTIVE", "ACTIVE_DEFER");

    private final int number;
    private final MemorySegment attributes;

    Port(int number, MemorySegment attributes) {
        this.number = number;
        this.attributes = attributes;
    }

    /** The port's number, from 1. */
    public int number() {
        return number;
    }

    /** Whether the port can carry traffic. */
    public boolean isActive() {
        return ibv_port_attr.state(attributes) == Rdma.IBV_PORT_ACTIVE();
    }

    /** The state as {@code ibv_devinfo} names it, without the prefix. */
    public String state() {
        int state = ibv_port_attr.state(attributes);
        return state >= 0 && state < STATES.size() ? STATES.get(state) : "state " + state;
    }

    /** Whether the link layer is Ethernet. */
    public boolean isEthernet() {
        return ibv_port_attr.link_layer(attributes) == Rdma.IBV_LINK_LAYER_ETHERNET();
    }

    /** Whether addresses need a GID: on Ethernet, and on InfiniBand ports that say so, such as virtual functions. */
    public boolean needsGid() {
        return isEthernet() || (ibv_port_attr.flags(attributes) & Rdma.IB_UVERBS_QPF_GRH_REQUIRED()) != 0;
    }

    /** The local identifier; 0 on Ethernet. */
    public int lid() {
        return Short.toUnsignedInt(ibv_port_attr.lid(attributes));
    }

    /** The active MTU in bytes. */
    public int mtu() {
        return 256 << (ibv_port_attr.active_mtu(attributes) - Rdma.IBV_MTU_256());
    }

    /** The largest message in bytes. */
    public long maxMessageSize() {
        return Integer.toUnsignedLong(ibv_port_attr.max_msg_sz(attributes));
    }

    int pkeyTableLength() {
        return Short.toUnsignedInt(ibv_port_attr.pkey_tbl_len(attributes));
    }

    int gidTableLength() {
        return ibv_port_attr.gid_tbl_len(attributes);
    }
}
