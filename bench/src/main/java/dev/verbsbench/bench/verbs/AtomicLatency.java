package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.fork.Requires;
import dev.verbsbench.bench.fork.Suites;
import dev.verbsbench.bench.fork.Values;
import dev.verbsbench.bench.peer.traffic.Traffic;
import dev.verbsbench.bench.peer.traffic.TrafficLoops;
import dev.verbsbench.bench.verbs.state.LatencyWorkload;
import dev.verbsbench.bench.verbs.state.Requests;
import dev.verbsbench.bindings.Operation;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/**
 * The time from an atomic operation until its completion has been polled, like {@code ib_atomic_lat}. The peer makes no
 * call.
 *
 * <p>Each thread has a word of its own, so nothing contends, and every compare-and-swap succeeds.
 */
public class AtomicLatency extends LatencyBenchmark {
    /** Eight bytes of the peer's. */
    public abstract static class Word extends LatencyWorkload {
        @Param("poll")
        @Values(oneOf = "poll,event")
        public String wait;

        @Override
        protected boolean sleeps() {
            return wait.equals("event");
        }

        @Override
        protected Runnable timed(TrafficLoops loops, int trips, long stamps) {
            return () -> loops.ping(trips, stamps);
        }
    }

    /** A word that counts the requests. */
    public static class Added extends Word {
        @Override
        protected Requests requests() {
            return Requests.of(Operation.FETCH_ADD, Traffic.Flow.ROUND_TRIPS, Traffic.ATOMIC_SIZE);
        }
    }

    /** A word that always has the expected value. */
    public static class Swapped extends Word {
        @Override
        protected Requests requests() {
            return Requests.of(Operation.COMPARE_SWAP, Traffic.Flow.ROUND_TRIPS, Traffic.ATOMIC_SIZE);
        }
    }

    @Benchmark
    @Requires(peer = true, state = Added.class)
    @Suites(fullVariations = {"api=wr", "wait=event"})
    public void fetchAddRoundTrip(Added word) {
        word.invoke();
    }

    @Benchmark
    @Requires(peer = true, state = Swapped.class)
    @Suites(fullVariations = {"api=wr", "wait=event"})
    public void compareSwapRoundTrip(Swapped word) {
        word.invoke();
    }
}
