package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.fork.Requires;
import dev.verbsbench.bench.fork.Suites;
import dev.verbsbench.bench.fork.Values;
import dev.verbsbench.bench.peer.traffic.Traffic;
import dev.verbsbench.bench.peer.traffic.TrafficLink;
import dev.verbsbench.bench.peer.traffic.TrafficLoops;
import dev.verbsbench.bench.verbs.state.BandwidthWorkload;
import dev.verbsbench.bench.verbs.state.Requests;
import dev.verbsbench.bindings.Operation;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/**
 * RDMA reads a second, like {@code ib_read_bw}. The clock stops at the last completion.
 *
 * <p>A device has only so many reads in flight on a queue pair, whatever the depth; the run folder records how many.
 */
public class ReadBandwidth extends BandwidthBenchmark {
    /** A buffer of the peer's. */
    public abstract static class Reads extends BandwidthWorkload {
        @Param({"2", "4096", "65536"})
        @Values(numbers = Values.Numbers.BYTES, full = FULL_SIZES)
        public long size;

        @Override
        protected Runnable timed(TrafficLink link, TrafficLoops loops, int each) {
            return () -> {
                link.startPeer(each);
                loops.stream(each, 0);
                link.awaitPeer();
            };
        }
    }

    /** The peer makes no call. */
    public static class OneWay extends Reads {
        @Override
        protected Requests requests() {
            return Requests.of(Operation.READ, Traffic.Flow.ONE_WAY, size);
        }
    }

    /** The peer reads as much from us, from C. */
    public static class BothWays extends Reads {
        @Override
        protected Requests requests() {
            return Requests.of(Operation.READ, Traffic.Flow.BOTH_WAYS, size);
        }
    }

    @Benchmark
    @Requires(peer = true, state = OneWay.class)
    @Suites(fullVariations = {"depth=16", "batch=16", "qps=4", "threads=2", "api=wr", ON_DEMAND})
    public void oneWay(OneWay reads) {
        reads.invoke();
    }

    @Benchmark
    @Requires(peer = true, state = BothWays.class)
    public void bothWays(BothWays reads) {
        reads.invoke();
    }
}
