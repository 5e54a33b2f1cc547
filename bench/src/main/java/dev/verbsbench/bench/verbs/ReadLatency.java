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

/** The time from an RDMA read until its completion has been polled, like {@code ib_read_lat}. The peer makes no call. */
public class ReadLatency extends LatencyBenchmark {
    /** A buffer of the peer's. */
    public static class Source extends LatencyWorkload {
        @Param({"2", "4096"})
        @Values(numbers = Values.Numbers.BYTES, full = FULL_SIZES)
        public long size;

        @Param("poll")
        @Values(oneOf = "poll,event")
        public String wait;

        @Override
        protected Requests requests() {
            return Requests.of(Operation.READ, Traffic.Flow.ROUND_TRIPS, size);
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
    @Requires(peer = true, state = Source.class)
    @Suites(
            standardVariations = {ON_DEMAND, "wait=event"},
            fullVariations = "api=wr")
    public void roundTrip(Source source) {
        source.invoke();
    }
}
