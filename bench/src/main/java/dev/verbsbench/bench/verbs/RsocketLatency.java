package dev.verbsbench.bench.verbs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Metrics;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.fork.Requires;
import dev.verbsbench.bench.fork.Samples;
import dev.verbsbench.bench.peer.cm.SocketLoops;
import dev.verbsbench.bench.verbs.state.SocketWorkload;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * Half the time from {@code rsend} until {@code rrecv} has the whole answer, like rstream's {@code usec/xfer}; with
 * {@code stack=tcp}, of {@code send} and {@code recv}.
 *
 * <p>The peer runs Java for every binding. Both ends spin, so TCP is faster here than in a program that sleeps. Between
 * two processes of one host, TCP never reaches the NIC.
 */
public class RsocketLatency extends LatencyBenchmark {
    /** A peer that answers every message with one of the same size. */
    public static class Exchange extends SocketWorkload {
        private Samples samples = new Samples();

        @Override
        protected Invocation invocation(SocketLoops loops, int ops) {
            int trips = ops / 2;
            MemorySegment stamps = Arena.ofAuto().allocate(JAVA_LONG, trips);
            Runnable keep = () -> {
                for (int i = 1; i < trips; i++) {
                    samples.add(stamps.getAtIndex(JAVA_LONG, i) - stamps.getAtIndex(JAVA_LONG, i - 1), 2);
                }
            };
            return new Invocation(() -> link().startEcho(loops, trips), () -> loops.ping(stamps), keep);
        }

        @Override
        public int preferredOps(Probe probe) {
            return opsUpTo(OPS, probe);
        }

        /** A round trip is two ops, and a sample is the time between two sends. */
        @Override
        public int validOps(int wanted) {
            return Math.max(multipleOf(2, wanted), 4);
        }

        @Override
        protected void report(Metrics metrics) {
            metrics.everyOperation(samples);
            resetMetrics();
        }

        @Override
        protected void resetMetrics() {
            samples = new Samples();
        }
    }

    @Benchmark
    @Requires(peer = true, state = Exchange.class)
    public void halfRoundTrip(Exchange exchange) {
        exchange.invoke();
    }
}
