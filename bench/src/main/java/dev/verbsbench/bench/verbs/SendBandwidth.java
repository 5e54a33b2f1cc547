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
 * Sends a second, like {@code ib_send_bw}. The clock stops when the receiver has polled the last one.
 *
 * <p>The receiver runs C. Where it is the slower side, every binding gets its score.
 */
public class SendBandwidth extends BandwidthBenchmark {
    /** A peer with a receive posted for every message. */
    public abstract static class Sends extends BandwidthWorkload {
        @Param({"2", "4096", "65536"})
        @Values(numbers = Values.Numbers.BYTES, full = FULL_SIZES)
        public long size;

        @Param("RC")
        @Values(oneOf = "RC,UC,UD")
        public String transport;

        @Param("false")
        @Values(oneOf = "auto,true,false")
        public String inline;

        @Param("false")
        public boolean srq;

        abstract Traffic.Flow flow();

        @Override
        protected Requests requests() {
            return Requests.of(Operation.SEND, flow(), size)
                    .over(transport, inline)
                    .with(Traffic.Feature.SHARED_RECEIVES, srq);
        }

        @Override
        protected Runnable timed(TrafficLink link, TrafficLoops loops, int each) {
            int receives = flow() == Traffic.Flow.BOTH_WAYS ? each * qps : 0;
            return () -> {
                link.startPeer(each);
                loops.stream(each, receives);
                link.awaitPeer();
            };
        }
    }

    /** The peer only receives. */
    public static class OneWay extends Sends {
        @Override
        Traffic.Flow flow() {
            return Traffic.Flow.ONE_WAY;
        }
    }

    /** The peer sends as much to us. */
    public static class BothWays extends Sends {
        @Override
        Traffic.Flow flow() {
            return Traffic.Flow.BOTH_WAYS;
        }
    }

    @Benchmark
    @Requires(peer = true, state = OneWay.class)
    @Suites(
            standardVariations = {"transport=UC", "transport=UD", "srq=true", "api=wr", "wait=event", "threads=2"},
            fullVariations = {"depth=16", "batch=16", "signalEvery=1", "qps=4", "inline=true", ON_DEMAND})
    public void oneWay(OneWay sends) {
        sends.invoke();
    }

    @Benchmark
    @Requires(peer = true, state = BothWays.class)
    public void bothWays(BothWays sends) {
        sends.invoke();
    }
}
