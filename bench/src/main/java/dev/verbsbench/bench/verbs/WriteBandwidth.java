package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.verbs.traffic.BandwidthWorkload;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/**
 * RDMA writes a second, like {@code ib_write_bw}. The clock stops at the last completion.
 *
 * <p>On UC a completion means sent and not delivered, so a network that drops packets still scores in full.
 */
public class WriteBandwidth extends BandwidthBenchmark {
    /** A buffer of the peer's. */
    @State(Scope.Thread)
    public static class Writes extends BandwidthWorkload {
        @Param("RC")
        public String transport;

        @Param("false")
        public String inline;
    }

    @Benchmark
    public void oneWay(Writes writes) {
        writes.invoke();
    }

    @Benchmark
    public void bothWays(Writes writes) {
        writes.invoke();
    }
}
