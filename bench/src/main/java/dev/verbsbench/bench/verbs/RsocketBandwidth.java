package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Metrics;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.fork.Requires;
import dev.verbsbench.bench.peer.cm.SocketLoops;
import dev.verbsbench.bench.peer.cm.StreamLink;
import dev.verbsbench.bench.verbs.state.SocketWorkload;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * Messages a second through {@code rsend} and {@code rrecv}, like rstream's bandwidth rows; with {@code stack=tcp},
 * through {@code send} and {@code recv}. The clock stops when the receiver has said that it has the last one.
 *
 * <p>The peer runs Java for every binding, and both ends copy every byte. Between two processes of one host, TCP never reaches the NIC.
 */
public class RsocketBandwidth extends BandwidthBenchmark {
    private static final int STREAM_OPS = 8192;

    /** A peer that receives a message at a time. */
    public static class Sends extends SocketWorkload {
        @Override
        protected Invocation invocation(SocketLoops loops, int ops) {
            StreamLink link = link();
            return new Invocation(Invocation.NOTHING, () -> link.stream(loops, ops), Invocation.NOTHING);
        }

        @Override
        protected Runnable fixedWork() {
            return link()::streamNothing;
        }

        @Override
        public int preferredOps(Probe probe) {
            return opsUpTo(STREAM_OPS, probe);
        }

        @Override
        protected void report(Metrics metrics) {
            metrics.bandwidth(size);
        }
    }

    @Benchmark
    @Requires(peer = true, state = Sends.class)
    public void oneWay(Sends sends) {
        sends.invoke();
    }
}
