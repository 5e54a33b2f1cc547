package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Metrics;
import dev.verbsbench.bench.fork.Requires;
import dev.verbsbench.bench.fork.Samples;
import dev.verbsbench.bench.fork.Suites;
import dev.verbsbench.bench.peer.mirror.Mirror;
import dev.verbsbench.bench.verbs.state.MirrorWorkload;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/**
 * The time to bring a copy of the peer's region up to date with RDMA reads, as KIRO does. The peer makes no call.
 *
 * <p>{@code sync=newest} is two round trips: one for the ring's header and one for the element.
 */
@OperationsPerInvocation(256)
public class MirrorLatency extends LatencyBenchmark {
    /** Keeps the time of every sync. */
    public static class Copy extends MirrorWorkload {
        private Samples samples = new Samples();

        @Override
        protected Invocation invocation(Mirror mirror, int syncs) {
            long[] stamps = new long[syncs + 1];
            Runnable timed = () -> {
                stamps[0] = System.nanoTime();
                for (int i = 1; i <= syncs; i++) {
                    mirror.sync();
                    stamps[i] = System.nanoTime();
                }
            };
            Runnable after = () -> {
                for (int i = 1; i <= syncs; i++) {
                    samples.add(stamps[i] - stamps[i - 1], 1);
                }
            };
            return new Invocation(Invocation.NOTHING, timed, after);
        }

        @Override
        protected void report(Metrics metrics) {
            super.report(metrics);
            metrics.everyOperation(samples);
            resetMetrics();
        }

        @Override
        protected void resetMetrics() {
            samples = new Samples();
        }
    }

    @Benchmark
    @Requires(peer = true, state = Copy.class)
    @Suites(fullVariations = "sync=range")
    public void sync(Copy copy) {
        copy.invoke();
    }
}
