package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.tools.mirror.MirrorWorkload;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * Syncs of a copy a second, and the bytes that they bring.
 *
 * <p>Each sync waits for the one before, so small ones stay far below {@link ReadBandwidth}, which keeps many reads in flight.
 */
public class MirrorBandwidth extends BandwidthBenchmark {
    @Benchmark
    public void sync(MirrorWorkload.Counted copy) {
        copy.invoke();
    }
}
