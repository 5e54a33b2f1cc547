package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.fork.Requires;
import dev.verbsbench.bench.fork.Suites;
import dev.verbsbench.bench.fork.Values;
import dev.verbsbench.bench.peer.traffic.Traffic;
import dev.verbsbench.bench.peer.traffic.TrafficLoops;
import dev.verbsbench.bench.verbs.state.LatencyWorkload;
import dev.verbsbench.bench.verbs.state.Requests;
import dev.verbsbench.bindings.Operation;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/**
 * Half the time from a send until the peer's answer has been polled, like {@code ib_send_lat}.
 *
 * <p>Timed: the posts, both completions and replacing the receive. The peer answers from C, so a round trip holds the
 * binding's cost once and this half of it holds half that cost.
 */
public class SendLatency extends LatencyBenchmark {
    /** A peer that answers every message with one of the same size. */
    public static class Exchange extends LatencyWorkload {
        @Param({"2", "4096"})
        @Values(numbers = Values.Numbers.BYTES, full = FULL_SIZES)
        public long size;

        @Param("RC")
        @Values(oneOf = "RC,UC,UD")
        public String transport;

        @Param("auto")
        @Values(oneOf = "auto,true,false")
        public String inline;

        @Param("false")
        public boolean srq;

        @Param("poll")
        @Values(oneOf = "poll,event")
        public String wait;

        @Override
        protected Requests requests() {
            return Requests.of(Operation.SEND, Traffic.Flow.ROUND_TRIPS, size)
                    .over(transport, inline)
                    .with(Traffic.Feature.SHARED_RECEIVES, srq);
        }

        @Override
        protected boolean sleeps() {
            return wait.equals("event");
        }

        @Override
        protected Runnable timed(TrafficLoops loops, int trips, long stamps) {
            return () -> loops.ping(trips, stamps);
        }
    }

    @Benchmark
    @Requires(peer = true, state = Exchange.class)
    @Suites(
            standardVariations = {"transport=UC", "transport=UD", "srq=true", "api=wr", ON_DEMAND, "wait=event"},
            fullVariations = "inline=false")
    public void halfRoundTrip(Exchange exchange) {
        exchange.invoke();
    }
}
