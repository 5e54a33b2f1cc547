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
 * Half the time from an RDMA write until the peer's write shows in memory, like {@code ib_write_lat}.
 *
 * <p>Each side spins on the last byte of its buffer, so there is nothing to sleep on. A device that places bytes out of
 * order can show that byte before the others.
 */
public class WriteLatency extends LatencyBenchmark {
    /** A peer that answers every write with one of the same size. */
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

        @Override
        protected Requests requests() {
            return Requests.of(Operation.WRITE, Traffic.Flow.ROUND_TRIPS, size).over(transport, inline);
        }

        @Override
        protected Runnable timed(TrafficLoops loops, int trips, long stamps) {
            return () -> loops.ping(trips, stamps);
        }
    }

    @Benchmark
    @Requires(peer = true, state = Exchange.class)
    @Suites(fullVariations = {"transport=UC", "inline=false", "api=wr", ON_DEMAND})
    public void halfRoundTrip(Exchange exchange) {
        exchange.invoke();
    }
}
