package dev.verbsbench.bindings;

import static dev.verbsbench.bindings.DataPath.MEMORY;
import static dev.verbsbench.bindings.DataPath.bounded;
import static dev.verbsbench.bindings.Mlx5Layout.BLOCK;
import static dev.verbsbench.bindings.Mlx5Layout.SEGMENT;
import static dev.verbsbench.bindings.Mlx5Layout.WORD;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_send_wr;
import dev.verbsbench.bindings.generated.ibv_sge;
import dev.verbsbench.bindings.generated.mlx5dv_qp;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/** An mlx5 send queue: a ring of 64-byte blocks, its doorbell record and its BlueFlame register. */
final class SendRing {
    private static final VarHandle INT = JAVA_INT.varHandle();
    private static final int SEGMENTS_PER_BLOCK = BLOCK / SEGMENT;

    /** What is kept of a request, by its first block: its id, and how many requests had been posted with it. */
    private static final int NOTE = 2 * Long.BYTES;

    private static final long NOTE_POSTED = Long.BYTES;

    private static final int SEND = Rdma.MLX5_OPCODE_SEND();
    private static final int INLINE = Rdma.IBV_SEND_INLINE();
    private static final int SIGNALLED = Rdma.IBV_SEND_SIGNALED();

    private static final long ID = ibv_send_wr.wr_id$offset();
    private static final long NEXT = ibv_send_wr.next$offset();
    private static final long BUFFER = ibv_send_wr.sg_list$offset();
    private static final long OPCODE = ibv_send_wr.opcode$offset();
    private static final long FLAGS = ibv_send_wr.send_flags$offset();
    private static final long REMOTE_ADDRESS = ibv_send_wr.wr$offset() + ibv_send_wr.wr.rdma.remote_addr$offset();
    private static final long REMOTE_KEY = ibv_send_wr.wr$offset() + ibv_send_wr.wr.rdma.rkey$offset();

    private final long ring;
    private final long record;
    private final long register;
    private final int registerHalf;
    private final int mostBlueFlameSegments;
    private final boolean blueFlameOnlyInline;
    private final int inlineBytes;

    /** The queue pair's number, in its place in a WQE's first word. */
    private final long numberBits;

    /** Has a {@link #NOTE} for each block. It is native memory, which needs no bounds check. */
    private final MemorySegment notes;

    private final long notesAddress;
    private final int blockMask;

    private int capacity;
    private int posted;
    private int completed;
    private int nextBlock;
    private int registerOffset;

    /** Takes an {@code mlx5dv_qp}. */
    SendRing(MemorySegment rings, int number, int inlineBytes) {
        this.inlineBytes = inlineBytes;
        numberBits = (long) number << Byte.SIZE << Mlx5Layout.SEGMENTS_SHIFT;
        ring = mlx5dv_qp.sq.buf(mlx5dv_qp.sq(rings)).address();
        record = mlx5dv_qp.dbrec(rings).address() + Mlx5Layout.SEND_RECORD;
        register = mlx5dv_qp.bf.reg(mlx5dv_qp.bf(rings)).address();
        registerHalf = mlx5dv_qp.bf.size(mlx5dv_qp.bf(rings));
        boolean blueFlame = System.getenv().getOrDefault("MLX5_SHUT_UP_BF", "0").equals("0");
        mostBlueFlameSegments = blueFlame ? registerHalf / SEGMENT : 0;
        blueFlameOnlyInline = "0".equals(System.getenv("MLX5_POST_SEND_PREFER_BF"));
        blockMask = mlx5dv_qp.sq.wqe_cnt(mlx5dv_qp.sq(rings)) - 1;
        notes = Arena.ofAuto().allocate((blockMask + 1L) * NOTE, BLOCK);
        notesAddress = notes.address();
    }

    /** The driver has sized the ring for that many requests of the longest kind. With 0, no post touches it. */
    void setCapacity(int requests) {
        capacity = requests;
    }

    boolean isReady() {
        return capacity > 0;
    }

    /** Takes a chain of {@code ibv_send_wr}, and returns 0 or an errno. */
    int post(long first, int count) {
        int total = posted;
        if (count > capacity - (total - completed)) {
            return Rdma.ENOMEM();
        }
        int block = nextBlock;
        long request = first;
        int lastBlock;
        int segments;
        do {
            long at = bounded(request);
            request = MEMORY.get(JAVA_LONG_UNALIGNED, at + NEXT);
            segments = write(at, block, ++total);
            if (segments == 0) {
                return Rdma.EINVAL();
            }
            lastBlock = block;
            block += (segments + SEGMENTS_PER_BLOCK - 1) >> Integer.numberOfTrailingZeros(SEGMENTS_PER_BLOCK);
        } while (request != 0);
        posted = total;
        nextBlock = block;
        boolean blueFlame = count == 1
                && segments > 1
                && segments <= mostBlueFlameSegments
                && (!blueFlameOnlyInline || isInline(first));
        ringDoorbell(lastBlock, block, blueFlame);
        return 0;
    }

