package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.verbs.traffic.LatencyWorkload;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/**
 * The time from an atomic operation until its completion has been polled, like {@code ib_atomic_lat}.
 *
 * <p>Each thread has a word of its own, so nothing contends, and every compare-and-swap succeeds.
 */
public class AtomicLatency extends LatencyBenchmark {
    /** Eight bytes of the peer's. */
    @State(Scope.Thread)
    public static class Word extends LatencyWorkload {
        @Param("poll")
        public String wait;
    }

    @Benchmark
    public void fetchAddRoundTrip(Word word) {
        word.invoke();
    }

    @Benchmark
    public void compareSwapRoundTrip(Word word) {
        word.invoke();
    }
}
