package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.verbs.traffic.LatencyWorkload;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/**
 * Half the time from a send until the peer's answer has been polled, like {@code ib_send_lat}.
 *
 * <p>Timed: the posts, both completions and replacing the receive. The peer answers from C, so a round trip holds the
 * binding's cost once and this half of it holds half that cost.
 */
public class SendLatency extends LatencyBenchmark {
    /** A peer that answers every message with one of the same size. */
    @State(Scope.Thread)
    public static class Exchange extends LatencyWorkload {
        @Param({"2", "4096"})
        public long size;

        @Param("RC")
        public String transport;

        @Param("auto")
        public String inline;

        @Param("false")
        public boolean srq;

        @Param("poll")
        public String wait;
    }

    @Benchmark
    public void halfRoundTrip(Exchange exchange) {
        exchange.invoke();
    }
}
