package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.verbs.traffic.LatencyWorkload;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/**
 * Half the time from an RDMA write until the peer's write shows in memory, like {@code ib_write_lat}.
 *
 * <p>Each side spins on the last byte of its buffer, so there is nothing to sleep on. A device that places bytes out of
 * order can show that byte before the others.
 */
public class WriteLatency extends LatencyBenchmark {
    /** A peer that answers every write with one of the same size. */
    @State(Scope.Thread)
    public static class Exchange extends LatencyWorkload {
        @Param({"2", "4096"})
        public long size;

        @Param("RC")
        public String transport;

        @Param("auto")
        public String inline;
    }

    @Benchmark
    public void halfRoundTrip(Exchange exchange) {
        exchange.invoke();
    }
}
