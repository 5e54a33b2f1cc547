package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;

/** A header field that receive-side scaling can hash: {@code ibv_rx_hash_fields}. */
public enum HashField {
    SRC_IPV4(Rdma.IBV_RX_HASH_SRC_IPV4()),
    DST_IPV4(Rdma.IBV_RX_HASH_DST_IPV4()),
    SRC_IPV6(Rdma.IBV_RX_HASH_SRC_IPV6()),
    DST_IPV6(Rdma.IBV_RX_HASH_DST_IPV6()),
    SRC_PORT_TCP(Rdma.IBV_RX_HASH_SRC_PORT_TCP()),
    DST_PORT_TCP(Rdma.IBV_RX_HASH_DST_PORT_TCP()),
    SRC_PORT_UDP(Rdma.IBV_RX_HASH_SRC_PORT_UDP()),
    DST_PORT_UDP(Rdma.IBV_RX_HASH_DST_PORT_UDP());

    private final long flag;

    HashField(long flag) {
        this.flag = flag;
    }

    static long mask(Set<HashField> fields) {
        return fields.stream().mapToLong(field -> field.flag).sum();
    }

    static Set<HashField> in(long mask) {
        return Arrays.stream(values()).filter(field -> (mask & field.flag) != 0).collect(Collectors.toSet());
    }
}
