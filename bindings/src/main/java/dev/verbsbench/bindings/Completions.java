package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_wc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Objects;

/** An array of {@code ibv_wc} that polls fill. The garbage collector frees it. */
public final class Completions {
    private static final long STRIDE = ibv_wc.sizeof();

    private final MemorySegment array;
    private final long address;
    private final int capacity;

    /** Room for {@code capacity} completions, which is then the most that one poll returns. */
    public Completions(int capacity) {
        if (capacity < 1) {
            throw new IllegalArgumentException("room for at least one completion is needed, not " + capacity);
        }
        this.array = Arena.ofAuto().allocate(capacity * STRIDE, 64);
        this.address = array.address();
        this.capacity = capacity;
    }

    /** The number of entries. */
    public int capacity() {
        return capacity;
    }

    /** The pointer to the array, valid while this object is reachable. */
    public long nativeHandle() {
        return address;
    }

    /** An entry's {@code ibv_wc_status}; see {@link CompletionStatus}. */
    public int status(int index) {
        return intField(index, ibv_wc.status$offset());
    }

    /** The value given to {@link RequestList#setId}. */
    public long id(int index) {
        try {
            return DataPath.longAt(address + Objects.checkIndex(index, capacity) * STRIDE + ibv_wc.wr_id$offset());
        } finally {
            Reference.reachabilityFence(array);
        }
    }

    /** The bytes that a successful receive got. */
    public long byteLength(int index) {
        return Integer.toUnsignedLong(intField(index, ibv_wc.byte_len$offset()));
    }

    /** A successful entry's {@code ibv_wc_opcode}. */
    public int opcode(int index) {
        return intField(index, ibv_wc.opcode$offset());
    }

    /** Whether a successful entry comes from the receive queue. A failed entry has no opcode. */
    public boolean isReceive(int index) {
        return (opcode(index) & Rdma.IBV_WC_RECV()) != 0;
    }

    /** The number of the local queue pair that an entry belongs to. */
    public int queuePair(int index) {
        return intField(index, ibv_wc.qp_num$offset());
    }

    /** Throws {@link VerbsException} unless the first {@code count} entries all succeeded. */
    public void requireSuccess(int count) {
        for (int i = 0; i < count; i++) {
            int status = status(i);
            if (status != CompletionStatus.SUCCESS) {
                throw CompletionStatus.failure(status, List.of("QP " + queuePair(i), describe(i)));
            }
        }
    }

    /** {@link #requireSuccess(int)} for entries polled from {@code queue}, which adds the failed queue pair's attributes. */
    public void requireSuccess(int count, CompletionQueue queue) {
        for (int i = 0; i < count; i++) {
            if (status(i) != CompletionStatus.SUCCESS) {
                throw failure(i, queue);
            }
        }
    }

    private VerbsException failure(int index, CompletionQueue queue) {
        int number = queuePair(index);
        String attributes =
                queue.describeQueuePair(pair -> pair.number() == number).orElse("QP " + number);
        return CompletionStatus.failure(status(index), List.of(attributes, describe(index)));
    }

    private String describe(int index) {
        return "wr_id " + id(index) + ", vendor_err 0x"
                + Integer.toHexString(intField(index, ibv_wc.vendor_err$offset()));
    }

    private int intField(int index, long field) {
        try {
            return DataPath.intAt(DataPath.bounded(address + Objects.checkIndex(index, capacity) * STRIDE) + field);
        } finally {
            Reference.reachabilityFence(this);
        }
    }
}
