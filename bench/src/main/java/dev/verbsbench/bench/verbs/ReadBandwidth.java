package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.verbs.traffic.BandwidthWorkload;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/**
 * RDMA reads a second, like {@code ib_read_bw}. The clock stops at the last completion.
 *
 * <p>A device has only so many reads in flight on a queue pair, whatever the depth; the run folder records how many.
 */
public class ReadBandwidth extends BandwidthBenchmark {
    /** A buffer of the peer's. */
    @State(Scope.Thread)
    public static class Reads extends BandwidthWorkload {}

    @Benchmark
    public void oneWay(Reads reads) {
        reads.invoke();
    }

    @Benchmark
    public void bothWays(Reads reads) {
        reads.invoke();
    }
}
