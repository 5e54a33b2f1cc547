package dev.verbsbench.bench.jar;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.LoopKind;
import dev.verbsbench.bench.binding.QueueLoops;
import dev.verbsbench.bench.binding.Queues;
import dev.verbsbench.bench.binding.loops.JavaQueueLoops;
import dev.verbsbench.bindings.ExtendedCompletionQueue;
import java.util.Set;

/** A binding that the jar knows nothing of. {@link PlainJmhIT} adds its service entry. */
public final class ExtraBinding implements Binding {
    @Override
    public String name() {
        return "extra";
    }

    @Override
    public Set<LoopKind> loopKinds() {
        return Set.of(LoopKind.QUEUES);
    }

    @Override
    public QueueLoops queueLoops(Queues queues) {
        return new JavaQueueLoops(queues) {
            @Override
            protected void postSends() {
                queues.endpoint().queuePair().post(queues.sends());
            }

            @Override
            protected void postReceives() {
                queues.endpoint().queuePair().post(queues.receives());
            }

            @Override
            protected int poll() {
                return queues.endpoint().sendQueue().poll(queues.completions());
            }

            @Override
            protected int status(int index) {
                return queues.completions().status(index);
            }

            @Override
            protected boolean startPoll() {
                return extended().startPoll();
            }

            @Override
            protected int currentStatus() {
                return extended().status();
            }

            @Override
            protected long timestamp() {
                return extended().timestamp();
            }

            @Override
            protected void endPoll() {
                extended().endPoll();
            }

            private ExtendedCompletionQueue extended() {
                return (ExtendedCompletionQueue) queues.endpoint().receiveQueue();
            }
        };
    }
}
