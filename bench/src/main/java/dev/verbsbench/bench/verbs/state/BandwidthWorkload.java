package dev.verbsbench.bench.verbs.state;

import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Metrics;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.fork.Values;
import dev.verbsbench.bench.peer.traffic.Pipeline;
import dev.verbsbench.bench.peer.traffic.Traffic;
import dev.verbsbench.bench.peer.traffic.TrafficEnd;
import dev.verbsbench.bench.peer.traffic.TrafficLink;
import dev.verbsbench.bench.peer.traffic.TrafficLoops;
import dev.verbsbench.bindings.Operation;
import dev.verbsbench.bindings.Transport;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Param;

/**
 * Streams. An invocation starts with empty queues and ends when both sides have finished, all of it on the clock, so no
 * message moves unseen and the rates of several threads add up.
 */
public abstract class BandwidthWorkload extends TrafficWorkload {
    /** From 2 bytes to 8 MiB, perftest's range. */
    public static final String FULL_SIZES = "2,8,32,128,512,2048,4096,8192,32768,65536,131072,524288,2097152,8388608";

    /** perftest signals one request in 100 up to 8 KiB, and every one above. */
    public static final int MODERATION = 100;

    private static final long MODERATED_SIZE = 8192;

    /** Ops in a stream of single posts. Starting and ending one costs about three round trips. */
    private static final int STREAM_OPS = 8192;

    /** Post lists raise the rate, so their streams are up to this many times longer. */
    private static final int MAX_STRETCH = 8;

    /** A stream with fewer ops and fewer bytes than these is mostly the wait for its last message. */
    private static final int MIN_PAIRED_OPS = 64;

    private static final long MIN_PAIRED_BYTES = 1 << 20;

    /** Bytes in flight beyond which more depth changes nothing. */
    private static final long FILLS_ANY_LINK = 32 << 20;

    @Param("128")
    @Values(numbers = Values.Numbers.COUNT)
    public int depth;

    @Param("1")
    @Values(numbers = Values.Numbers.COUNT)
    public int batch;

    @Param("auto")
    @Values(numbers = Values.Numbers.COUNT, oneOf = "auto")
    public String signalEvery;

    @Param("1")
    @Values(numbers = Values.Numbers.COUNT)
    public int qps;

    @Param("poll")
    @Values(oneOf = "poll,event")
    public String wait;

    /** What is on the clock: a stream of {@code each} requests on every queue pair. */
    protected abstract Runnable timed(TrafficLink link, TrafficLoops loops, int each);

    @Override
    final Function<TrafficLoops, Invocation> invocations(TrafficLink link, Trial on) {
        int each = each(on.ops());
        noteLimits(link.trafficEnd(), each, on);
        return loops -> new Invocation(Invocation.NOTHING, timed(link, loops, each), () -> count(each * qps));
    }

    @Override
    protected final Runnable fixedWork() {
        TrafficLink link = link();
        return () -> {
            link.startPeer(0);
            link.awaitPeer();
        };
    }

    @Override
    protected final boolean isTooShortToPair(int ops) {
        return ops < MIN_PAIRED_OPS && ops * requests().size() < MIN_PAIRED_BYTES;
    }

    @Override
    protected final boolean sleeps() {
        return wait.equals("event");
    }

    /** A stream of sends finds a receive posted for every message, so that it never waits for one and none is dropped. */
    @Override
    final Pipeline pipeline(int ops) {
        int usual = batch > 1 ? batch : requests().size() > MODERATED_SIZE ? 1 : Math.min(MODERATION, depth);
        int interval = signalEvery.equals("auto") ? usual : Integer.parseInt(signalEvery);
        return new Pipeline(qps, depth, batch, interval, requests().operation() == Operation.SEND ? each(ops) : 0);
    }

    private int each(int ops) {
        return ops / requests().senders() / qps;
    }

    @Override
    public final int preferredOps(Probe probe) {
        long count = Math.max(
                (long) STREAM_OPS * Math.min(batch, MAX_STRETCH),
                4L * requests().senders() * qps * depth);
        long fitting = Math.min(INVOCATION_BYTES / requests().size(), count);
        return probe.wantedOps().orElse(Math.clamp(fitting, 1, Integer.MAX_VALUE));
    }

    /** Every queue pair sends whole groups. */
    @Override
    public final int validOps(int wanted) {
        return multipleOf((long) requests().senders() * qps * pipeline(0).group(), wanted);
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
        metrics.bandwidth(requests().size());
    }
}
