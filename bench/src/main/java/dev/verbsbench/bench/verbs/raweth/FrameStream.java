package dev.verbsbench.bench.verbs.raweth;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Metrics;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.fork.Workload;
import dev.verbsbench.bench.tools.raweth.Headers;
import dev.verbsbench.bindings.Operation;
import dev.verbsbench.bindings.Transport;
import dev.verbsbench.fixtures.internal.traffic.Pipeline;
import dev.verbsbench.fixtures.internal.traffic.Traffic;
import dev.verbsbench.fixtures.internal.traffic.TrafficEnd;
import dev.verbsbench.fixtures.internal.traffic.TrafficLoops;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Frames that leave through the loops of the bandwidth benchmarks, addressed to their own source. */
@State(Scope.Thread)
public class FrameStream extends Workload {
    /** perftest signals one frame in 100. */
    private static final int MODERATION = 100;

    /** A switch floods frames for an address until it has learnt it, which takes it a moment. */
    private static final Duration LEARNING = Duration.ofMillis(50);

    @Param({"c", "jni", "ffm"})
    public String binding;

    @Param({"64", "512", "1518"})
    public int size;

    @Param("128")
    public int depth;

    @Param("1")
    public int batch;

    @Param("false")
    public String inline;

    /** What a row's parameters ask of a station. */
    public static Traffic traffic(int size, int depth, int batch, String inline) {
        return new Traffic(
                Operation.SEND,
                Traffic.Flow.ONE_WAY,
                Transport.RAW_PACKET,
                size - Headers.CRC,
                Traffic.Inline.valueOf(inline.toUpperCase(Locale.ROOT)),
                new Pipeline(1, depth, batch, batch > 1 ? batch : Math.min(MODERATION, depth), 0),
                Set.of());
    }

    @Override
    protected final Function<Binding, Invocation> build(Trial on) {
        EthernetPort self = EthernetPort.of(on);
        introduce(on, self);
        TrafficEnd trafficEnd = trafficEnd(on, self, traffic(size, depth, batch, inline));
        on.note("signalEvery", trafficEnd.traffic().pipeline().signalEvery());
        on.note("inlined", trafficEnd.inlines());
        if (self.adapter().isBuiltin()) {
            on.warn("the built-in device never moves these frames' bytes, so read the rate and not the bandwidth");
        }
        int frames = on.ops();
        return way -> {
            TrafficLoops loops = way.trafficLoops(trafficEnd);
            return new Invocation(Invocation.NOTHING, () -> loops.stream(frames, 0), Invocation.NOTHING);
        };
    }

    /** Sends one frame. No loop of a binding does it, so the JIT sees only the row's own. */
    private static void introduce(Trial on, EthernetPort self) {
        TrafficEnd trafficEnd = trafficEnd(on, self, traffic(Headers.SMALLEST, 1, 1, "false"));
        TrafficEnd.Lane lane = trafficEnd.lanes().getFirst();
        lane.pair().post(lane.signalled());
        while (trafficEnd.queue().poll(trafficEnd.completions()) == 0) {
            trafficEnd.pollDeadline().idle();
        }
        trafficEnd.completions().requireSuccess(1, trafficEnd.queue());
        LockSupport.parkNanos(LEARNING.toNanos());
    }

    private static TrafficEnd trafficEnd(Trial on, EthernetPort self, Traffic traffic) {
        TrafficEnd trafficEnd = TrafficEnd.withoutPeer(on.owner(), self.adapter(), traffic);
        byte[] frame = Headers.plain(self.mac(), self.mac()).frame((int) traffic.size() + Headers.CRC);
        trafficEnd.out().copyFrom(MemorySegment.ofArray(frame));
        return trafficEnd;
    }

    @Override
    protected final void report(Metrics metrics) {
        metrics.bandwidth(size);
    }
}
