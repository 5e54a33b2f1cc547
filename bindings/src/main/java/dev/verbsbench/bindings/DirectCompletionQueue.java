package dev.verbsbench.bindings;

import static dev.verbsbench.bindings.DataPath.MEMORY;
import static dev.verbsbench.bindings.DataPath.bounded;
import static dev.verbsbench.bindings.Mlx5Layout.LOW_24_BITS;
import static dev.verbsbench.bindings.Mlx5Layout.WORD;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_wc;
import dev.verbsbench.bindings.generated.mlx5dv_cq;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A completion queue of an mlx5 device that is polled by reading its ring, with no native call and no allocation. Queue
 * pairs that are created on it post through {@link QueuePair#direct}.
 *
 * <p>It takes no lock: one thread at a time may use it and its queue pairs.
 */
public final class DirectCompletionQueue extends CompletionQueue {
    private static final long COMPLETION_SIZE = ibv_wc.sizeof();

    /** Set in a CQE that is compressed, or holds its message. Neither is ever asked for. */
    private static final int OTHER_FORMATS = Rdma.MLX5_INLINE_SCATTER_32() | Rdma.MLX5_INLINE_SCATTER_64();

    /** The bits of a CQE's last word that give its queue pair, its kind, its format and its owner. */
    private static final long SUMMARY = (long) LOW_24_BITS << Mlx5Layout.QUEUE_PAIR_SHIFT
            | (0xf0L | OTHER_FORMATS | Rdma.MLX5_CQE_OWNER_MASK()) << Mlx5Layout.OWNER_SHIFT;

    private static final long SENT = (long) Rdma.MLX5_CQE_REQ() << 4 << Mlx5Layout.OWNER_SHIFT;
    private static final long RECEIVED = (long) Rdma.MLX5_CQE_RESP_SEND() << 4 << Mlx5Layout.OWNER_SHIFT;

    /** No CQE's summary has this bit. */
    private static final long NO_PAIR = Long.lowestOneBit(~SUMMARY);

    /** Stands in the CQEs of a closed queue pair, in place of its number. No RC queue pair has it. */
    private static final int CLOSED_PAIR = 0;

    private static final Map<Integer, Integer> STATUS_BY_SYNDROME = Map.ofEntries(
            Map.entry(Rdma.MLX5_CQE_SYNDROME_LOCAL_LENGTH_ERR(), Rdma.IBV_WC_LOC_LEN_ERR()),
            Map.entry(Rdma.MLX5_CQE_SYNDROME_LOCAL_QP_OP_ERR(), Rdma.IBV_WC_LOC_QP_OP_ERR()),
            Map.entry(Rdma.MLX5_CQE_SYNDROME_LOCAL_PROT_ERR(), Rdma.IBV_WC_LOC_PROT_ERR()),
            Map.entry(Rdma.MLX5_CQE_SYNDROME_WR_FLUSH_ERR(), Rdma.IBV_WC_WR_FLUSH_ERR()),
            Map.entry(Rdma.MLX5_CQE_SYNDROME_MW_BIND_ERR(), Rdma.IBV_WC_MW_BIND_ERR()),
            Map.entry(Rdma.MLX5_CQE_SYNDROME_BAD_RESP_ERR(), Rdma.IBV_WC_BAD_RESP_ERR()),
            Map.entry(Rdma.MLX5_CQE_SYNDROME_LOCAL_ACCESS_ERR(), Rdma.IBV_WC_LOC_ACCESS_ERR()),
            Map.entry(Rdma.MLX5_CQE_SYNDROME_REMOTE_INVAL_REQ_ERR(), Rdma.IBV_WC_REM_INV_REQ_ERR()),
            Map.entry(Rdma.MLX5_CQE_SYNDROME_REMOTE_ACCESS_ERR(), Rdma.IBV_WC_REM_ACCESS_ERR()),
            Map.entry(Rdma.MLX5_CQE_SYNDROME_REMOTE_OP_ERR(), Rdma.IBV_WC_REM_OP_ERR()),
            Map.entry(Rdma.MLX5_CQE_SYNDROME_TRANSPORT_RETRY_EXC_ERR(), Rdma.IBV_WC_RETRY_EXC_ERR()),
            Map.entry(Rdma.MLX5_CQE_SYNDROME_RNR_RETRY_EXC_ERR(), Rdma.IBV_WC_RNR_RETRY_EXC_ERR()),
            Map.entry(Rdma.MLX5_CQE_SYNDROME_REMOTE_ABORTED_ERR(), Rdma.IBV_WC_REM_ABORT_ERR()));

    final Mlx5Driver driver;

    private final long ring;
    private final long record;
    private final int entries;
    private final int lapShift;
    private final long @Nullable [] timestamps;
    private final List<DirectQueuePair> pairs = new ArrayList<>();

    /** By the low bits of their numbers; the table is as long as it takes for those to differ. */
    private @Nullable DirectQueuePair[] pairsByNumber = new DirectQueuePair[1];

    /** The queue pair of the latest CQE, and its number as it stands in one. Its next success needs no search. */
    private @Nullable DirectQueuePair usualPair;

    private long usualNumber = NO_PAIR;

    private int consumed;
    private int latestCount;

    private DirectCompletionQueue(Device device, Mlx5Driver driver, long cq, MemorySegment layout, boolean stamped) {
        super(device, cq, List.of(device));
        this.driver = driver;
        ring = mlx5dv_cq.buf(layout).address();
        record = mlx5dv_cq.dbrec(layout).address();
        entries = mlx5dv_cq.cqe_cnt(layout);
        lapShift = Integer.numberOfTrailingZeros(entries);
        timestamps = stamped ? new long[entries] : null;
        checkEveryPoll();
    }

    static DirectCompletionQueue create(Device device, int entries, boolean timestamps) {
        Mlx5Driver driver = new Mlx5Driver(device);
        long cq = device.createCqEx(entries, timestamps, null, 0);
        try {
            MemorySegment layout = driver.describeCompletionQueue(cq);
            if (mlx5dv_cq.cqe_size(layout) != Mlx5Layout.CQE_SIZE) {
                throw Mlx5Driver.unknownLayout("CQEs of " + mlx5dv_cq.cqe_size(layout) + " bytes", "MLX5_CQE_SIZE");
            }
            return new DirectCompletionQueue(device, driver, cq, layout, timestamps);
        } catch (VerbsException e) {
            device.verbs().check("ibv_destroy_cq", device.name(), cq);
            throw e;
        }
    }

    /**
     * Fills {@code into} from its start and returns how many entries it filled, as {@link #poll} does on other queues. Each
     * has what {@link Completions} can read; {@link Completions#requireSuccess(int, CompletionQueue)} throws for a failed one.
     */
    public int pollDirect(Completions into) {
        requireOpen();
        int next = consumed;
        int found = 0;
        try {
            do {
                long cqe = address(next);
                long last = MEMORY.get(WORD, cqe + Mlx5Layout.CQE_LAST_WORD);
                // libmlx5's udma_from_device_barrier: the rest of a CQE is read only after its owner bit. The
                // driver has an lfence there. x86-64 keeps loads from ordinary memory in order without one, so
                // the kernel's mlx5 driver, like this, only restrains the compiler. That also makes each poll
                // read the word again.
                VarHandle.acquireFence();
                long completion = bounded(into.nativeHandle() + found * COMPLETION_SIZE);
                long kind = (last & SUMMARY) ^ usualNumber ^ ownerBit(next);
                if (kind == SENT || kind == RECEIVED) {
                    long id = kind == SENT
                            ? usual().sends.complete(counterIn(last))
                            : usual().receives.complete();
                    succeed(completion, cqe, last, id, kind == SENT ? sendOpcode(last) : Rdma.IBV_WC_RECV());
                } else if (!isOurs(last, next)) {
                    break;
                } else if (!readAny(cqe, last, completion)) {
                    if (numberIn(last) == CLOSED_PAIR) {
                        next++;
                        continue;
                    }
                    // The completions before it are delivered first.
                    if (found > 0) {
                        break;
                    }
                    throw unknown(last);
                }
                keepTimestamp(cqe, found++);
                next++;
            } while (found < into.capacity());
        } finally {
            Reference.reachabilityFence(into);
        }
        consumed = next;
        if (timestamps != null) {
            latestCount = found;
        }
        // The NIC may overwrite the CQEs once it has seen the record, so they are read first. x86-64 keeps a store
        // after earlier loads, and libmlx5 has no barrier here; this one restrains the compiler.
        VarHandle.releaseFence();
        MEMORY.set(Mlx5Layout.HALF_WORD, bounded(record), next & LOW_24_BITS);
        return found;
    }

    /** The NIC flips it on each lap. */
    private long ownerBit(int index) {
        return (long) (index >>> lapShift & Rdma.MLX5_CQE_OWNER_MASK()) << Mlx5Layout.OWNER_SHIFT;
    }

    /** The first lap finds CQEs that are marked invalid. */
    private boolean isOurs(long last, int index) {
        return ((last ^ ownerBit(index)) >>> Mlx5Layout.OWNER_SHIFT & Rdma.MLX5_CQE_OWNER_MASK()) == 0
                && opcodeIn(last) != Rdma.MLX5_CQE_INVALID();
    }

    private DirectQueuePair usual() {
        return Objects.requireNonNull(usualPair);
    }

    /** Fills an {@code ibv_wc} and frees the request's slot, unless the CQE's queue pair, kind or format is unknown. */
    private boolean readAny(long cqe, long last, long completion) {
        DirectQueuePair pair = pairOf(last);
        if (pair == null || (last >>> Mlx5Layout.OWNER_SHIFT & OTHER_FORMATS) != 0) {
            return false;
        }
        usualPair = pair;
        usualNumber = (long) pair.number << Mlx5Layout.QUEUE_PAIR_SHIFT;
        int kind = opcodeIn(last);
        if (kind == Rdma.MLX5_CQE_REQ()) {
            succeed(completion, cqe, last, pair.sends.complete(counterIn(last)), sendOpcode(last));
        } else if (kind == Rdma.MLX5_CQE_RESP_SEND()
                || kind == Rdma.MLX5_CQE_RESP_SEND_IMM()
                || kind == Rdma.MLX5_CQE_RESP_SEND_INV()) {
            succeed(completion, cqe, last, pair.receives.complete(), Rdma.IBV_WC_RECV());
        } else if (kind == Rdma.MLX5_CQE_RESP_WR_IMM()) {
            succeed(completion, cqe, last, pair.receives.complete(), Rdma.IBV_WC_RECV_RDMA_WITH_IMM());
        } else if (kind == Rdma.MLX5_CQE_REQ_ERR()) {
            fail(completion, cqe, last, pair.sends.complete(counterIn(last)));
        } else if (kind == Rdma.MLX5_CQE_RESP_ERR()) {
            fail(completion, cqe, last, pair.receives.complete());
        } else {
            return false;
        }
        return true;
    }

    private static int sendOpcode(long last) {
        int ofWqe = (int) (last >>> Mlx5Layout.QUEUE_PAIR_SHIFT) >>> 24;
        if (ofWqe == Rdma.MLX5_OPCODE_SEND()) {
            return Rdma.IBV_WC_SEND();
        }
        return ofWqe == Rdma.MLX5_OPCODE_RDMA_WRITE() ? Rdma.IBV_WC_RDMA_WRITE() : Rdma.IBV_WC_RDMA_READ();
    }

    private static void succeed(long completion, long cqe, long last, long id, int opcode) {
        fill(completion, last, id, CompletionStatus.SUCCESS);
        MEMORY.set(JAVA_INT_UNALIGNED, completion + ibv_wc.opcode$offset(), opcode);
        MEMORY.set(
                JAVA_INT_UNALIGNED,
                completion + ibv_wc.byte_len$offset(),
                MEMORY.get(Mlx5Layout.HALF_WORD, cqe + Mlx5Layout.CQE_LENGTH));
    }

    private static void fail(long completion, long cqe, long last, long id) {
        int syndrome = byteAt(cqe + Mlx5Layout.CQE_SYNDROME);
        fill(completion, last, id, STATUS_BY_SYNDROME.getOrDefault(syndrome, Rdma.IBV_WC_GENERAL_ERR()));
        MEMORY.set(
                JAVA_INT_UNALIGNED,
                completion + ibv_wc.vendor_err$offset(),
                byteAt(cqe + Mlx5Layout.CQE_VENDOR_SYNDROME));
    }

    private static void fill(long completion, long last, long id, int status) {
        MEMORY.set(JAVA_LONG_UNALIGNED, completion + ibv_wc.wr_id$offset(), id);
        MEMORY.set(JAVA_INT_UNALIGNED, completion + ibv_wc.status$offset(), status);
        MEMORY.set(JAVA_INT_UNALIGNED, completion + ibv_wc.qp_num$offset(), numberIn(last));
    }

    private void keepTimestamp(long cqe, int index) {
        long[] kept = timestamps;
        if (kept != null) {
            kept[index] = MEMORY.get(WORD, cqe + Mlx5Layout.CQE_TIMESTAMP);
        }
    }

    /** Whether it was created with timestamps. */
    public boolean hasTimestamps() {
        return timestamps != null;
    }

    /** When a successful entry of the latest poll completed, in ticks that wrap at {@link DeviceAttributes#timestampMask}. */
    public long timestamp(int index) {
        requireOpen();
        if (timestamps == null) {
            throw new IllegalStateException("this DirectCompletionQueue was created without timestamps");
        }
        return timestamps[Objects.checkIndex(index, latestCount)];
    }

    private VerbsException unknown(long last) {
        return new VerbsException(
                "a direct poll",
                device().name() + " wrote a CQE that the direct data path does not know, ending in 0x"
                        + Long.toHexString(last) + "; use a CompletionQueue that is not direct");
    }

    @Override
    long checkedPollHandle() {
        requireOpen();
        throw new IllegalStateException(
                "libibverbs cannot poll a DirectCompletionQueue, whose ring it no longer follows: call pollDirect");
    }

    private @Nullable DirectQueuePair pairOf(long last) {
        int number = numberIn(last);
        DirectQueuePair pair = pairsByNumber[number & (pairsByNumber.length - 1)];
        return pair != null && pair.number == number ? pair : null;
    }

    void add(DirectQueuePair pair) {
        if (!pairs.contains(pair)) {
            pairs.add(pair);
            indexPairs();
        }
    }

    /** Marks the CQEs that the queue pair has left, since a later one may get its number. */
    void remove(DirectQueuePair pair) {
        pairs.remove(pair);
        usualPair = null;
        usualNumber = NO_PAIR;
        indexPairs();
        for (int index = consumed; index != consumed + entries; index++) {
            long at = address(index) + Mlx5Layout.CQE_LAST_WORD;
            long last = MEMORY.get(WORD, at);
            if (!isOurs(last, index)) {
                break;
            }
            if (numberIn(last) == pair.number) {
                MEMORY.set(WORD, at, last & ~((long) LOW_24_BITS << Mlx5Layout.QUEUE_PAIR_SHIFT));
            }
        }
    }

    private void indexPairs() {
        int length = 1;
        while (distinctSlots(length) < pairs.size()) {
            length *= 2;
        }
        pairsByNumber = new DirectQueuePair[length];
        pairs.forEach(pair -> pairsByNumber[pair.number & (pairsByNumber.length - 1)] = pair);
    }

    private long distinctSlots(int length) {
        return pairs.stream()
                .mapToInt(pair -> pair.number & (length - 1))
                .distinct()
                .count();
    }

    private long address(int index) {
        return bounded(ring + (long) (index & (entries - 1)) * Mlx5Layout.CQE_SIZE);
    }

    private static int opcodeIn(long last) {
        return (int) (last >>> Mlx5Layout.OWNER_SHIFT) >> 4 & 0xf;
    }

    private static int numberIn(long last) {
        return (int) (last >>> Mlx5Layout.QUEUE_PAIR_SHIFT) & LOW_24_BITS;
    }

    private static int counterIn(long last) {
        return (int) (last >>> Mlx5Layout.COUNTER_SHIFT) & Mlx5Layout.LOW_16_BITS;
    }

    private static int byteAt(long address) {
        return Byte.toUnsignedInt(MEMORY.get(JAVA_BYTE, address));
    }
}
