package dev.verbsbench.bench.binding;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.CompletionStatus;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.fixtures.internal.FixtureException;
import dev.verbsbench.fixtures.internal.link.PollDeadline;
import org.openjdk.jmh.annotations.CompilerControl;

/**
 * The data-path loops of every Java binding; loops.c is their mirror. A fork loads one subclass, so the steps inline.
 *
 * <p>The loops themselves never inline into a caller. JMH's timing and the paired phase so run the same machine code,
 * and the C twin, which is no subclass, cannot reach its profile.
 */
public abstract class JavaQueueLoops implements QueueLoops {
    private final PollDeadline pollDeadline;
    private final int batch;
    private final CompletionQueue explainer;

    JavaQueueLoops(Queues queues) {
        pollDeadline = queues.endpoint().pollDeadline();
        batch = queues.completions().capacity();
        explainer = queues.endpoint().sendQueue();
    }

    abstract void postSends();

    abstract void postReceives();

    abstract int poll();

    abstract int status(int index);

    abstract boolean startPoll();

    abstract int currentStatus();

    abstract long timestamp();

    abstract void endPoll();

    @Override
    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    public final void postSend(int calls) {
        for (int i = 0; i < calls; i++) {
            postSends();
        }
    }

    @Override
    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    public final void postRecv(int calls) {
        for (int i = 0; i < calls; i++) {
            postReceives();
        }
    }

    @Override
    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    public final void pollEmpty(int calls) {
        for (int i = 0; i < calls; i++) {
            if (poll() != 0) {
                throw notEmpty();
            }
        }
    }

    @Override
    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    public final long pollReady(int completions) {
        pollDeadline.reset();
        for (int left = completions; left > 0; ) {
            left -= checked(poll());
        }
        return pollDeadline.idlePolls();
    }

    @Override
    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    public final void postPoll(int calls) {
        pollDeadline.reset();
        for (int i = 0; i < calls; i++) {
            postSends();
            int left = batch;
            do {
                left -= checked(poll());
            } while (left > 0);
        }
    }

    @Override
    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    public final long pollExtended(int completions, long stamps) {
        pollDeadline.reset();
        for (int i = 0; i < completions; i++) {
            while (!startPoll()) {
                pollDeadline.spin();
            }
            int status = currentStatus();
            if (stamps != 0 && status == CompletionStatus.SUCCESS) {
                Twins.MEMORY.set(JAVA_LONG_UNALIGNED, stamps + (long) i * Long.BYTES, timestamp());
            }
            endPoll();
            requireSuccess(status);
        }
        return pollDeadline.idlePolls();
    }

    private int checked(int found) {
        if (found == 0) {
            pollDeadline.spin();
            return 0;
        }
        // The first stands apart because entering a compiled loop takes some thirty instructions.
        requireSuccess(status(0));
        for (int i = 1; i < found; i++) {
            requireSuccess(status(i));
        }
        return found;
    }

    private void requireSuccess(int status) {
        if (status != CompletionStatus.SUCCESS) {
            throw explainer.failure(status);
        }
    }

    static FixtureException notEmpty() {
        return new FixtureException("a queue that must be empty gave a completion");
    }

    /** For the bindings that see a verb's own return value. */
    public static void posted(String call, int status) {
        if (status != 0) {
            throw new VerbsException(call, status, "in the timed loop");
        }
    }

    public static int polled(int count) {
        if (count < 0) {
            throw new FixtureException("ibv_poll_cq returned " + count + "; the queue may have overrun");
        }
        return count;
    }

    static boolean started(int status) {
        if (status != 0 && status != Rdma.ENOENT()) {
            throw new VerbsException("ibv_start_poll", status, "in the timed loop");
        }
        return status == 0;
    }
}
