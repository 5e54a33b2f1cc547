package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.verbs.traffic.LatencyWorkload;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The time from an RDMA read until its completion has been polled, like {@code ib_read_lat}. The peer makes no call. */
public class ReadLatency extends LatencyBenchmark {
    /** A buffer of the peer's. */
    @State(Scope.Thread)
    public static class Source extends LatencyWorkload {
        @Param({"2", "4096"})
        public long size;

        @Param("poll")
        public String wait;
    }

    @Benchmark
    public void roundTrip(Source source) {
        source.invoke();
    }
}
