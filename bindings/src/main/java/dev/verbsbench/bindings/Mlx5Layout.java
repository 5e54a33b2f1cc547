package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.mlx5_cqe64;
import dev.verbsbench.bindings.generated.mlx5_err_cqe;
import dev.verbsbench.bindings.generated.mlx5_wqe_data_seg;
import dev.verbsbench.bindings.generated.mlx5_wqe_inl_data_seg;
import dev.verbsbench.bindings.generated.mlx5_wqe_raddr_seg;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * Where the fields of mlx5's WQEs and CQEs lie, from {@code mlx5dv.h}. All are big-endian. The rings are read and written
 * eight bytes at a time, so a narrower field is given as its shift within such a word.
 *
 * <p>The rings' classes use {@link DataPath#MEMORY} without a helper in between, and work their addresses out first. C2 always
 * inlines a segment's accessors, but after a dozen of them its budget is spent, and it inlines no method of ours.
 */
final class Mlx5Layout {
    static final ValueLayout.OfLong WORD = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    static final ValueLayout.OfInt HALF_WORD = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);

    static final int BLOCK = Rdma.MLX5_SEND_WQE_BB();
    static final int SEGMENT = Rdma.MLX5_CTRL_SIZE();

    /** In the control segment's first word. Each of these fields has a number above its low byte. */
    static final int OPCODE_SHIFT = shift(Rdma.MLX5_CTRL_OPCODE_OFFSET(), Integer.BYTES);

    static final int SEGMENTS_SHIFT = shift(Rdma.MLX5_CTRL_QPN_DS_OFFSET(), Integer.BYTES);

    static final long FLAGS_WORD = word(Rdma.MLX5_CTRL_FLAGS_OFFSET());
    static final long SIGNALLED = (long) Rdma.MLX5_WQE_CTRL_CQ_UPDATE() << shift(Rdma.MLX5_CTRL_FLAGS_OFFSET(), 1);

    static final long REMOTE_ADDRESS = mlx5_wqe_raddr_seg.raddr$offset();
    static final long REMOTE_KEY_WORD = word(mlx5_wqe_raddr_seg.rkey$offset());
    static final int REMOTE_KEY_SHIFT = shift(mlx5_wqe_raddr_seg.rkey$offset(), Integer.BYTES);

    static final long INLINE_HEADER = mlx5_wqe_inl_data_seg.sizeof();

    static final long SEND_RECORD = (long) Rdma.MLX5_SND_DBR() * Integer.BYTES;
    static final long RECEIVE_RECORD = (long) Rdma.MLX5_RCV_DBR() * Integer.BYTES;

    static final int CQE_SIZE = (int) mlx5_cqe64.sizeof();
    static final long CQE_LENGTH = mlx5_cqe64.byte_cnt$offset();
    static final long CQE_TIMESTAMP = mlx5_cqe64.timestamp$offset();
    static final long CQE_SYNDROME = mlx5_err_cqe.syndrome$offset();
    static final long CQE_VENDOR_SYNDROME = mlx5_err_cqe.vendor_err_synd$offset();

    /** The word that says who owns a CQE, and what has completed. */
    static final long CQE_LAST_WORD = word(mlx5_cqe64.op_own$offset());

    static final int OWNER_SHIFT = shift(mlx5_cqe64.op_own$offset(), 1);
    static final int COUNTER_SHIFT = shift(mlx5_cqe64.wqe_counter$offset(), Short.BYTES);

    /** This field has the WQE's opcode above the queue pair's number. */
    static final int QUEUE_PAIR_SHIFT = shift(mlx5_cqe64.sop_drop_qpn$offset(), Integer.BYTES);

    static final int LOW_24_BITS = 0xffffff;
    static final int LOW_16_BITS = 0xffff;

    static final long DATA_ADDRESS = mlx5_wqe_data_seg.addr$offset();

    private static final int LENGTH_SHIFT = shift(mlx5_wqe_data_seg.byte_count$offset(), Integer.BYTES);
    private static final int KEY_SHIFT = shift(mlx5_wqe_data_seg.lkey$offset(), Integer.BYTES);

    private Mlx5Layout() {}

    /** A data segment's first word. */
    static long lengthAndKey(int length, int key) {
        return Integer.toUnsignedLong(length) << LENGTH_SHIFT | Integer.toUnsignedLong(key) << KEY_SHIFT;
    }

    private static long word(long offset) {
        return offset & -Long.BYTES;
    }

    private static int shift(long offset, int bytes) {
        return (int) (Long.BYTES - offset % Long.BYTES - bytes) * Byte.SIZE;
    }
}
