package dev.verbsbench.bench.binding.loops;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.verbsbench.bench.binding.LoopFailures;
import dev.verbsbench.bench.binding.QueueLoops;
import dev.verbsbench.bench.binding.Queues;
import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.CompletionStatus;
import dev.verbsbench.fixtures.PollDeadline;
import org.openjdk.jmh.annotations.CompilerControl;

/**
 * The data-path loops of every Java binding; queues.c has the same loops in C. Each copy has one subclass, so the steps inline.
 *
 * <p>The loops themselves never inline into a caller. JMH's timing and the paired phase so run the same machine code,
 * and the C twin, which is no subclass, cannot reach its profile.
 */
public abstract class JavaQueueLoops implements QueueLoops {
    private final PollDeadline pollDeadline;
    private final int batch;
    private final CompletionQueue failureSource;

    protected JavaQueueLoops(Queues queues) {
        pollDeadline = queues.endpoint().pollDeadline();
        batch = queues.completions().capacity();
        failureSource = queues.endpoint().sendQueue();
    }

    protected abstract void postSends();

    protected abstract void postReceives();

    protected abstract int poll();

    protected abstract int status(int index);

    protected abstract boolean startPoll();

    protected abstract int currentStatus();

    protected abstract long timestamp();

    protected abstract void endPoll();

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
                throw LoopFailures.notEmpty();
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
            throw failureSource.failure(status);
        }
    }
}
