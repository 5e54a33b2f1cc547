package dev.verbsbench.bench.verbs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Metrics;
import dev.verbsbench.bench.fork.Requires;
import dev.verbsbench.bench.fork.Samples;
import dev.verbsbench.bench.fork.Suites;
import dev.verbsbench.bench.peer.mirror.SyncLoops;
import dev.verbsbench.bench.verbs.state.MirrorWorkload;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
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
        protected Invocation invocation(SyncLoops loops, int syncs) {
            MemorySegment stamps = Arena.ofAuto().allocate(JAVA_LONG, syncs + 1L);
            Runnable after = () -> {
                for (int i = 1; i <= syncs; i++) {
                    samples.add(stamps.getAtIndex(JAVA_LONG, i) - stamps.getAtIndex(JAVA_LONG, i - 1), 1);
                }
            };
            return new Invocation(Invocation.NOTHING, () -> loops.syncBetween(stamps), after);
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