    private static boolean isInline(long request) {
        long buffer = DataPath.longAt(request + BUFFER);
        return (DataPath.intAt(request + FLAGS) & INLINE) != 0 && DataPath.intAt(buffer + ibv_sge.length$offset()) != 0;
    }

    /** Returns the WQE's length in segments, or 0 if the request cannot be posted. */
    private int write(long request, int block, int total) {
        long wqe = address(block);
        long note = note(block);
        long buffer = bounded(MEMORY.get(JAVA_LONG_UNALIGNED, request + BUFFER));
        int verb = MEMORY.get(JAVA_INT_UNALIGNED, request + OPCODE);
        int flags = MEMORY.get(JAVA_INT_UNALIGNED, request + FLAGS);
        int opcode = SEND;
        int segments = 1;
        if (verb != Rdma.IBV_WR_SEND()) {
            if (verb != Rdma.IBV_WR_RDMA_WRITE() && verb != Rdma.IBV_WR_RDMA_READ()) {
                return 0;
            }
            opcode = verb == Rdma.IBV_WR_RDMA_WRITE() ? Rdma.MLX5_OPCODE_RDMA_WRITE() : Rdma.MLX5_OPCODE_RDMA_READ();
            writeTarget(wqe + SEGMENT, request);
            segments++;
        }
        segments = addBuffer(wqe, segments, buffer, (flags & INLINE) != 0);
        long indexAndOpcode = (long) (block & Mlx5Layout.LOW_16_BITS) << Byte.SIZE | opcode;
        MEMORY.set(
                WORD,
                wqe,
                indexAndOpcode << Mlx5Layout.OPCODE_SHIFT | numberBits | (long) segments << Mlx5Layout.SEGMENTS_SHIFT);
        MEMORY.set(WORD, wqe + Mlx5Layout.FLAGS_WORD, (flags & SIGNALLED) == 0 ? 0 : Mlx5Layout.SIGNALLED);
        MEMORY.set(JAVA_LONG_UNALIGNED, note, MEMORY.get(JAVA_LONG_UNALIGNED, request + ID));
        MEMORY.set(JAVA_INT_UNALIGNED, note + NOTE_POSTED, total);
        return segments;
    }

    private static void writeTarget(long at, long request) {
        long key = Integer.toUnsignedLong(MEMORY.get(JAVA_INT_UNALIGNED, request + REMOTE_KEY));
        MEMORY.set(WORD, at + Mlx5Layout.REMOTE_ADDRESS, MEMORY.get(JAVA_LONG_UNALIGNED, request + REMOTE_ADDRESS));
        MEMORY.set(WORD, at + Mlx5Layout.REMOTE_KEY_WORD, key << Mlx5Layout.REMOTE_KEY_SHIFT);
    }

    /** Returns the segments with the buffer's, or 0 if it is too long. An empty buffer has none. */
    private int addBuffer(long wqe, int segments, long buffer, boolean inline) {
        int length = MEMORY.get(JAVA_INT_UNALIGNED, buffer + ibv_sge.length$offset());
        if (length <= 0) {
            return length == 0 ? segments : 0;
        }
        long at = wqe + (long) segments * SEGMENT;
        long bytes = MEMORY.get(JAVA_LONG_UNALIGNED, buffer + ibv_sge.addr$offset());
        if (inline) {
            return length > inlineBytes ? 0 : segments + writeInline(at, bytes, length);
        }
        int key = MEMORY.get(JAVA_INT_UNALIGNED, buffer + ibv_sge.lkey$offset());
        MEMORY.set(WORD, at, Mlx5Layout.lengthAndKey(length, key));
        MEMORY.set(WORD, at + Mlx5Layout.DATA_ADDRESS, bytes);
        return segments + 1;
    }

