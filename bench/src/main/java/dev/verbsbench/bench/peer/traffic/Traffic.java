package dev.verbsbench.bench.peer.traffic;

import dev.verbsbench.bench.peer.LinkResponder;
import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.bench.peer.Signals;
import dev.verbsbench.bindings.Access;
import dev.verbsbench.bindings.Operation;
import dev.verbsbench.bindings.Transport;
import dev.verbsbench.fixtures.Message;
import dev.verbsbench.fixtures.Request;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What both ends do. The client sends all of it, so a server has no options of its own.
 *
 * @param operation the verb
 * @param flow who sends when
 * @param transport the type of the queue pairs
 * @param size bytes in a message
 * @param inline whether messages are copied during the post
 * @param pipeline the queues and how they are filled
 * @param features what differs from polling a plain queue pair with pinned memory
 */
public record Traffic(
        Operation operation,
        Flow flow,
        Transport transport,
        long size,
        Inline inline,
        Pipeline pipeline,
        Set<Feature> features) {
    /** The bytes that an atomic operation works on. */
    public static final long ATOMIC_SIZE = Long.BYTES;

    /** The smallest of perftest's default inline sizes. */
    private static final long AUTO_INLINE = 188;

    private static final long DATAGRAM_HEADER = 40;

    /** Who sends when. */
    public enum Flow {
        /** One message at a time, each after the answer to the last. */
        ROUND_TRIPS,
        ONE_WAY,
        BOTH_WAYS
    }

    /** Whether messages are copied during the post. */
    public enum Inline {
        TRUE,
        FALSE,
        /** Where they are small, pinned, and the device grants the room. An inlined message would not be paged in. */
        AUTO
    }

    /** A departure from the plain set-up. */
    public enum Feature {
        SHARED_RECEIVES,
        /** {@code ibv_wr_*} in place of {@code ibv_post_send}. */
        BUILDER,
        ON_DEMAND,
        /** Sleeping on a completion channel. */
        EVENTS
    }

    public boolean has(Feature feature) {
        return features.contains(feature);
    }

    /** Whether the peer runs a loop too. The target of one-sided operations makes no call. */
    public boolean peerTakesPart() {
        return operation == Operation.SEND || flow == Flow.BOTH_WAYS || watchesMemory();
    }

    /** Whether each side learns of a message by spinning on its last byte, which needs strict ordering. */
    public boolean watchesMemory() {
        return operation == Operation.WRITE && flow == Flow.ROUND_TRIPS;
    }

    /** Whether the request's own buffer is where bytes arrive. */
    boolean fetches() {
        return operation != Operation.SEND && operation != Operation.WRITE;
    }

    boolean isAtomic() {
        return operation == Operation.FETCH_ADD || operation == Operation.COMPARE_SWAP;
    }

    /** The messages that a side receives while each of the other's queue pairs sends {@code each}. */
    public int receivesFor(int each) {
        return operation == Operation.SEND ? each * pipeline.queuePairs() : 0;
    }

    /** The length that a receive's completion must show. */
    long arrivalSize() {
        return size + (transport == Transport.UD ? DATAGRAM_HEADER : 0);
    }

    /** The buffers that messages leave from. Those that they arrive in follow, laid out alike. */
    public BufferLayout layout() {
        return BufferLayout.of(arrivalSize(), pipeline.queuePairs(), flow != Flow.ROUND_TRIPS);
    }

    /** Whether the loops move a request to the next slot for each post. A post list has its slots from the start. */
    public boolean stepsSends() {
        return layout().slots() > 1 && pipeline.batch() == 1;
    }

    /** What one side builds, with its completion queue on that vector. */
    Request queues(int vector) {
        boolean inlines = !fetches()
                && (inline == Inline.TRUE || (inline == Inline.AUTO && size <= AUTO_INLINE && !has(Feature.ON_DEMAND)));
        Request queues = Request.of(pipeline.depth(), 2 * layout().total())
                .withTransport(transport)
                .withQueuePairs(pipeline.queuePairs())
                // A round trip posts its answer's receive before the answer has used one up.
                .withReceiveDepth(pipeline.receives() + 1)
                .withRemoteAccess(remoteAccess())
                .withInline(inlines ? size : 0)
                .withBuilder(has(Feature.BUILDER) ? Set.of(operation) : Set.of())
                .withCompletionVector(vector)
                .with(Request.Feature.ONE_COMPLETION_QUEUE)
                .with(Request.Feature.RELAXED_ORDERING, !watchesMemory())
                .with(Request.Feature.OPTIONAL_INLINE, inline == Inline.AUTO)
                .with(Request.Feature.SHARED_RECEIVES, has(Feature.SHARED_RECEIVES))
                .with(Request.Feature.ON_DEMAND, has(Feature.ON_DEMAND))
                .with(Request.Feature.EVENTS, has(Feature.EVENTS));
        return fetches() ? queues : queues.withReadsInFlight(1);
    }

    private Access[] remoteAccess() {
        return switch (operation) {
            case SEND -> new Access[0];
            case WRITE -> new Access[] {Access.REMOTE_WRITE};
            case READ -> new Access[] {Access.REMOTE_READ};
            case FETCH_ADD, COMPARE_SWAP -> new Access[] {Access.REMOTE_ATOMIC};
        };
    }

    /** The queues, and all of this for the {@link TrafficResponder}. */
    public Request request(int vector) {
        Request request = queues(vector)
                .withSideChannel(Signals.REQUEST)
                .withResponder(TrafficResponder.NAME)
                .withSetting("operation", operation.name())
                .withSetting("flow", flow.name())
                .withSetting("transport", transport.name())
                .withSetting("size", String.valueOf(size))
                .withSetting("inline", inline.name())
                .withSetting("queuePairs", String.valueOf(pipeline.queuePairs()))
                .withSetting("batch", String.valueOf(pipeline.batch()))
                .withSetting("signalEvery", String.valueOf(pipeline.signalEvery()))
                .withSetting("receives", String.valueOf(pipeline.receives()));
        for (Feature feature : Feature.values()) {
            request = request.withSetting(feature.name(), has(feature) ? "1" : "0");
        }
        return request;
    }

    static Traffic readFrom(Request request) {
        Message settings = request.settings();
        Operation operation = settings.choice("operation", Operation.class);
        boolean atomic = operation == Operation.FETCH_ADD || operation == Operation.COMPARE_SWAP;
        Traffic traffic = new Traffic(
                operation,
                settings.choice("flow", Flow.class),
                settings.choice("transport", Transport.class),
                settings.number("size", atomic ? ATOMIC_SIZE : 1, atomic ? ATOMIC_SIZE : Shape.MAX_SIZE),
                settings.choice("inline", Inline.class),
                new Pipeline(
                        (int) settings.number("queuePairs", 1, Request.MAX_QUEUE_PAIRS),
                        request.depth(),
                        (int) settings.number("batch", 1, Shape.MAX_DEPTH),
                        (int) settings.number("signalEvery", 1, Shape.MAX_DEPTH),
                        (int) settings.number("receives", 0, Shape.MAX_DEPTH)),
                Stream.of(Feature.values())
                        .filter(feature -> settings.number(feature.name(), 0, 1) == 1)
                        .collect(Collectors.toUnmodifiableSet()));
        LinkResponder.requireSame(request, traffic.request(request.completionVector()));
        return traffic;
    }
}
