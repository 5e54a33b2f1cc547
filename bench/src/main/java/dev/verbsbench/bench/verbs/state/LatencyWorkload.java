package dev.verbsbench.bench.verbs.state;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Metrics;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.fork.Samples;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.peer.traffic.Pipeline;
import dev.verbsbench.bench.peer.traffic.TrafficLink;
import dev.verbsbench.bench.peer.traffic.TrafficLoops;
import dev.verbsbench.bindings.Operation;
import java.util.function.Function;

/**
 * Round trips, one at a time. The loop reads the clock after every post, while the message is under way, and the time
 * between two reads is a sample.
 */
public abstract class LatencyWorkload extends TrafficWorkload {
    /** From 2 bytes to 8 MiB, perftest's range. */
    public static final String FULL_SIZES = "2,8,32,128,512,2048,4096,8192,32768,131072,524288,2097152,8388608";

    private static final int DEPTH = 16;

    private Samples samples = new Samples();

    /** What is on the clock: that many round trips, with their times stored from the address {@code stamps} on. */
    protected abstract Runnable timed(TrafficLoops loops, int trips, long stamps);

    @Override
    final Function<TrafficLoops, Invocation> invocations(TrafficLink link, Trial on) {
        int senders = requests().senders();
        int trips = on.ops() / senders;
        long stamps = link.trafficEnd().nativeCopy(new long[trips]);
        Runnable after = () -> {
            link.awaitPeer();
            count(trips + 1);
            for (int i = 1; i < trips; i++) {
                samples.add(stamp(stamps, i) - stamp(stamps, i - 1), senders);
            }
        };
        return loops -> {
            // One untimed round trip shows that the peer is in its loop.
            Runnable before = () -> {
                link.startPeer(trips + 1);
                loops.ping(1, stamps);
            };
            return new Invocation(before, timed(loops, trips, stamps), after);
        };
    }

    private static long stamp(long stamps, int index) {
        return Twins.MEMORY.get(JAVA_LONG_UNALIGNED, stamps + (long) index * Long.BYTES);
    }

    @Override
    final Pipeline pipeline(int ops) {
        return new Pipeline(1, DEPTH, 1, 1, requests().operation() == Operation.SEND ? DEPTH : 0);
    }

    @Override
    public final int preferredOps(Probe probe) {
        return probe.wantedOps().orElse(Math.clamp(INVOCATION_BYTES / requests().size(), 1, OPS));
    }

    /** A sample is the time between two posts, so it takes two round trips. */
    @Override
    public final int validOps(int wanted) {
        int senders = requests().senders();
        return Math.max(multipleOf(senders, wanted), 2 * senders);
    }

    @Override
    protected final void report(Metrics metrics) {
        super.report(metrics);
        metrics.everyOperation(samples);
        resetMetrics();
    }

    @Override
    protected final void resetMetrics() {
        samples = new Samples();
    }
}
