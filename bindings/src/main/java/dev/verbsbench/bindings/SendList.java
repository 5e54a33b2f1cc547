package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_send_wr;
import java.lang.foreign.MemorySegment;

/** A chain of {@code ibv_send_wr} with the opcode SEND. */
public final class SendList extends RequestList {
    SendList(MemoryRegion region, int key, MemorySegment block, int length) {
        super(region, key, block, length, ibv_send_wr.sizeof());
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
        setFlag(index, Rdma.IBV_SEND_INLINE(), inline);
    }

    private void setFlag(int index, int flag, boolean on) {
        int flags = getInt(index, ibv_send_wr.send_flags$offset());
        setInt(index, ibv_send_wr.send_flags$offset(), on ? flags | flag : flags & ~flag);
    }
}
