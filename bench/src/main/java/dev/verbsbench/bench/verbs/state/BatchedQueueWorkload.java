package dev.verbsbench.bench.verbs.state;

import dev.verbsbench.bench.fork.Values;
import org.openjdk.jmh.annotations.Param;

/** The same, with several work requests or completions in a call. */
public abstract class BatchedQueueWorkload extends QueueWorkload {
    @Param({"1", "16"})
    @Values(numbers = Values.Numbers.COUNT, full = "1,4,16,64")
    public int batch;

    @Override
    protected final int batch() {
        return batch;
    }
}
