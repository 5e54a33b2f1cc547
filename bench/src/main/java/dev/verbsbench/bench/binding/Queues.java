package dev.verbsbench.bench.binding;

import dev.verbsbench.bench.peer.Endpoint;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.SendList;

/**
 * What the data-path loops work on. Every binding gets these same objects, with the requests built once.
 *
 * @param endpoint the queue pair and its completion queues
 * @param sends one call's send requests
 * @param receives one call's receive requests
 * @param completions one call's completions
 */
public record Queues(Endpoint endpoint, SendList sends, ReceiveList receives, Completions completions) {
    public static Queues of(Endpoint endpoint, int batch, boolean signalled, boolean inline) {
        return new Queues(
                endpoint,
                endpoint.sends(batch, signalled, inline),
                endpoint.receives(batch),
                endpoint.completions(batch));
    }
}
