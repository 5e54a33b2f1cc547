package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.ibv_recv_wr;
import java.lang.foreign.MemorySegment;

/** A chain of {@code ibv_recv_wr}. */
public final class ReceiveList extends RequestList {
    ReceiveList(MemoryRegion region, int key, MemorySegment block, int length) {
        super(region, key, block, length, ibv_recv_wr.sizeof());
    }
}
