package dev.verbsbench.bench.internal.traffic;

import dev.verbsbench.bench.internal.fork.Invocation;
import dev.verbsbench.bench.internal.fork.Metrics;
import dev.verbsbench.bench.internal.fork.Trial;
import dev.verbsbench.fixtures.internal.traffic.Traffic.Flow;
import dev.verbsbench.fixtures.internal.traffic.TrafficLink;
import dev.verbsbench.fixtures.internal.traffic.TrafficLoops;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/**
 * Streams. An invocation starts with empty queues and ends when both sides have finished, all of it on the clock, so no
 * message moves unseen and the rates of several threads add up.
 */
@State(Scope.Thread)
public abstract class BandwidthWorkload extends TrafficWorkload {
    private static final double BYTES_PER_GIGABIT = 1e9 / Byte.SIZE;
    private static final double BYTES_PER_MEBIBYTE = 1 << 20;

    @Param({"2", "4096", "65536"})
    public long size;

    @Param("128")
    public int depth;

    @Param("1")
    public int batch;

    @Param("auto")
    public String signalEvery;

    @Param("1")
    public int qps;

    @Param("poll")
    public String wait;

    @Override
    final Function<TrafficLoops, Invocation> invocations(TrafficRow row, TrafficLink link, Trial on) {
        int each = row.each(on.ops());
        int receives = row.flow() == Flow.BOTH_WAYS ? link.station().traffic().receivesFor(each) : 0;
        return loops -> {
            Runnable stream = () -> {
                link.startPeer(each);
                loops.stream(each, receives);
                link.awaitPeer();
            };
            return new Invocation(Invocation.NOTHING, stream, Invocation.NOTHING);
        };
    }

    @Override
    protected final void report(Metrics metrics) {
        super.report(metrics);
        metrics.opsPerSecond().ifPresent(rate -> {
            metrics.mean("rate", rate, "messages/s");
            metrics.mean("bandwidth", rate * size / BYTES_PER_GIGABIT, "Gbit/s");
            metrics.mean("bandwidth.mib", rate * size / BYTES_PER_MEBIBYTE, "MiB/s");
        });
    }
}
