package dev.verbsbench.bench.verbs.traffic;

import dev.verbsbench.bench.binding.CBinding;
import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.Operation;
import dev.verbsbench.bindings.Resource;
import dev.verbsbench.bindings.Verbs;
import dev.verbsbench.fixtures.internal.Deadline;
import dev.verbsbench.fixtures.internal.link.PollDeadline;
import dev.verbsbench.fixtures.internal.traffic.Pipeline;
import dev.verbsbench.fixtures.internal.traffic.Traffic;
import dev.verbsbench.fixtures.internal.traffic.TrafficEnd;
import dev.verbsbench.fixtures.internal.traffic.TrafficLoops;
import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The loops of traffic.c, each entered once for a whole invocation. */
final class CTraffic implements TrafficLoops {
    private final MemorySegment ping = Twins.function("twin_ping");
    private final MemorySegment pong = Twins.function("twin_pong");
    private final MemorySegment stream = Twins.function("twin_stream");
    private final long struct;
    private final CompletionQueue explainer;

    CTraffic(TrafficEnd trafficEnd) {
        Traffic traffic = trafficEnd.traffic();
        Pipeline pipeline = traffic.pipeline();
        long last = traffic.size() - 1;
        LongStream head = LongStream.of(
                trafficEnd.queue().nativeHandle(),
                addressOf(trafficEnd.sharedReceives()),
                trafficEnd.completions().nativeHandle(),
                trafficEnd.completions().capacity(),
                pipeline.depth(),
                pipeline.batch(),
                pipeline.signalEvery(),
                pipeline.group(),
                traffic.operation() == Operation.SEND ? trafficEnd.arrivalSize() : 0,
                traffic.watchesMemory() ? trafficEnd.out().address() + last : 0,
                trafficEnd.in().address() + last);
        LongStream waiting = LongStream.of(
                trafficEnd.armedFlag(),
                PollDeadline.NAP.toMillis(),
                Deadline.limit().toNanos(),
                trafficEnd.pollDeadline().stopFlag(),
                pipeline.queuePairs());
        LongStream lanes = trafficEnd.lanes().stream().flatMapToLong(lane -> fields(lane, traffic));
        struct = trafficEnd.nativeCopy(Stream.of(head, LongStream.of(sleeper(trafficEnd)), waiting, lanes)
                .flatMapToLong(part -> part)
                .toArray());
        explainer = trafficEnd.queue();
    }

    private void enter(MemorySegment loop, long first, long second) {
        long result = Twins.call(loop, struct, first, second);
        if (result < 0) {
            throw CBinding.failure(result, explainer);
        }
    }

    /** The fields of {@code struct sleeper}. */
    static long[] sleeper(TrafficEnd trafficEnd) {
        Verbs verbs = trafficEnd.device().verbs();
        return new long[] {
            addressOf(trafficEnd.channel()),
            verbs.function("ibv_get_cq_event").address(),
            verbs.function("ibv_ack_cq_events").address()
        };
    }

    private static LongStream fields(TrafficEnd.Lane lane, Traffic traffic) {
        long builder =
                traffic.has(Traffic.Feature.BUILDER) ? lane.pair().builder().nativeHandle() : 0;
        return LongStream.of(
                lane.pair().nativeHandle(),
                builder,
                lane.quiet().nativeHandle(),
                lane.signalled().nativeHandle(),
                lane.receive().nativeHandle(),
                0,
                0,
                0);
    }

    static long addressOf(@Nullable Resource resource) {
        return resource == null ? 0 : resource.nativeHandle();
    }

    @Override
    public void ping(int count, long stamps) {
        enter(ping, count, stamps);
    }

    @Override
    public void pong(int count) {
        enter(pong, count, 0);
    }

    @Override
    public void stream(int each, int receives) {
        enter(stream, each, receives);
    }
}
