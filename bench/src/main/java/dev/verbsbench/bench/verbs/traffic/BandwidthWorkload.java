package dev.verbsbench.bench.verbs.traffic;

import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Metrics;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bindings.Operation;
import dev.verbsbench.bindings.Transport;
import dev.verbsbench.fixtures.internal.traffic.Traffic;
import dev.verbsbench.fixtures.internal.traffic.Traffic.Flow;
import dev.verbsbench.fixtures.internal.traffic.TrafficEnd;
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
    /** Bytes in flight beyond which more depth changes nothing. */
    private static final long FILLS_ANY_LINK = 32 << 20;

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
        int receives =
                row.flow() == Flow.BOTH_WAYS ? link.trafficEnd().traffic().receivesFor(each) : 0;
        noteLimits(link.trafficEnd(), each, on);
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
    protected final Runnable fixedWork() {
        TrafficLink link = link();
        return () -> {
            link.startPeer(0);
            link.awaitPeer();
        };
    }

    /** A stream of large messages can be over before it has filled the queue. */
    private static void noteLimits(TrafficEnd trafficEnd, int each, Trial on) {
        Traffic traffic = trafficEnd.traffic();
        int reached = Math.min(each, traffic.pipeline().depth());
        on.note("depthReached", reached);
        String reads = trafficEnd.facts().get("readsInFlight");
        if (reads != null) {
            on.note("readsInFlight", Math.min(Integer.parseInt(reads), reached));
        }
        if (reached < traffic.pipeline().depth() && on.ops() * traffic.size() < FILLS_ANY_LINK) {
            on.warn("an invocation has only " + reached + " requests for each queue pair, fewer than the depth");
        }
        if (traffic.operation() == Operation.WRITE && traffic.transport() == Transport.UC) {
            on.warn("this is the rate of sending, since nothing confirms that a UC write has arrived");
        }
    }

    @Override
    protected final void report(Metrics metrics) {
        super.report(metrics);
        metrics.bandwidth(size);
    }
}
