package dev.verbsbench.bench.verbs.traffic;

import dev.verbsbench.bindings.AddressHandle;
import dev.verbsbench.bindings.CompletionChannel;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.MemoryRegion;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.RequestBuilder;
import dev.verbsbench.bindings.SendList;
import dev.verbsbench.bindings.SharedReceiveQueue;
import dev.verbsbench.fixtures.internal.link.PollDeadline;
import dev.verbsbench.fixtures.internal.traffic.Traffic;
import dev.verbsbench.fixtures.internal.traffic.TrafficEnd;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The public API of the bindings module, as an application calls it. */
abstract class FfmTraffic extends JavaTrafficLoops<FfmTraffic.ApiLane> {
    private static final long NAP_NANOS = PollDeadline.NAP.toNanos();

    final CompletionQueue queue;
    final Completions completions;
    final @Nullable SharedReceiveQueue sharedReceives;

    private final @Nullable CompletionChannel channel;
    private final MemoryRegion region;
    private final long offset;

    static final class ApiLane extends JavaTrafficLoops.Lane {
        final QueuePair pair;
        final SendList quiet;
        final SendList signalled;
        final ReceiveList receive;
        private final TrafficEnd.Target target;
        private final @Nullable RequestBuilder builder;

        ApiLane(TrafficEnd trafficEnd, TrafficEnd.Lane lane) {
            super(trafficEnd, lane);
            pair = lane.pair();
            quiet = lane.quiet();
            signalled = lane.signalled();
            receive = lane.receive();
            target = lane.target();
            builder = trafficEnd.traffic().has(Traffic.Feature.BUILDER) ? pair.builder() : null;
        }

        RequestBuilder builder() {
            return Objects.requireNonNull(builder);
        }
    }

    private FfmTraffic(TrafficEnd trafficEnd) {
        super(
                trafficEnd,
                trafficEnd.lanes().stream()
                        .map(lane -> new ApiLane(trafficEnd, lane))
                        .toArray(ApiLane[]::new));
        queue = trafficEnd.queue();
        completions = trafficEnd.completions();
        sharedReceives = trafficEnd.sharedReceives();
        channel = trafficEnd.channel();
        region = trafficEnd.region();
        offset = trafficEnd.requestOffset();
    }

    @Override
    final void startRequests(ApiLane lane) {
        lane.builder().start();
    }

    @Override
    final void addRequest(ApiLane lane, boolean signalled) {
        RequestBuilder builder = lane.builder();
        TrafficEnd.Target target = lane.target;
        builder.next(lane.id, signalled, inline);
        switch (operation) {
            case SEND -> builder.send();
            case WRITE -> builder.write(target.buffer(), target.key());
            case READ -> builder.read(target.buffer(), target.key());
            case FETCH_ADD -> builder.fetchAdd(target.buffer(), target.key(), 1);
            case COMPARE_SWAP ->
                builder.compareSwap(target.buffer(), target.key(), TrafficEnd.SWAPPED, TrafficEnd.SWAPPED);
        }
        AddressHandle handle = target.handle();
        if (handle != null) {
            builder.setDestination(handle, target.queuePair());
        }
        if (inline) {
            builder.setInline(region, offset, size);
        } else {
            builder.setBuffer(region, offset, size);
        }
    }

    @Override
    final void completeRequests(ApiLane lane) {
        lane.builder().complete();
    }

    @Override
    final int status(int index) {
        return completions.status(index);
    }

    @Override
    final long id(int index) {
        return completions.id(index);
    }

    @Override
    final long length(int index) {
        return completions.byteLength(index);
    }

    @Override
    final void arm() {
        queue.requestNotification();
    }

    @Override
    final boolean nap() {
        return Objects.requireNonNull(channel).awaitEventNanos(NAP_NANOS) != null;
    }

    /** {@code ffm}. */
    static final class Plain extends FfmTraffic {
        Plain(TrafficEnd trafficEnd) {
            super(trafficEnd);
        }

        @Override
        void postList(ApiLane lane, boolean endsGroup) {
            lane.pair.post(endsGroup ? lane.signalled : lane.quiet);
        }

        @Override
        void postReceive(ApiLane lane) {
            if (sharedReceives == null) {
                lane.pair.post(lane.receive);
            } else {
                sharedReceives.post(lane.receive);
            }
        }

        @Override
        int poll() {
            return queue.poll(completions);
        }
    }

    /** {@code ffm-critical}: the posts and the poll are critical calls, and the sleep is not. */
    static final class Critical extends FfmTraffic {
        Critical(TrafficEnd trafficEnd) {
            super(trafficEnd);
        }

        @Override
        void postList(ApiLane lane, boolean endsGroup) {
            lane.pair.postCritical(endsGroup ? lane.signalled : lane.quiet);
        }

        @Override
        void postReceive(ApiLane lane) {
            if (sharedReceives == null) {
                lane.pair.postCritical(lane.receive);
            } else {
                sharedReceives.postCritical(lane.receive);
            }
        }

        @Override
        int poll() {
            return queue.pollCritical(completions);
        }
    }
}
