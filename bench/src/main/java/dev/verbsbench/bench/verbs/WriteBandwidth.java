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
 * RDMA writes a second, like {@code ib_write_bw}. The clock stops at the last completion.
 *
 * <p>On UC a completion means sent and not delivered, so a network that drops packets still scores in full.
 */
public class WriteBandwidth extends BandwidthBenchmark {
    /** A buffer of the peer's. */
    public abstract static class Writes extends BandwidthWorkload {
        @Param({"2", "4096", "65536"})
        @Values(numbers = Values.Numbers.BYTES, full = FULL_SIZES)
        public long size;

        @Param("RC")
        @Values(oneOf = "RC,UC,UD")
        public String transport;

        @Param("false")
        @Values(oneOf = "auto,true,false")
        public String inline;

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
    public static class OneWay extends Writes {
        @Override
        protected Requests requests() {
            return Requests.of(Operation.WRITE, Traffic.Flow.ONE_WAY, size).over(transport, inline);
        }
    }

    /** The peer writes as much to us, from C. */
    public static class BothWays extends Writes {
        @Override
        protected Requests requests() {
            return Requests.of(Operation.WRITE, Traffic.Flow.BOTH_WAYS, size).over(transport, inline);
        }
    }

    @Benchmark
    @Requires(peer = true, state = OneWay.class)
    @Suites(
            standardVariations = {
                "size=8388608",
                "depth=16",
                "batch=16",
                "signalEvery=1",
                "qps=4",
                "threads=2",
                ON_DEMAND
            },
            fullVariations = {
                "transport=UC", "depth=1", "depth=1024", "batch=4", "batch=64", "signalEvery=16",
                "qps=16", "qps=64", "threads=4", "inline=true", "api=wr", "wait=event"
            })
    public void oneWay(OneWay writes) {
        writes.invoke();
    }

    @Benchmark
    @Requires(peer = true, state = BothWays.class)
    public void bothWays(BothWays writes) {
        writes.invoke();
    }
}
