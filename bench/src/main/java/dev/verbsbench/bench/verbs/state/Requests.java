package dev.verbsbench.bench.verbs.state;

import dev.verbsbench.bench.peer.traffic.Pipeline;
import dev.verbsbench.bench.peer.traffic.Traffic;
import dev.verbsbench.bindings.Operation;
import dev.verbsbench.bindings.Transport;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/**
 * The work requests of a latency or bandwidth benchmark.
 *
 * @param operation the verb
 * @param flow who sends when
 * @param size bytes in a message
 * @param transport the type of the queue pairs
 * @param inline whether messages are copied during the post
 * @param features what differs from polling a plain queue pair with pinned memory
 */
public record Requests(
        Operation operation,
        Traffic.Flow flow,
        long size,
        Transport transport,
        Traffic.Inline inline,
        Set<Traffic.Feature> features) {
    /** On RC, and not inline. */
    public static Requests of(Operation operation, Traffic.Flow flow, long size) {
        return new Requests(operation, flow, size, Transport.RC, Traffic.Inline.FALSE, Set.of());
    }

    /** Takes the values of the parameters {@code transport} and {@code inline}. */
    public Requests over(String newTransport, String newInline) {
        return new Requests(
                operation,
                flow,
                size,
                Transport.valueOf(newTransport),
                Traffic.Inline.valueOf(newInline.toUpperCase(Locale.ROOT)),
                features);
    }

    public Requests with(Traffic.Feature feature, boolean wanted) {
        Set<Traffic.Feature> more = new HashSet<>(features);
        more.add(feature);
        return wanted ? new Requests(operation, flow, size, transport, inline, Set.copyOf(more)) : this;
    }

    public Traffic through(Pipeline pipeline) {
        return new Traffic(operation, flow, transport, size, inline, pipeline, features);
    }

    /** The sides that post requests. An op is one request, so it is half a round trip where both do. */
    int senders() {
        boolean answered =
                flow == Traffic.Flow.ROUND_TRIPS && (operation == Operation.SEND || operation == Operation.WRITE);
        return answered || flow == Traffic.Flow.BOTH_WAYS ? 2 : 1;
    }
}
