package dev.verbsbench.spi;

/**
 * Your way to call the verbs. Implement it in one public class with a public constructor without arguments, and name that
 * class in your jar's {@code META-INF/services/dev.verbsbench.spi.VerbsBinding}.
 *
 * <p>Override the verbs that you have; benchmarks that need another are skipped. Each method stands for the C function of
 * its name, and must have done that function's work when it returns. A pointer is a {@code long}. What it points to belongs
 * to the benchmark, which builds the requests once: do not change them.
 *
 * <p>A JVM makes one instance. With {@code -t}, several threads call it at once, each with queues of its own.
 */
public interface VerbsBinding {
    /** Its name in tables and in {@code -p binding=}: up to 40 letters, digits and {@code _.+-}, starting with a letter or digit. */
    String name();

    /** {@code ibv_post_send} of the whole list that starts at {@code wr}. Returns 0 or an errno. */
    default int postSend(long qp, long wr, long badWr) {
        throw new UnsupportedOperationException("postSend");
    }

    /** {@code ibv_post_recv} of the whole list that starts at {@code wr}. Returns 0 or an errno. */
    default int postRecv(long qp, long wr, long badWr) {
        throw new UnsupportedOperationException("postRecv");
    }

    /** {@code ibv_poll_cq} into the {@code ibv_wc} array at {@code wc}. Returns how many it filled, or a negative number. */
    default int pollCq(long cq, int entries, long wc) {
        throw new UnsupportedOperationException("pollCq");
    }

    /** {@code ibv_start_poll} on an {@code ibv_cq_ex}. Returns 0, {@code ENOENT} for an empty queue, or another errno. */
    default int startPoll(long cq, long attributes) {
        throw new UnsupportedOperationException("startPoll");
    }

    /** {@code ibv_wc_read_completion_ts}. */
    default long readCompletionTs(long cq) {
        throw new UnsupportedOperationException("readCompletionTs");
    }

    /** {@code ibv_end_poll}. */
    default void endPoll(long cq) {
        throw new UnsupportedOperationException("endPoll");
    }

    /**
     * {@code ibv_reg_mr}. Returns the {@code ibv_mr}, or errno negated.
     *
     * @param function the device's {@code ibv_reg_mr_iova2}, to call with {@code address} as the iova. The system's
     *     libibverbs cannot register memory on the built-in device
     */
    default long regMr(long function, long pd, long address, long length, int access) {
        throw new UnsupportedOperationException("regMr");
    }

    /**
     * {@code ibv_dereg_mr}. Returns 0 or an errno.
     *
     * @param function the device's {@code ibv_dereg_mr}
     */
    default int deregMr(long function, long mr) {
        throw new UnsupportedOperationException("deregMr");
    }

    /** Calls a native function that takes this argument and does nothing, in the way that the verbs are called. */
    default void emptyCall(long unused) {
        throw new UnsupportedOperationException("emptyCall");
    }
}
