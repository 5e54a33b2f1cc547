package dev.verbsbench.bench.verbs.traffic;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Metrics;
import dev.verbsbench.bench.fork.Samples;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.fixtures.internal.traffic.TrafficLink;
import dev.verbsbench.fixtures.internal.traffic.TrafficLoops;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/**
 * Round trips, one at a time. The loop reads the clock after every post, while the message is under way, and the time
 * between two reads is a sample.
 */
@State(Scope.Thread)
public abstract class LatencyWorkload extends TrafficWorkload {
    private Samples samples = new Samples();

    @Override
    final Function<TrafficLoops, Invocation> invocations(TrafficRow row, TrafficLink link, Trial on) {
        int trips = row.each(on.ops());
        long stamps = link.trafficEnd().nativeCopy(new long[trips]);
        int senders = row.senders();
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
            return new Invocation(before, () -> loops.ping(trips, stamps), after);
        };
    }

    private static long stamp(long stamps, int index) {
        return Twins.MEMORY.get(JAVA_LONG_UNALIGNED, stamps + (long) index * Long.BYTES);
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
