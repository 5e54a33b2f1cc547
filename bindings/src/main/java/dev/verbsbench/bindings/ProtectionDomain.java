package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_qp_cap;
import dev.verbsbench.bindings.generated.ibv_qp_init_attr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** An {@code ibv_pd}: the memory regions and queue pairs that may be used together. */
public final class ProtectionDomain extends Resource {
    private final Device device;

    ProtectionDomain(Device device, long pd) {
        super(pd, List.of(device));
        this.device = device;
    }

    /** The device that this belongs to. */
    public Device device() {
        return device;
    }

    /** Registers all of {@code memory}. */
    public MemoryRegion register(HostMemory memory, Access... access) {
        return register(memory, 0, memory.segment().byteSize(), access);
    }

    /** Registers a part of {@code memory}. */
    public MemoryRegion register(HostMemory memory, long offset, long length, Access... access) {
        requireOpen();
        MemoryRegion region =
                new MemoryRegion(this, memory, memory.segment().asSlice(offset, length), Access.flags(access));
        try {
            region.register();
        } catch (VerbsException e) {
            region.close();
            throw e;
        }
        return region;
    }

    /** {@code ibv_create_qp} for a reliable connection with one buffer per request. It starts in RESET. */
    public QueuePair createQueuePair(CompletionQueue sends, CompletionQueue receives, QueuePair.Capacity wanted) {
        if (!sends.device().equals(device) || !receives.device().equals(device)) {
            throw new IllegalArgumentException(
                    "the completion queues must come from the same Device as the ProtectionDomain");
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment init = ibv_qp_init_attr.allocate(arena);
            ibv_qp_init_attr.send_cq(init, MemorySegment.ofAddress(sends.address()));
            ibv_qp_init_attr.recv_cq(init, MemorySegment.ofAddress(receives.address()));
            ibv_qp_init_attr.qp_type(init, Rdma.IBV_QPT_RC());
            MemorySegment cap = ibv_qp_init_attr.cap(init);
            ibv_qp_cap.max_send_wr(cap, wanted.sends());
            ibv_qp_cap.max_recv_wr(cap, wanted.receives());
            ibv_qp_cap.max_send_sge(cap, 1);
            ibv_qp_cap.max_recv_sge(cap, 1);
            ibv_qp_cap.max_inline_data(cap, (int) wanted.inlineBytes());
            long qp = device.verbs()
                    .create("ibv_create_qp", device.name() + ", RC, " + wanted, address(), init.address());
            QueuePair.Capacity granted = new QueuePair.Capacity(
                    ibv_qp_cap.max_send_wr(cap), ibv_qp_cap.max_recv_wr(cap), ibv_qp_cap.max_inline_data(cap));
            return new QueuePair(device, qp, granted, this, List.of(sends, receives));
        }
    }

    @Override
    void destroy(long open) {
        device.verbs().check("ibv_dealloc_pd", device.name(), open);
    }
}
