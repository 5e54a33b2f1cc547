package dev.verbsbench.bindings;

import static dev.verbsbench.bindings.DataPath.MEMORY;
import static dev.verbsbench.bindings.DataPath.bounded;
import static dev.verbsbench.bindings.Mlx5Layout.WORD;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_recv_wr;
import dev.verbsbench.bindings.generated.ibv_sge;
import dev.verbsbench.bindings.generated.mlx5dv_qp;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/** An mlx5 receive queue: a ring of one data segment for each request, and its doorbell record. */
final class ReceiveRing {
    private final long ring;
    private final long record;
    private final long[] ids;

    private int capacity;
    private int posted;
    private int completed;

    /** Takes an {@code mlx5dv_qp}. */
    ReceiveRing(MemorySegment rings) {
        ring = mlx5dv_qp.rq.buf(mlx5dv_qp.rq(rings)).address();
        record = mlx5dv_qp.dbrec(rings).address() + Mlx5Layout.RECEIVE_RECORD;
        ids = new long[mlx5dv_qp.rq.wqe_cnt(mlx5dv_qp.rq(rings))];
    }

    /** With 0, no post touches the ring. */
    void setCapacity(int requests) {
        capacity = requests;
    }

    boolean isReady() {
        return capacity > 0;
    }

    /** Takes a chain of {@code ibv_recv_wr}, and returns 0 or an errno. */
    int post(long first, int count) {
        int total = posted;
        if (count > capacity - (total - completed)) {
            return Rdma.ENOMEM();
        }
        long request = first;
        do {
            long at = bounded(request);
            request = MEMORY.get(JAVA_LONG_UNALIGNED, at + ibv_recv_wr.next$offset());
            write(at, total++ & (ids.length - 1));
        } while (request != 0);
        posted = total;
        // libmlx5's udma_to_device_barrier: the WQEs come before the record. x86-64 keeps stores in order, so there as
        // here only the compiler is restrained. A receive rings no doorbell; the NIC reads the record when it needs to.
        VarHandle.releaseFence();
        MEMORY.set(Mlx5Layout.HALF_WORD, bounded(record), total & Mlx5Layout.LOW_16_BITS);
        return 0;
    }

    /** An empty receive is marked by an invalid key, because a length of 0 would mean 2 GiB. */
    private void write(long request, int slot) {
        long wqe = bounded(ring + (long) slot * Mlx5Layout.SEGMENT);
        long buffer = bounded(MEMORY.get(JAVA_LONG_UNALIGNED, request + ibv_recv_wr.sg_list$offset()));
        int length = MEMORY.get(JAVA_INT_UNALIGNED, buffer + ibv_sge.length$offset());
        int key = Rdma.MLX5_INVALID_LKEY();
        long address = 0;
        if (length != 0) {
            key = MEMORY.get(JAVA_INT_UNALIGNED, buffer + ibv_sge.lkey$offset());
            address = MEMORY.get(JAVA_LONG_UNALIGNED, buffer + ibv_sge.addr$offset());
        }
        MEMORY.set(WORD, wqe, Mlx5Layout.lengthAndKey(length, key));
        MEMORY.set(WORD, wqe + Mlx5Layout.DATA_ADDRESS, address);
        ids[slot] = MEMORY.get(JAVA_LONG_UNALIGNED, request + ibv_recv_wr.wr_id$offset());
    }

    /** Frees the oldest request, and returns its id. */
    long complete() {
        return ids[completed++ & (ids.length - 1)];
    }
}
