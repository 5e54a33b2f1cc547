package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_qp_init_attr_ex;
import dev.verbsbench.bindings.generated.verbs_context;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * A raw packet {@code ibv_qp} that hashes the frames of its rules onto an {@link IndirectionTable}. Unlike a
 * {@link QueuePair} it has no queues and no states, and cannot send.
 */
public final class HashQueuePair extends Resource {
    private final Device device;

    private HashQueuePair(long qp, ProtectionDomain domain, IndirectionTable table) {
        super(qp, List.of(domain, table));
        this.device = domain.device();
    }

    static HashQueuePair create(ProtectionDomain domain, IndirectionTable table, ToeplitzHash hash) {
        Device device = domain.device();
        String values = device.name() + ", " + hash + ", " + table.size() + " table entries";
        MemorySegment create = device.requireExtension("ibv_create_qp_ex", verbs_context.create_qp_ex$offset(), values);
        try (Arena arena = Arena.ofConfined()) {
            // The completion queues and every capacity must stay 0.
            MemorySegment init = ibv_qp_init_attr_ex.allocate(arena);
            ibv_qp_init_attr_ex.qp_type(init, Transport.RAW_PACKET.type());
            ibv_qp_init_attr_ex.comp_mask(
                    init,
                    Rdma.IBV_QP_INIT_ATTR_PD() | Rdma.IBV_QP_INIT_ATTR_IND_TABLE() | Rdma.IBV_QP_INIT_ATTR_RX_HASH());
            ibv_qp_init_attr_ex.pd(init, MemorySegment.ofAddress(domain.nativeHandle()));
            ibv_qp_init_attr_ex.rwq_ind_tbl(init, MemorySegment.ofAddress(table.nativeHandle()));
            hash.describe(ibv_qp_init_attr_ex.rx_hash_conf(init), arena);
            return new HashQueuePair(
                    Verbs.create("ibv_create_qp_ex", create, values, device.nativeHandle(), init.address()),
                    domain,
                    table);
        }
    }

    /** {@code ibv_create_flow}: steers frames that reach a port to the table's queues, until the rule is closed. */
    public FlowRule createFlowRule(int port, Steering steering) {
        return FlowRule.installed(this, device, describe(), port, steering);
    }

    /** On mlx5 such a queue pair has no number. */
    private String describe() {
        return device.name() + " hash QP";
    }

    @Override
    void destroy(long open) {
        device.verbs().check("ibv_destroy_qp", describe(), open);
    }
}
