package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_ah_attr;
import dev.verbsbench.bindings.generated.ibv_qp_cap;
import dev.verbsbench.bindings.generated.ibv_qp_init_attr_ex;
import dev.verbsbench.bindings.generated.ibv_srq_attr;
import dev.verbsbench.bindings.generated.ibv_srq_init_attr;
import dev.verbsbench.bindings.generated.verbs_context;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Set;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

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
        MemorySegment part = memory.segment().asSlice(offset, length);
        return register(memory, part, hostRegistration(part.address(), length, Access.flags(access)));
    }

    /** {@code ibv_reg_dm_mr}: registers all of {@code memory}. A peer addresses it from 0. */
    @SuppressWarnings("restricted")
    public MemoryRegion register(DeviceMemory memory, Access... access) {
        requireOpen();
        requireSameDevice(memory.device(), "the DeviceMemory");
        MemorySegment function =
                device.requireExtension("ibv_reg_dm_mr", verbs_context.reg_dm_mr$offset(), device.name());
        int flags = Access.flags(access) | Rdma.IBV_ACCESS_ZERO_BASED();
        return register(
                memory,
                MemorySegment.NULL.reinterpret(memory.size()),
                new MemoryRegion.Registration(
                        "ibv_reg_dm_mr", function, memory.nativeHandle(), 0, memory.size(), flags));
    }

    /**
     * Registers the whole address space on demand. This side's requests stay within {@code memory}, but remote access,
     * if it is given, opens all of the process to a peer that holds the key.
     */
    public MemoryRegion registerImplicit(HostMemory memory, Access... access) {
        requireOpen();
        int flags = Access.flags(access) | Rdma.IBV_ACCESS_ON_DEMAND();
        return register(memory, memory.segment(), hostRegistration(0, -1, flags));
    }

    private MemoryRegion.Registration hostRegistration(long start, long length, int flags) {
        return new MemoryRegion.Registration(
                "ibv_reg_mr", device.verbs().function("ibv_reg_mr_iova2"), start, length, start, flags);
    }

    private MemoryRegion register(Resource memory, MemorySegment part, MemoryRegion.Registration registration) {
        MemoryRegion region = new MemoryRegion(this, memory, part, registration);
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
        return createQueuePair(sends, receives, new QueuePair.Options(Transport.RC, wanted, null, Set.of()));
    }

    /** {@code ibv_create_qp}, or {@code ibv_create_qp_ex} when there are builder operations. It starts in RESET. */
    public QueuePair createQueuePair(CompletionQueue sends, CompletionQueue receives, QueuePair.Options options) {
        return createQueuePair(sends, receives, options, null);
    }

    QueuePair createQueuePair(
            CompletionQueue sends, CompletionQueue receives, QueuePair.Options options, @Nullable ConnectionId id) {
        requireSameDevice(sends.device(), "the completion queues");
        requireSameDevice(receives.device(), "the completion queues");
        try (Arena arena = Arena.ofConfined()) {
            // The extended attributes begin with the plain ones, so they serve both calls.
            MemorySegment init = ibv_qp_init_attr_ex.allocate(arena);
            ibv_qp_init_attr_ex.send_cq(init, MemorySegment.ofAddress(sends.nativeHandle()));
            ibv_qp_init_attr_ex.recv_cq(init, MemorySegment.ofAddress(receives.nativeHandle()));
            ibv_qp_init_attr_ex.qp_type(init, options.transport().type());
            int operations = options.builderOperations().isEmpty() ? 0 : Rdma.IBV_QP_INIT_ATTR_SEND_OPS_FLAGS();
            ibv_qp_init_attr_ex.comp_mask(init, Rdma.IBV_QP_INIT_ATTR_PD() | operations);
            ibv_qp_init_attr_ex.pd(init, MemorySegment.ofAddress(nativeHandle()));
            ibv_qp_init_attr_ex.send_ops_flags(init, Operation.builderFlags(options.builderOperations()));
            MemorySegment cap = ibv_qp_init_attr_ex.cap(init);
            ibv_qp_cap.max_send_wr(cap, options.capacity().sends());
            ibv_qp_cap.max_send_sge(cap, 1);
            ibv_qp_cap.max_inline_data(cap, (int) options.capacity().inlineBytes());
            SharedReceiveQueue shared = options.sharedReceives();
            if (shared == null) {
                ibv_qp_cap.max_recv_wr(cap, options.capacity().receives());
                ibv_qp_cap.max_recv_sge(cap, 1);
            } else {
                requireSameDevice(shared.device(), "the SharedReceiveQueue");
                ibv_qp_init_attr_ex.srq(init, MemorySegment.ofAddress(shared.nativeHandle()));
            }
            LongFunction<QueuePair> wrap = qp -> {
                QueuePair.Capacity granted = new QueuePair.Capacity(
                        ibv_qp_cap.max_send_wr(cap), ibv_qp_cap.max_recv_wr(cap), ibv_qp_cap.max_inline_data(cap));
                return new QueuePair(qp, options, granted, this, List.of(sends, receives), id);
            };
            if (!(sends instanceof DirectCompletionQueue) && !(receives instanceof DirectCompletionQueue)) {
                return wrap.apply(id == null ? create(init, options) : id.create(init, this, options));
            }
            if (id != null) {
                throw new IllegalArgumentException(
                        "rdma_cm cannot create a direct queue pair: create it in the ProtectionDomain, and attach it");
            }
            return DirectQueuePair.create(this, sends, receives, options, init, wrap);
        }
    }

    private long create(MemorySegment init, QueuePair.Options options) {
        String values = device.name() + ", " + options.transport() + ", " + options.capacity();
        if (options.builderOperations().isEmpty()) {
            return device.verbs().create("ibv_create_qp", values, nativeHandle(), init.address());
        }
        values += ", " + options.builderOperations().stream().sorted().toList();
        MemorySegment create = device.requireExtension("ibv_create_qp_ex", verbs_context.create_qp_ex$offset(), values);
        return Verbs.create("ibv_create_qp_ex", create, values, device.nativeHandle(), init.address());
    }

    /** {@code ibv_create_srq}, with one buffer per receive. */
    public SharedReceiveQueue createSharedReceiveQueue(int receives) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment init = ibv_srq_init_attr.allocate(arena);
            MemorySegment attributes = ibv_srq_init_attr.attr(init);
            ibv_srq_attr.max_wr(attributes, receives);
            ibv_srq_attr.max_sge(attributes, 1);
            String values = device.name() + ", " + receives + " receives";
            long srq = device.verbs().create("ibv_create_srq", values, nativeHandle(), init.address());
            return new SharedReceiveQueue(this, srq, ibv_srq_attr.max_wr(attributes));
        }
    }

    /** {@code ibv_create_wq} with one buffer per receive, and {@code ibv_modify_wq} to the ready state. */
    public WorkQueue createWorkQueue(CompletionQueue queue, int receives) {
        requireSameDevice(queue.device(), "the completion queue");
        return WorkQueue.ready(this, queue, receives);
    }

    /** {@code ibv_create_qp_ex} for receive-side scaling. It needs CAP_NET_RAW, and gets frames once it has a rule. */
    public HashQueuePair createHashQueuePair(IndirectionTable table, ToeplitzHash hash) {
        requireSameDevice(table.device(), "the IndirectionTable");
        return HashQueuePair.create(this, table, hash);
    }

    /** {@code ibv_create_ah}, from the route's port, LID and GID. */
    public AddressHandle createAddressHandle(Route route) {
        return createAddressHandle(route, Routing.DEFAULT);
    }

    /** {@link #createAddressHandle(Route)} with a service level, hop limit and traffic class. */
    public AddressHandle createAddressHandle(Route route, Routing routing) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment path = ibv_ah_attr.allocate(arena);
            routing.describe(route, path);
            String values = device.name() + ", " + route + ", " + routing;
            return new AddressHandle(
                    this, device.verbs().create("ibv_create_ah", values, nativeHandle(), path.address()));
        }
    }

    private void requireSameDevice(Device other, String what) {
        if (!other.equals(device)) {
            throw new IllegalArgumentException(what + " must come from the same Device as the ProtectionDomain");
        }
    }

    @Override
    void destroy(long open) {
        device.verbs().check("ibv_dealloc_pd", device.name(), open);
    }
}
