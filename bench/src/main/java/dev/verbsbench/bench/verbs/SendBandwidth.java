package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.verbs.traffic.BandwidthWorkload;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/**
 * Sends a second, like {@code ib_send_bw}. The clock stops when the receiver has polled the last one.
 *
 * <p>The receiver runs C. Where it is the slower side, every binding gets its score.
 */
public class SendBandwidth extends BandwidthBenchmark {
    /** A peer with a receive posted for every message. */
    @State(Scope.Thread)
    public static class Sends extends BandwidthWorkload {
        @Param("RC")
        public String transport;

        @Param("false")
        public String inline;

        @Param("false")
        public boolean srq;
    }

    @Benchmark
    public void oneWay(Sends sends) {
        sends.invoke();
    }

    @Benchmark
    public void bothWays(Sends sends) {
        sends.invoke();
    }
}
