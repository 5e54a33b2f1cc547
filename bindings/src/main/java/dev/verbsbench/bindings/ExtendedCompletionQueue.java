package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_cq_ex;
import dev.verbsbench.bindings.generated.ibv_poll_cq_attr;
import java.lang.foreign.Arena;
import java.lang.invoke.MethodHandle;
import java.util.List;

/**
 * An {@code ibv_cq_ex}, read one completion at a time between {@link #startPoll} and {@link #endPoll}. The methods
 * named critical are cheaper, but the JVM cannot reach a safepoint until they return.
 */
public final class ExtendedCompletionQueue extends CompletionQueue {
    private static final long NO_ATTRIBUTES =
            ibv_poll_cq_attr.allocate(Arena.global()).address();

    private static final MethodHandle START = DataPath.site(DataPath.START);
    private static final MethodHandle START_CRITICAL = DataPath.criticalSite(DataPath.START);
    private static final MethodHandle NEXT = DataPath.site(DataPath.READ);
    private static final MethodHandle END = DataPath.site(DataPath.END);
    private static final MethodHandle END_CRITICAL = DataPath.criticalSite(DataPath.END);
    private static final MethodHandle READ_LENGTH = DataPath.site(DataPath.READ);
    private static final MethodHandle READ_TIMESTAMP = DataPath.site(DataPath.READ);
    private static final MethodHandle READ_TIMESTAMP_CRITICAL = DataPath.criticalSite(DataPath.READ);

    private final long start;
    private final long next;
    private final long end;
    private final long readLength;
    private final long readTimestamp;
    private boolean polling;
    private boolean current;

    ExtendedCompletionQueue(Device device, long cq, boolean timestamps, List<Resource> parents) {
        super(device, cq, parents);
        checkEveryPoll();
        start = DataPath.longAt(cq + ibv_cq_ex.start_poll$offset());
        next = DataPath.longAt(cq + ibv_cq_ex.next_poll$offset());
        end = DataPath.longAt(cq + ibv_cq_ex.end_poll$offset());
        readLength = DataPath.longAt(cq + ibv_cq_ex.read_byte_len$offset());
        readTimestamp = timestamps ? DataPath.longAt(cq + ibv_cq_ex.read_completion_ts$offset()) : 0;
    }

    /** {@code ibv_start_poll}: true when there is a completion to read, and then {@link #endPoll} must follow. */
    public boolean startPoll() {
        return started(DataPath.start(START, start, requireIdle(), NO_ATTRIBUTES));
    }

    /** {@link #startPoll} as a critical call. */
    public boolean startPollCritical() {
        return started(DataPath.start(START_CRITICAL, start, requireIdle(), NO_ATTRIBUTES));
    }

    /**
     * {@code ibv_next_poll}: true when it moved to another completion; {@link #endPoll} must follow either way. The rxe
     * provider before rdma-core 55 (and 44.11) corrupts the queue when this returns false, so do not use it there.
     */
    public boolean nextPoll() {
        long cq = requireCurrent();
        current = false;
        current = found("ibv_next_poll", (int) DataPath.read(NEXT, next, cq));
        return current;
    }

    /** {@code ibv_end_poll}. */
    public void endPoll() {
        DataPath.end(END, end, finishPoll());
    }

    /** {@link #endPoll} as a critical call. */
    public void endPollCritical() {
        DataPath.end(END_CRITICAL, end, finishPoll());
    }

    /** The current completion's {@code ibv_wc_status}; see {@link CompletionStatus}. */
    public int status() {
        return DataPath.intAt(requireCurrent() + ibv_cq_ex.status$offset());
    }

    /** The value given to {@link RequestList#setId}. */
    public long id() {
        return DataPath.longAt(requireCurrent() + ibv_cq_ex.wr_id$offset());
    }

    /** {@code ibv_wc_read_byte_len}. */
    public long byteLength() {
        return Integer.toUnsignedLong((int) DataPath.read(READ_LENGTH, readLength, requireCurrent()));
    }

    /** {@code ibv_wc_read_completion_ts}, in device ticks that wrap at {@link DeviceAttributes#timestampMask}. */
    public long timestamp() {
        return DataPath.read(READ_TIMESTAMP, timestampReader(), requireCurrent());
    }

    /** {@link #timestamp} as a critical call. */
    public long timestampCritical() {
        return DataPath.read(READ_TIMESTAMP_CRITICAL, timestampReader(), requireCurrent());
    }

    private long timestampReader() {
        if (readTimestamp == 0) {
            throw new IllegalStateException("this ExtendedCompletionQueue was created without timestamps");
        }
        return readTimestamp;
    }

    private boolean started(int status) {
        boolean found = found("ibv_start_poll", status);
        polling = found;
        current = found;
        return found;
    }

    private boolean found(String call, int status) {
        if (status != 0 && status != Rdma.ENOENT()) {
            throw new VerbsException(call, status, device().name());
        }
        return status == 0;
    }

    private long requireIdle() {
        if (polling) {
            throw new IllegalStateException("a poll is under way: call endPoll first");
        }
        return nativeHandle();
    }

    private long requireCurrent() {
        if (!current) {
            requireOpen();
            throw new IllegalStateException("there is no current completion: startPoll must return true first");
        }
        return nativeHandle();
    }

    private long finishPoll() {
        if (!polling) {
            requireOpen();
            throw new IllegalStateException(
                    "no poll is under way: endPoll follows only a startPoll that returned true");
        }
        polling = false;
        current = false;
        return nativeHandle();
    }

    @Override
    long checkedPollHandle() {
        return requireIdle();
    }

    /** Two threads may each be closing a queue pair of this queue. */
    @Override
    synchronized void endOpenPoll() {
        if (polling) {
            endPoll();
        }
    }

    @Override
    void destroy(long open) {
        endOpenPoll();
        super.destroy(open);
    }
}
