package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Metrics;
import dev.verbsbench.bench.fork.Requires;
import dev.verbsbench.bench.fork.Suites;
import dev.verbsbench.bench.peer.mirror.SyncLoops;
import dev.verbsbench.bench.verbs.state.MirrorWorkload;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/**
 * Syncs of a copy a second, and the bytes that they bring. The peer makes no call.
 *
 * <p>Each sync waits for the one before, so small ones stay far below {@link ReadBandwidth}, which keeps many reads in flight.
 */
@OperationsPerInvocation(256)
public class MirrorBandwidth extends BandwidthBenchmark {
    /** Reads no clock between syncs. */
    public static class Copy extends MirrorWorkload {
        @Override
        protected Invocation invocation(SyncLoops loops, int syncs) {
            return new Invocation(Invocation.NOTHING, () -> loops.syncRepeatedly(syncs), Invocation.NOTHING);
        }

        @Override
        protected void report(Metrics metrics) {
            super.report(metrics);
            metrics.bandwidth(size);
        }
    }

    @Benchmark
    @Requires(peer = true, state = Copy.class)
    @Suites(fullVariations = "sync=range")
    public void sync(Copy copy) {
        copy.invoke();
    }
}