    /** Only inline bytes can make a WQE longer than a block, and so wrap round the ring's end. */
    private int writeInline(long at, long bytes, int length) {
        MEMORY.set(Mlx5Layout.HALF_WORD, at, length | Rdma.MLX5_INLINE_SEG());
        long start = at + Mlx5Layout.INLINE_HEADER;
        long room = ring + (blockMask + 1L) * BLOCK - start;
        if (length > room) {
            MemorySegment.copy(MEMORY, bytes, MEMORY, start, room);
            MemorySegment.copy(MEMORY, bytes + room, MEMORY, ring, length - room);
        } else {
            copy(bytes, start, length);
        }
        return (int) (Mlx5Layout.INLINE_HEADER + length + SEGMENT - 1) / SEGMENT;
    }

    /** For a short message this takes half the instructions of {@code MemorySegment.copy}. The last word may overlap. */
    private static void copy(long from, long to, int length) {
        if (length < Long.BYTES || length > BLOCK) {
            MemorySegment.copy(MEMORY, from, MEMORY, to, length);
            return;
        }
        long at = length;
        do {
            at = Math.max(at - Long.BYTES, 0);
            MEMORY.set(JAVA_LONG_UNALIGNED, bounded(to + at), MEMORY.get(JAVA_LONG_UNALIGNED, bounded(from + at)));
        } while (at != 0);
    }

    /** As in libmlx5, a short WQE that is posted alone goes into the register whole, and of others the first word. */
    private void ringDoorbell(int lastBlock, int end, boolean blueFlame) {
        long to = register + registerOffset;
        // This one exchange does the work of libmlx5's first two barriers.
        // - udma_to_device_barrier puts the WQEs before the record. On x86-64 it only restrains the compiler, as does
        //   any volatile access.
        // - mmio_wc_start, an sfence, puts the record before the write-combined register. Java has no sfence, but a
        //   locked instruction orders them too, and libmlx5 relies on that when it takes a register's lock.
        // A store and a fullFence would not do: C2 drops a full fence when only stores lie between it and the next.
        int _ = (int) INT.getAndSet(MEMORY, record, Integer.reverseBytes(end & Mlx5Layout.LOW_16_BITS));
        if (blueFlame) {
            int block = lastBlock;
            do {
                copyBlock(address(block), bounded(to));
                to += BLOCK;
            } while (++block != end);
        } else {
            MEMORY.set(JAVA_LONG_UNALIGNED, bounded(to), MEMORY.get(JAVA_LONG_UNALIGNED, address(lastBlock)));
        }
        // mmio_flush_writes, an sfence, empties the write-combining buffer, or the doorbell could wait there and be
        // overtaken by the next. HotSpot's full fence is a locked instruction, which empties it too.
        VarHandle.fullFence();
        registerOffset ^= registerHalf;
    }

    /** The register takes nothing narrower than eight bytes. HotSpot makes one store of each of these; a library copy may not. */
    private static void copyBlock(long from, long to) {
        MEMORY.set(JAVA_LONG_UNALIGNED, to, MEMORY.get(JAVA_LONG_UNALIGNED, from));
        MEMORY.set(JAVA_LONG_UNALIGNED, to + 8, MEMORY.get(JAVA_LONG_UNALIGNED, from + 8));
        MEMORY.set(JAVA_LONG_UNALIGNED, to + 16, MEMORY.get(JAVA_LONG_UNALIGNED, from + 16));
        MEMORY.set(JAVA_LONG_UNALIGNED, to + 24, MEMORY.get(JAVA_LONG_UNALIGNED, from + 24));
        MEMORY.set(JAVA_LONG_UNALIGNED, to + 32, MEMORY.get(JAVA_LONG_UNALIGNED, from + 32));
        MEMORY.set(JAVA_LONG_UNALIGNED, to + 40, MEMORY.get(JAVA_LONG_UNALIGNED, from + 40));
        MEMORY.set(JAVA_LONG_UNALIGNED, to + 48, MEMORY.get(JAVA_LONG_UNALIGNED, from + 48));
        MEMORY.set(JAVA_LONG_UNALIGNED, to + 56, MEMORY.get(JAVA_LONG_UNALIGNED, from + 56));
    }

    private long address(int block) {
        return bounded(ring + (long) (block & blockMask) * BLOCK);
    }

    private long note(int block) {
        return bounded(notesAddress + (long) (block & blockMask) * NOTE);
    }

    /** Takes a CQE's WQE counter, frees that request and the unsignalled ones before it, and returns its id. */
    long complete(int block) {
        long note = note(block);
        completed = MEMORY.get(JAVA_INT_UNALIGNED, note + NOTE_POSTED);
        return MEMORY.get(JAVA_LONG_UNALIGNED, note);
    }
}
