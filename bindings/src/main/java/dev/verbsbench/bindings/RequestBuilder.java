package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_qp_ex;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Set;

/**
 * The {@code ibv_wr_*} calls of one queue pair, for one thread at a time. A batch runs from {@link #start} to
 * {@link #complete} or {@link #abort}. Each request in it is {@link #next}, an operation, then {@link #setBuffer} or
 * {@link #setInline}, and on UD {@link #setDestination} too.
 *
 * <p>Providers trust that order, so a call out of order throws {@link IllegalStateException} and changes nothing. The
 * device's own refusals, such as a full queue, come from {@link #complete}.
 */
public final class RequestBuilder {
    private static final ValueLayout INT = ValueLayout.JAVA_INT;
    private static final ValueLayout LONG = ValueLayout.JAVA_LONG;

    private static final MethodHandle START = DataPath.site(DataPath.END);
    private static final MethodHandle COMPLETE = DataPath.site(DataPath.READ);
    private static final MethodHandle ABORT = DataPath.site(DataPath.END);
    private static final MethodHandle SEND = DataPath.site(DataPath.END);
    private static final MethodHandle WRITE = site(LONG, INT, LONG);
    private static final MethodHandle READ = site(LONG, INT, LONG);
    private static final MethodHandle FETCH_ADD = site(LONG, INT, LONG, LONG);
    private static final MethodHandle COMPARE_SWAP = site(LONG, INT, LONG, LONG, LONG);
    private static final MethodHandle SET_DESTINATION = site(LONG, LONG, INT, INT);
    private static final MethodHandle SET_BUFFER = site(LONG, INT, LONG, INT);
    private static final MethodHandle SET_INLINE = site(LONG, LONG, LONG);

    // The state is IDLE, or the set of calls that the current request still awaits.
    private static final int BETWEEN_REQUESTS = 0;
    private static final int BUFFER = 1;
    private static final int OR_INLINE = 2;
    private static final int DESTINATION = 4;
    private static final int IDLE = 8;

    private final QueuePair pair;
    private final long qp;
    private final int afterSend;
    private final long start;
    private final long complete;
    private final long abort;
    private final long send;
    private final long write;
    private final long read;
    private final long fetchAdd;
    private final long compareSwap;
    private final long setDestination;
    private final long setBuffer;
    private final long setInline;
    private int state = IDLE;
    private boolean inline;

    RequestBuilder(QueuePair pair, long qp, Set<Operation> operations) {
        this.pair = pair;
        this.qp = qp;
        afterSend = BUFFER | OR_INLINE | (pair.transport() == Transport.UD ? DESTINATION : 0);
        start = slot(ibv_qp_ex.wr_start$offset());
        complete = slot(ibv_qp_ex.wr_complete$offset());
        abort = slot(ibv_qp_ex.wr_abort$offset());
        // Some providers fill every slot, but the send queue has room only for the operations that were asked for.
        send = operations.contains(Operation.SEND) ? slot(ibv_qp_ex.wr_send$offset()) : 0;
        write = operations.contains(Operation.WRITE) ? slot(ibv_qp_ex.wr_rdma_write$offset()) : 0;
        read = operations.contains(Operation.READ) ? slot(ibv_qp_ex.wr_rdma_read$offset()) : 0;
        fetchAdd = operations.contains(Operation.FETCH_ADD) ? slot(ibv_qp_ex.wr_atomic_fetch_add$offset()) : 0;
        compareSwap = operations.contains(Operation.COMPARE_SWAP) ? slot(ibv_qp_ex.wr_atomic_cmp_swp$offset()) : 0;
        setDestination = slot(ibv_qp_ex.wr_set_ud_addr$offset());
        setBuffer = slot(ibv_qp_ex.wr_set_sge$offset());
        setInline = slot(ibv_qp_ex.wr_set_inline_data$offset());
    }

    private static MethodHandle site(ValueLayout... arguments) {
        return DataPath.site(FunctionDescriptor.ofVoid(arguments));
    }

    private long slot(long offset) {
        return DataPath.longAt(qp + offset);
    }

    /** The pointer to the {@code ibv_qp_ex}, valid until the queue pair is closed. */
    public long nativeHandle() {
        pair.requireOpen();
        return qp;
    }

    /** {@code ibv_wr_start}. The send queue is locked until {@link #complete} or {@link #abort}. */
    public void start() {
        if (state != IDLE) {
            throw outOfOrder("start");
        }
        DataPath.end(START, supported(start, "ibv_wr_start"), nativeHandle());
        state = BETWEEN_REQUESTS;
        pair.setBuilding(true);
    }

    /** Sets {@code wr_id} and {@code wr_flags} for the operations that follow. */
    public void next(long id, boolean signalled) {
        next(id, signalled, false);
    }

    /** The same, saying whether their bytes come by {@link #setInline}. Soft-RoCE must know that before the operation. */
    public void next(long id, boolean signalled, boolean inlined) {
        requireBetweenRequests("next");
        inline = inlined;
        DataPath.setLong(qp + ibv_qp_ex.wr_id$offset(), id);
        DataPath.setInt(
                qp + ibv_qp_ex.wr_flags$offset(),
                (signalled ? Rdma.IBV_SEND_SIGNALED() : 0) | (inlined ? Rdma.IBV_SEND_INLINE() : 0));
    }

    /** {@code ibv_wr_send}. */
    public void send() {
        DataPath.end(SEND, operation(send, "send"), qp);
        state = afterSend;
    }

