package dev.verbsbench.bench.binding.loops;

import dev.verbsbench.bench.binding.Queues;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.ExtendedCompletionQueue;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.SendList;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the two FFM bindings share: they call the public API of the bindings module and nothing else. */
abstract class ApiQueueLoops extends JavaQueueLoops {
    final QueuePair queuePair;
    final SendList sends;
    final ReceiveList receives;
    final CompletionQueue sendQueue;
    final Completions completions;
    private final @Nullable ExtendedCompletionQueue extended;

    ApiQueueLoops(Queues queues) {
        super(queues);
        queuePair = queues.endpoint().queuePair();
        sends = queues.sends();
        receives = queues.receives();
        sendQueue = queues.endpoint().sendQueue();
        completions = queues.completions();
        extended = queues.endpoint().receiveQueue() instanceof ExtendedCompletionQueue queue ? queue : null;
    }

    final ExtendedCompletionQueue extended() {
        return Objects.requireNonNull(extended);
    }

    @Override
    protected final int status(int index) {
        return completions.status(index);
    }

    @Override
    protected final int currentStatus() {
        return extended().status();
    }
}
