package dev.verbsbench.bench.peer.traffic;

import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.fixtures.Request;
import java.util.Optional;

/**
 * One side's queues, and how they are filled.
 *
 * @param queuePairs queue pairs, which share a completion queue and take turns
 * @param depth requests that each may have outstanding
 * @param batch requests in one post
 * @param signalEvery requests that one completion stands for
 * @param receives receives that each queue pair keeps posted
 */
public record Pipeline(int queuePairs, int depth, int batch, int signalEvery, int receives) {
    /** The requests after which both a post and a signalling interval end. A queue pair sends whole groups. */
    public int group() {
        return Math.max(batch, signalEvery);
    }

    /** Whether this request of a group's last post is signalled. Those of its other posts never are. */
    public boolean signals(int index) {
        return (index + 1) % Math.min(batch, signalEvery) == 0;
    }

    /** Why these numbers do not go together, if they do not. */
    public Optional<String> conflict() {
        if (queuePairs > Request.MAX_QUEUE_PAIRS) {
            return Optional.of("a thread has at most " + Request.MAX_QUEUE_PAIRS + " queue pairs");
        }
        if (depth > Shape.MAX_DEPTH || receives > Shape.MAX_DEPTH) {
            return Optional.of("a queue holds at most " + Shape.MAX_DEPTH + " requests");
        }
        if (group() % Math.min(batch, signalEvery) != 0) {
            return Optional.of("one of batch and signalEvery must be a multiple of the other");
        }
        return group() > depth
                ? Optional.of(
                        "depth must be at least batch and signalEvery, or the queue fills before anything completes")
                : Optional.empty();
    }
}
