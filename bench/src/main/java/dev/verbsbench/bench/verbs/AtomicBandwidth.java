package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.fork.Requires;
import dev.verbsbench.bench.fork.Suites;
import dev.verbsbench.bench.fork.Values;
import dev.verbsbench.bench.peer.traffic.Traffic;
import dev.verbsbench.bench.peer.traffic.TrafficLink;
import dev.verbsbench.bench.peer.traffic.TrafficLoops;
import dev.verbsbench.bench.verbs.state.BandwidthWorkload;
import dev.verbsbench.bench.verbs.state.Requests;
import dev.verbsbench.bindings.Operation;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/**
 * Atomic operations a second, like {@code ib_atomic_bw}. The clock stops at the last completion.
 *
 * <p>As in perftest, a queue pair's requests take turns over the 64 cache lines of a page, so this is not the rate on one
 * contended word. As with reads, only so many are in flight on a queue pair, whatever the depth.
 */
public class AtomicBandwidth extends BandwidthBenchmark {
    /** Words of eight bytes at the peer, which makes no call. Fetch-and-add adds 1, and every compare-and-swap succeeds. */
    public static class Word extends BandwidthWorkload {
        @Param("fetchAdd")
        @Values(oneOf = "fetchAdd,compareSwap")
        public String atomic;

        @Override
        protected Requests requests() {
            Operation operation = atomic.equals("fetchAdd") ? Operation.FETCH_ADD : Operation.COMPARE_SWAP;
            return Requests.of(operation, Traffic.Flow.ONE_WAY, Traffic.ATOMIC_SIZE);
        }

        @Override
        protected Runnable timed(TrafficLink link, TrafficLoops loops, int each) {
            return () -> loops.stream(each, 0);
        }
    }

    @Benchmark
    @Requires(peer = true, state = Word.class)
    @Suites(
            standardVariations = "atomic=compareSwap",
            fullVariations = {"depth=16", "batch=16", "qps=4", "threads=2", "api=wr"})
    public void oneWay(Word word) {
        word.invoke();
    }
}