    /** {@code ibv_wr_rdma_write}. */
    public void write(long remoteAddress, int remoteKey) {
        try {
            WRITE.invokeExact(operation(write, "write"), qp, remoteKey, remoteAddress);
        } catch (Throwable t) {
            throw DataPath.unchecked(t);
        }
        state = BUFFER | OR_INLINE;
    }

    /** {@code ibv_wr_rdma_read}. */
    public void read(long remoteAddress, int remoteKey) {
        try {
            READ.invokeExact(operation(read, "read"), qp, remoteKey, remoteAddress);
        } catch (Throwable t) {
            throw DataPath.unchecked(t);
        }
        state = BUFFER;
    }

    /** {@code ibv_wr_atomic_fetch_add}; the buffer takes the 8 bytes that were there before. */
    public void fetchAdd(long remoteAddress, int remoteKey, long add) {
        try {
            FETCH_ADD.invokeExact(operation(fetchAdd, "fetchAdd"), qp, remoteKey, remoteAddress, add);
        } catch (Throwable t) {
            throw DataPath.unchecked(t);
        }
        state = BUFFER;
    }

    /** {@code ibv_wr_atomic_cmp_swp}; the buffer takes the 8 bytes that were there before. */
    public void compareSwap(long remoteAddress, int remoteKey, long compare, long swap) {
        try {
            COMPARE_SWAP.invokeExact(
                    operation(compareSwap, "compareSwap"), qp, remoteKey, remoteAddress, compare, swap);
        } catch (Throwable t) {
            throw DataPath.unchecked(t);
        }
        state = BUFFER;
    }

    /** {@code ibv_wr_set_ud_addr}, with {@link QueuePair#Q_KEY}. */
    public void setDestination(AddressHandle handle, int queuePair) {
        requireAwaited(DESTINATION, "setDestination");
        long ah = handle.handleFor(pair.domain(), queuePair);
        try {
            SET_DESTINATION.invokeExact(
                    supported(setDestination, "ibv_wr_set_ud_addr"), qp, ah, queuePair, QueuePair.Q_KEY);
        } catch (Throwable t) {
            throw DataPath.unchecked(t);
        }
        state &= ~DESTINATION;
    }

    /** {@code ibv_wr_set_sge}: {@code size} bytes from {@code offset} in the region. */
    public void setBuffer(MemoryRegion region, long offset, long size) {
        requireAwaited(BUFFER, "setBuffer");
        requireInlineMatches(false);
        int key = region.localKey();
        long at = region.locate(offset, size);
        try {
            SET_BUFFER.invokeExact(supported(setBuffer, "ibv_wr_set_sge"), qp, key, at, (int) size);
        } catch (Throwable t) {
            throw DataPath.unchecked(t);
        }
        state &= DESTINATION;
    }

    /** {@code ibv_wr_set_inline_data}, for a send or write that fits {@link QueuePair.Capacity#inlineBytes}. */
    public void setInline(MemoryRegion region, long offset, long size) {
        requireAwaited(OR_INLINE, "setInline");
        requireInlineMatches(true);
        region.requireHostMemory();
        long at = region.locate(offset, size);
        try {
            SET_INLINE.invokeExact(supported(setInline, "ibv_wr_set_inline_data"), qp, at, size);
        } catch (Throwable t) {
            throw DataPath.unchecked(t);
        }
        state &= DESTINATION;
    }

    private void requireInlineMatches(boolean inlined) {
        if (inline != inlined) {
            throw new IllegalStateException("next said that this request is "
                    + (inline ? "inline: use setInline" : "not inline: use setBuffer"));
        }
    }

    /** {@code ibv_wr_complete}: posts the batch. On failure the batch has ended and none of it was posted. */
    public void complete() {
        requireBetweenRequests("complete");
        int status = (int) DataPath.read(COMPLETE, supported(complete, "ibv_wr_complete"), qp);
        ended();
        if (status != 0) {
            throw new VerbsException("ibv_wr_complete", status, pair.describeQueue());
        }
    }

    /** {@code ibv_wr_abort}: drops the batch. */
    public void abort() {
        if (state == IDLE) {
            throw outOfOrder("abort");
        }
        DataPath.end(ABORT, supported(abort, "ibv_wr_abort"), qp);
        ended();
    }

    private void ended() {
        state = IDLE;
        pair.setBuilding(false);
    }

    private long operation(long function, String name) {
        requireBetweenRequests(name);
        if (function == 0) {
            throw new IllegalStateException(
                    "cannot " + name + ": this QueuePair was not created with that operation in its builderOperations");
        }
        return function;
    }

    private long supported(long function, String call) {
        if (function == 0) {
            throw new VerbsException(call, Rdma.EOPNOTSUPP(), pair.describeQueue());
        }
        return function;
    }

    private void requireBetweenRequests(String call) {
        if (state != BETWEEN_REQUESTS) {
            throw outOfOrder(call);
        }
    }

    private void requireAwaited(int part, String call) {
        if ((state & part) == 0) {
            throw outOfOrder(call);
        }
    }

    private IllegalStateException outOfOrder(String call) {
        pair.requireOpen();
        String expected = switch (state) {
            case IDLE -> "no batch is under way, so call start";
            case BETWEEN_REQUESTS -> "the batch awaits an operation, complete or abort";
            case DESTINATION -> "the request awaits setDestination";
            case BUFFER -> "the request awaits setBuffer";
            default -> "the request awaits setBuffer or setInline";
        };
        return new IllegalStateException("cannot call " + call + " now: " + expected);
    }
}
