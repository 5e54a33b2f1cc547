package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.tools.mirror.MirrorWorkload;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * The time to bring a copy of the peer's region up to date with RDMA reads, as KIRO does. The peer makes no call.
 *
 * <p>{@code sync=newest} is two round trips: one for the ring's header and one for the element.
 */
public class MirrorLatency extends LatencyBenchmark {
    @Benchmark
    public void sync(MirrorWorkload.Timed copy) {
        copy.invoke();
    }
}
