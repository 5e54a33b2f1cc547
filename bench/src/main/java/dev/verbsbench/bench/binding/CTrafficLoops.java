package dev.verbsbench.bench.binding;

import dev.verbsbench.bench.peer.traffic.Pipeline;
import dev.verbsbench.bench.peer.traffic.Traffic;
import dev.verbsbench.bench.peer.traffic.TrafficEnd;
import dev.verbsbench.bench.peer.traffic.TrafficLoops;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.Operation;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.PollDeadline;
import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The loops of traffic.c. */
final class CTrafficLoops implements TrafficLoops {
    private final MemorySegment ping;
    private final MemorySegment pong;
    private final MemorySegment stream;
    private final long struct;
    private final CompletionQueue failureSource;

    /** {@code prefix} picks one of that file's two builds. */
    CTrafficLoops(TrafficEnd end, String prefix) {
        ping = Twins.function(prefix + "ping");
        pong = Twins.function(prefix + "pong");
        stream = Twins.function(prefix + "stream");

        Traffic traffic = end.traffic();
        Pipeline pipeline = traffic.pipeline();
        long last = traffic.size() - 1;
        LongStream head = LongStream.of(
                end.access().addressOf(end.queue()),
                CBinding.addressOf(end.sharedReceives()),
                end.completions().nativeHandle(),
                end.completions().capacity(),
                pipeline.depth(),
                pipeline.batch(),
                pipeline.signalEvery(),
                pipeline.group(),
                traffic.stepsSends() ? 1 : 0,
                traffic.layout().slots() > 1 ? 1 : 0,
                traffic.layout().stride(),
                traffic.layout().cycle(),
                traffic.operation() == Operation.SEND ? end.arrivalSize() : 0,
                traffic.watchesMemory() ? end.out().address() + last : 0,
                end.in().address() + last);
        LongStream waiting = LongStream.of(
                end.armedFlag(),
                PollDeadline.NAP.toMillis(),
                Deadline.limit().toNanos(),
                end.pollDeadline().stopFlag(),
                pipeline.queuePairs());
        LongStream lanes = end.lanes().stream().flatMapToLong(lane -> fields(end, lane));
        struct = end.nativeCopy(Stream.of(head, LongStream.of(CBinding.sleeper(end)), waiting, lanes)
                .flatMapToLong(part -> part)
                .toArray());
        failureSource = end.queue();
    }

    private void enter(MemorySegment loop, long first, long second) {
        long result = Twins.call(loop, struct, first, second);
        if (result < 0) {
            throw CBinding.failure(result, failureSource);
        }
    }

    private static LongStream fields(TrafficEnd end, TrafficEnd.Lane lane) {
        long builder = end.traffic().has(Traffic.Feature.BUILDER)
                ? lane.pair().builder().nativeHandle()
                : 0;
        return LongStream.of(
                end.access().addressOf(lane.pair()),
                builder,
                lane.quiet().nativeHandle(),
                lane.signalled().nativeHandle(),
                lane.receive().nativeHandle(),
                end.requestAddress(lane),
                end.remoteAddress(lane),
                end.receiveAddress(lane),
                0,
                0,
                0,
                0,
                0);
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
