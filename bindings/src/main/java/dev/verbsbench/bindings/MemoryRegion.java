package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_mr;
import dev.verbsbench.bindings.generated.ibv_recv_wr;
import dev.verbsbench.bindings.generated.ibv_send_wr;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * An {@code ibv_mr}. It can be deregistered and registered again without allocating, as a registration cache needs;
 * its keys change when that happens.
 */
public final class MemoryRegion extends Resource {
    private final ProtectionDomain domain;
    private final HostMemory memory;
    private final MemorySegment segment;
    private final int access;
    private final ControlPath path = new ControlPath();
    private final MemorySegment register;
    private final MemorySegment deregister;
    private long mr;

    MemoryRegion(ProtectionDomain domain, HostMemory memory, MemorySegment segment, int access) {
        super(segment.address(), List.of(domain, memory));
        this.domain = domain;
        this.memory = memory;
        this.segment = segment;
        this.access = access;
        this.register = domain.device().verbs().function("ibv_reg_mr_iova2");
        this.deregister = domain.device().verbs().function("ibv_dereg_mr");
    }

    @Override
    public long address() {
        requireOpen();
        if (mr == 0) {
            throw new IllegalStateException("this MemoryRegion is deregistered");
        }
        return mr;
    }

    /** The region's bytes. */
    public MemorySegment segment() {
        requireOpen();
        return segment;
    }

    /** The key for local work requests. */
    public int localKey() {
        return DataPath.intAt(address() + ibv_mr.lkey$offset());
    }

    /** The key for a peer's one-sided operations. */
    public int remoteKey() {
        return DataPath.intAt(address() + ibv_mr.rkey$offset());
    }

    /** {@code ibv_reg_mr}, after {@link #deregister}. */
    public void register() {
        long start = super.address();
        if (mr != 0) {
            throw new IllegalStateException("this MemoryRegion is registered already");
        }
        mr = path.call(register, domain.address(), start, segment.byteSize(), start, access, 0);
        if (mr == 0) {
            throw refused(path.errno());
        }
        memory.countRegistration(1);
    }

    private VerbsException refused(int errno) {
        boolean limit = errno == Rdma.ENOMEM() || errno == Rdma.EPERM() || errno == Rdma.EAGAIN();
        return new VerbsException(
                "ibv_reg_mr",
                errno,
                domain.device().name() + ", " + segment.byteSize() + " bytes, access " + access
                        + (limit ? "; registered memory is locked, so raise the limit that `ulimit -l` shows" : ""));
    }

    /** {@code ibv_dereg_mr}, keeping this object for {@link #register}. Its request lists must be closed. */
    public void deregister() {
        requireNoChildren("deregister");
        int status = (int) path.call(deregister, address(), 0, 0, 0, 0, 0);
        if (status != 0) {
            throw new VerbsException(
                    "ibv_dereg_mr", status, domain.device().name() + ", " + segment.byteSize() + " bytes");
        }
        mr = 0;
        memory.countRegistration(-1);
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
