package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_send_wr;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;

/** A chain of {@code ibv_send_wr} whose requests are sends until they are set to something else. */
public final class SendList extends RequestList {
    /** Where the union of the one-sided and datagram fields starts. */
    private static final long TARGET = ibv_send_wr.wr$offset();

    /** The requests that lack a destination, and that a provider would crash on if they were posted over UD. */
    private final BitSet withoutDestination;

    SendList(MemoryRegion region, int key, MemorySegment block, int length) {
        super(region, key, block, length, ibv_send_wr.sizeof());
        withoutDestination = new BitSet(length);
        withoutDestination.set(0, length);
        for (int i = 0; i < length; i++) {
            setInt(i, ibv_send_wr.opcode$offset(), Rdma.IBV_WR_SEND());
        }
    }

    /** Whether the request gives a completion when it succeeds. Queue slots come free only by polling one. */
    public void setSignalled(int index, boolean signalled) {
        setFlag(index, Rdma.IBV_SEND_SIGNALED(), signalled);
    }

    /** Whether the bytes are copied during the post; they must fit {@link QueuePair.Capacity#inlineBytes}. */
    public void setInline(int index, boolean inline) {
        if (inline) {
            region().requireHostMemory();
        }
        setFlag(index, Rdma.IBV_SEND_INLINE(), inline);
    }

    /** Makes the request a send. */
    public void setSend(int index) {
        setInt(index, ibv_send_wr.opcode$offset(), Rdma.IBV_WR_SEND());
    }

    /** Makes the request write its buffer to the peer's memory. */
    public void setWrite(int index, long remoteAddress, int remoteKey) {
        setTransfer(index, Rdma.IBV_WR_RDMA_WRITE(), remoteAddress, remoteKey);
    }

    /** Makes the request read the peer's memory into its buffer. */
    public void setRead(int index, long remoteAddress, int remoteKey) {
        setTransfer(index, Rdma.IBV_WR_RDMA_READ(), remoteAddress, remoteKey);
    }

    /** Makes the request add to 8 aligned bytes of the peer's. Its 8-byte buffer takes their earlier value. */
    public void setFetchAdd(int index, long remoteAddress, int remoteKey, long add) {
        setAtomic(index, Rdma.IBV_WR_ATOMIC_FETCH_AND_ADD(), remoteAddress, remoteKey, add, 0);
    }

    /** Like {@link #setFetchAdd}, but stores {@code swap} if the bytes equal {@code compare}. */
    public void setCompareSwap(int index, long remoteAddress, int remoteKey, long compare, long swap) {
        setAtomic(index, Rdma.IBV_WR_ATOMIC_CMP_AND_SWP(), remoteAddress, remoteKey, compare, swap);
    }

    /** Makes the request a datagram with {@link QueuePair#Q_KEY}. The handle cannot be closed before this list. */
    public void setDestination(int index, AddressHandle handle, int queuePair) {
        long ah = handle.handleFor(region().domain(), queuePair);
        setSend(index);
        dependOn(handle);
        setLong(index, TARGET + ibv_send_wr.wr.ud.ah$offset(), ah);
        setInt(index, TARGET + ibv_send_wr.wr.ud.remote_qpn$offset(), queuePair);
        setInt(index, TARGET + ibv_send_wr.wr.ud.remote_qkey$offset(), QueuePair.Q_KEY);
        withoutDestination.clear(index);
    }

    void requireDestinations() {
        if (!withoutDestination.isEmpty()) {
            throw new IllegalStateException("a UD queue pair needs a destination for each request: call setDestination("
                    + withoutDestination.nextSetBit(0) + ", ...)");
        }
    }

    private void setTransfer(int index, int opcode, long remoteAddress, int remoteKey) {
        setOneSided(index, opcode);
        setLong(index, TARGET + ibv_send_wr.wr.rdma.remote_addr$offset(), remoteAddress);
        setInt(index, TARGET + ibv_send_wr.wr.rdma.rkey$offset(), remoteKey);
    }

    private void setAtomic(int index, int opcode, long remoteAddress, int remoteKey, long operand, long swap) {
        setOneSided(index, opcode);
        setLong(index, TARGET + ibv_send_wr.wr.atomic.remote_addr$offset(), remoteAddress);
        setLong(index, TARGET + ibv_send_wr.wr.atomic.compare_add$offset(), operand);
        setLong(index, TARGET + ibv_send_wr.wr.atomic.swap$offset(), swap);
        setInt(index, TARGET + ibv_send_wr.wr.atomic.rkey$offset(), remoteKey);
    }

    private void setOneSided(int index, int opcode) {
        setInt(index, ibv_send_wr.opcode$offset(), opcode);
        withoutDestination.set(index);
    }

    private void setFlag(int index, int flag, boolean on) {
        int flags = getInt(index, ibv_send_wr.send_flags$offset());
        setInt(index, ibv_send_wr.send_flags$offset(), on ? flags | flag : flags & ~flag);
    }
}
