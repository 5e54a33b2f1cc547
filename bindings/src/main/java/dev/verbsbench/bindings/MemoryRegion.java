package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_mr;
import dev.verbsbench.bindings.generated.ibv_recv_wr;
import dev.verbsbench.bindings.generated.ibv_send_wr;
import dev.verbsbench.bindings.generated.ibv_sge;
import dev.verbsbench.bindings.generated.verbs_context;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;

/**
 * An {@code ibv_mr}. It can be deregistered and registered again without allocating, as a registration cache needs;
 * its keys change when that happens.
 */
public final class MemoryRegion extends Resource {
    /** The longest message that the verbs allow. */
    private static final long MAX_MESSAGE = 1L << 31;

    private final ProtectionDomain domain;
    private final Resource memory;
    private final MemorySegment segment;
    private final Registration registration;
    private final ControlPath path = new ControlPath();
    private final MemorySegment deregister;
    private final long start;
    private final long size;
    private long mr;

    /** A registering function with the arguments that follow the domain. */
    record Registration(String call, MemorySegment function, long first, long second, long third, int access) {}

    /** The segment holds the addresses that requests use; for device memory they start at 0 and cannot be read. */
    MemoryRegion(ProtectionDomain domain, Resource memory, MemorySegment segment, Registration registration) {
        super(memory.nativeHandle(), List.of(domain, memory));
        this.domain = domain;
        this.memory = memory;
        this.segment = segment;
        this.start = segment.address();
        this.size = segment.byteSize();
        this.registration = registration;
        this.deregister = domain.device().verbs().function("ibv_dereg_mr");
    }

    ProtectionDomain domain() {
        return domain;
    }

    /** The address by which a request names a message in this region. */
    long locate(long offset, long length) {
        Objects.checkFromIndexSize(offset, length, size);
        if (length > MAX_MESSAGE) {
            throw new IllegalArgumentException("a message is at most " + MAX_MESSAGE + " bytes, not " + length);
        }
        return start + offset;
    }

    void requireHostMemory() {
        requireOpen();
        if (memory instanceof DeviceMemory) {
            throw new IllegalStateException(
                    "this MemoryRegion is on the device, so the host can neither read it nor send it inline");
        }
    }

    /** The pointer to the {@code ibv_mr}. For the registered bytes, see {@link #bufferAddress}. */
    @Override
    public long nativeHandle() {
        requireOpen();
        if (mr == 0) {
            throw new IllegalStateException("this MemoryRegion is deregistered");
        }
        return mr;
    }

    /** The address of the region's first byte, as a peer's request names it. For {@link DeviceMemory} it is 0. */
    public long bufferAddress() {
        requireOpen();
        return start;
    }

    /** The region's bytes, unless they are {@link DeviceMemory}. */
    public MemorySegment segment() {
        requireHostMemory();
        return segment;
    }

    /** Whether this was registered with that access. */
    public boolean has(Access access) {
        return (registration.access() & Access.flags(access)) != 0;
    }

    /** The key for local work requests. */
    public int localKey() {
        return DataPath.intAt(nativeHandle() + ibv_mr.lkey$offset());
    }

    /** The key for a peer's one-sided operations. */
    public int remoteKey() {
        return DataPath.intAt(nativeHandle() + ibv_mr.rkey$offset());
    }

    /** {@code ibv_reg_mr}, after {@link #deregister}. */
    public void register() {
        requireOpen();
        if (mr != 0) {
            throw new IllegalStateException("this MemoryRegion is registered already");
        }
        mr = path.call(
                registration.function(),
                domain.nativeHandle(),
                registration.first(),
                registration.second(),
                registration.third(),
                registration.access(),
                0);
        if (mr == 0) {
            throw refused(path.errno());
        }
        countRegistration(1);
    }

    private void countRegistration(int change) {
        if (memory instanceof HostMemory host) {
            host.countRegistration(change);
        }
    }

    private VerbsException refused(int errno) {
        boolean limit = errno == Rdma.ENOMEM() || errno == Rdma.EPERM() || errno == Rdma.EAGAIN();
        return new VerbsException(
                registration.call(),
                errno,
                domain.device().name() + ", " + size + " bytes, access " + registration.access()
                        + (limit ? "; registered memory is locked, so raise the limit that `ulimit -l` shows" : ""));
    }

    /** {@code ibv_dereg_mr}, keeping this object for {@link #register}. Its request lists must be closed. */
    public void deregister() {
        requireNoChildren("deregister");
        int status = (int) path.call(deregister, nativeHandle(), 0, 0, 0, 0, 0);
        if (status != 0) {
            throw new VerbsException("ibv_dereg_mr", status, domain.device().name() + ", " + size + " bytes");
        }
        mr = 0;
        countRegistration(-1);
    }

    /** {@code ibv_advise_mr}: faults a part of an on-demand region in for writing, and waits until that is done. */
    public void prefetch(long offset, long length) {
        String values = domain.device().name() + ", " + length + " bytes at " + offset;
        MemorySegment advise =
                domain.device().requireExtension("ibv_advise_mr", verbs_context.advise_mr$offset(), values);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment part = ibv_sge.allocate(arena);
            ibv_sge.addr(part, locate(offset, length));
            ibv_sge.length(part, (int) length);
            ibv_sge.lkey(part, localKey());
            int status = (int) path.call(
                    advise,
                    domain.nativeHandle(),
                    Rdma.IB_UVERBS_ADVISE_MR_ADVICE_PREFETCH_WRITE(),
                    Rdma.IB_UVERBS_ADVISE_MR_FLAG_FLUSH(),
                    part.address(),
                    1);
            if (status != 0) {
                throw new VerbsException("ibv_advise_mr", status, values);
            }
        }
    }

    /** A chain of {@code length} sends, each empty and unsignalled until it is set. */
    public SendList createSendList(int length) {
        return new SendList(this, localKey(), RequestList.allocate(length, ibv_send_wr.sizeof()), length);
    }

    /** A chain of {@code length} receives, each empty until it is set. */
    public ReceiveList createReceiveList(int length) {
        return new ReceiveList(this, localKey(), RequestList.allocate(length, ibv_recv_wr.sizeof()), length);
    }

    @Override
    void destroy(long open) {
        if (mr != 0) {
            deregister();
        }
    }
}
