package dev.verbsbench.bench.verbs.traffic;

import dev.verbsbench.bench.fork.Workload;
import dev.verbsbench.bindings.Operation;
import dev.verbsbench.bindings.Transport;
import dev.verbsbench.fixtures.internal.traffic.Pipeline;
import dev.verbsbench.fixtures.internal.traffic.Traffic;
import dev.verbsbench.fixtures.internal.traffic.Traffic.Flow;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * What a latency or bandwidth row asks for. The launcher reads it to size an invocation, and the fork to build it.
 *
 * @param operation the verb
 * @param flow who sends when
 * @param params the row's parameters; one that its benchmark lacks has its plain value
 */
public record TrafficRow(Operation operation, Flow flow, Map<String, String> params) {
    /** Ops in a stream of single posts. Starting and ending one costs about three round trips. */
    private static final int STREAM_OPS = 8192;

    /** Large messages make an invocation of fewer ops, so that an iteration still holds several. */
    private static final long INVOCATION_BYTES = 64 << 20;

    /** Post lists raise the rate, so their streams are up to this many times longer. */
    private static final int MAX_STRETCH = 8;

    private static final int ROUND_TRIP_DEPTH = 16;

    /** perftest signals one request in 100 up to 8 KiB, and every one above. */
    private static final int MODERATION = 100;

    private static final long MODERATED_SIZE = 8192;

    /** Takes the class and method, such as {@code SendLatency.halfRoundTrip}. */
    public static TrafficRow of(String benchmark, Map<String, String> params) {
        Operation operation = switch (benchmark.substring(0, benchmark.indexOf('.'))) {
            case "SendLatency", "SendBandwidth" -> Operation.SEND;
            case "WriteLatency", "WriteBandwidth" -> Operation.WRITE;
            case "ReadLatency", "ReadBandwidth" -> Operation.READ;
            default -> benchmark.endsWith("fetchAddRoundTrip") ? Operation.FETCH_ADD : Operation.COMPARE_SWAP;
        };
        Flow flow = benchmark.endsWith("oneWay")
                ? Flow.ONE_WAY
                : benchmark.endsWith("bothWays") ? Flow.BOTH_WAYS : Flow.ROUND_TRIPS;
        return new TrafficRow(operation, flow, params);
    }

    /** The sides that post requests. An op is one request, so it is half a round trip where both do. */
    public int senders() {
        boolean answered = flow == Flow.ROUND_TRIPS && (operation == Operation.SEND || operation == Operation.WRITE);
        return answered || flow == Flow.BOTH_WAYS ? 2 : 1;
    }

    public long size() {
        return number("size", Traffic.ATOMIC_SIZE);
    }

    /** The ops of an invocation, where the user names none and the queues have room. */
    public int usualOps() {
        long count = flow == Flow.ROUND_TRIPS
                ? Workload.OPS
                : Math.max(
                        STREAM_OPS * Math.min(number("batch", 1), MAX_STRETCH),
                        4L * senders() * number("qps", 1) * number("depth", 1));
        return Math.clamp(INVOCATION_BYTES / size(), 1, Math.clamp(count, 1, Integer.MAX_VALUE));
    }

    /** The most ops, up to {@code wanted} if possible, in which every queue pair sends whole groups. */
    public int wholeOps(int wanted) {
        Pipeline pipeline = pipeline(0);
        long unit = (long) senders() * pipeline.queuePairs() * pipeline.group();
        // A sample is the time between two posts.
        long least = flow == Flow.ROUND_TRIPS ? 2 * unit : unit;
        return Math.clamp(wanted - wanted % unit, Math.clamp(least, 1, Integer.MAX_VALUE), Integer.MAX_VALUE);
    }

    /** The requests that each of the client's queue pairs posts in an invocation. */
    public int each(int ops) {
        return ops / senders() / (int) number("qps", 1);
    }

    /** A stream finds a receive posted for every message, so that it never waits for one and nothing is dropped for want of one. */
    public Traffic traffic(int ops) {
        int receives = operation != Operation.SEND ? 0 : flow == Flow.ROUND_TRIPS ? ROUND_TRIP_DEPTH : each(ops);
        Set<Traffic.Feature> features = EnumSet.noneOf(Traffic.Feature.class);
        Map.of(
                        Traffic.Feature.SHARED_RECEIVES,
                        is("srq", "true"),
                        Traffic.Feature.BUILDER,
                        is("api", "wr"),
                        Traffic.Feature.ON_DEMAND,
                        is("memory", "odp"),
                        Traffic.Feature.EVENTS,
                        is("wait", "event"))
                .forEach((feature, wanted) -> {
                    if (wanted) {
                        features.add(feature);
                    }
                });
        return new Traffic(
                operation,
                flow,
                Transport.valueOf(params.getOrDefault("transport", "RC")),
                size(),
                Traffic.Inline.valueOf(params.getOrDefault("inline", "false").toUpperCase(Locale.ROOT)),
                pipeline(receives),
                features);
    }

    private Pipeline pipeline(int receives) {
        if (flow == Flow.ROUND_TRIPS) {
            return new Pipeline(1, ROUND_TRIP_DEPTH, 1, 1, receives);
        }
        int depth = (int) number("depth", 1);
        int batch = (int) number("batch", 1);
        int usual = batch > 1 ? batch : size() > MODERATED_SIZE ? 1 : Math.min(MODERATION, depth);
        int signalEvery = is("signalEvery", "auto") ? usual : (int) number("signalEvery", 1);
        return new Pipeline((int) number("qps", 1), depth, batch, signalEvery, receives);
    }

    private boolean is(String name, String value) {
        return value.equals(params.get(name));
    }

    private long number(String name, long otherwise) {
        String value = params.get(name);
        return value == null ? otherwise : Long.parseLong(value);
    }
}
