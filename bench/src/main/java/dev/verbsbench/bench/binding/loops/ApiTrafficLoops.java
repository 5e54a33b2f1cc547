package dev.verbsbench.bench.binding.loops;

import dev.verbsbench.bench.peer.traffic.Traffic;
import dev.verbsbench.bench.peer.traffic.TrafficEnd;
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
import dev.verbsbench.fixtures.PollDeadline;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the two FFM bindings share of the latency and bandwidth loops: all but the posts and the poll. */
abstract class ApiTrafficLoops extends JavaTrafficLoops<ApiTrafficLoops.ApiLane> {
    private static final long NAP_NANOS = PollDeadline.NAP.toNanos();

    final CompletionQueue queue;
    final Completions completions;
    final @Nullable SharedReceiveQueue sharedReceives;

    private final @Nullable CompletionChannel channel;
    private final MemoryRegion region;
    private final long requestOffset;

    static final class ApiLane extends JavaTrafficLoops.Lane {
        final QueuePair pair;
        final SendList quiet;
        final SendList signalled;
        final ReceiveList receive;
        private final TrafficEnd.Target target;
        private final @Nullable RequestBuilder builder;

        ApiLane(TrafficEnd end, TrafficEnd.Lane lane) {
            super(end, lane);
            pair = lane.pair();
            quiet = lane.quiet();
            signalled = lane.signalled();
            receive = lane.receive();
            target = lane.target();
            builder = end.traffic().has(Traffic.Feature.BUILDER) ? pair.builder() : null;
        }

        RequestBuilder builder() {
            return Objects.requireNonNull(builder);
        }
    }

    ApiTrafficLoops(TrafficEnd end) {
        super(end, end.lanes().stream().map(lane -> new ApiLane(end, lane)).toArray(ApiLane[]::new));
        queue = end.queue();
        completions = end.completions();
        sharedReceives = end.sharedReceives();
        channel = end.channel();
        region = end.region();
        requestOffset = end.requestOffset();
    }

    @Override
    protected final void startRequests(ApiLane lane) {
        lane.builder().start();
    }

    @Override
    protected final void addRequest(ApiLane lane, boolean signalled, long offset) {
        RequestBuilder builder = lane.builder();
        TrafficEnd.Target target = lane.target;
        long remote = target.buffer() + offset;
        builder.next(lane.id, signalled, inline);
        switch (operation) {
            case SEND -> builder.send();
            case WRITE -> builder.write(remote, target.key());
            case READ -> builder.read(remote, target.key());
            case FETCH_ADD -> builder.fetchAdd(remote, target.key(), 1);
            case COMPARE_SWAP -> builder.compareSwap(remote, target.key(), TrafficEnd.SWAPPED, TrafficEnd.SWAPPED);
        }
        AddressHandle handle = target.handle();
        if (handle != null) {
            builder.setDestination(handle, target.queuePair());
        }
        if (inline) {
            builder.setInline(region, requestOffset + offset, size);
        } else {
            builder.setBuffer(region, requestOffset + offset, size);
        }
    }

    @Override
    protected final void completeRequests(ApiLane lane) {
        lane.builder().complete();
    }

    @Override
    protected final int status(int index) {
        return completions.status(index);
    }

    @Override
    protected final long id(int index) {
        return completions.id(index);
    }

    @Override
    protected final long length(int index) {
        return completions.byteLength(index);
    }

    @Override
    protected final void arm() {
        queue.requestNotification();
    }

    @Override
    protected final boolean sleep() {
        return Objects.requireNonNull(channel).awaitEventNanos(NAP_NANOS) != null;
    }
}
