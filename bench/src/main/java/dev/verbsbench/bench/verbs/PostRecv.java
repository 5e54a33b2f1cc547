package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.QueueLoops;
import dev.verbsbench.bench.binding.Queues;
import dev.verbsbench.bench.binding.Verb;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Requires;
import dev.verbsbench.bench.fork.Suites;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.peer.Link;
import dev.verbsbench.bench.peer.QueueAccess;
import dev.verbsbench.bench.verbs.state.BatchedQueueWorkload;
import java.util.List;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * {@code ibv_post_recv}, per work request.
 *
 * <p>Timed: the calls and their return values. Not timed: building the requests, the peer's messages that then use them
 * up, and the completions.
 */
public class PostRecv extends VerbsBenchmark {
    /** An empty receive queue. */
    public static class Receives extends BatchedQueueWorkload {
        @Override
        protected Function<Binding, Invocation> setUp(Trial on, QueueAccess access) {
            Link link = link(on, access);
            Queues queues = Queues.of(link.endpoint(), batch, true, false);
            return way -> {
                QueueLoops loops = way.queueLoops(queues);
                return invocation(
                        on,
                        ops -> new Invocation(
                                Invocation.NOTHING, () -> loops.postRecv(ops / batch), () -> useUp(link, ops)));
            };
        }

        private static void useUp(Link link, int receives) {
            link.orderBurst(receives);
            link.endpoint().awaitReceives(receives);
            link.awaitPeer();
        }

        @Override
        public List<Verb> verbs() {
            return List.of(Verb.POST_RECV);
        }
    }

    @Benchmark
    @Requires(peer = true, state = Receives.class, oldestJdk = 17)
    @Suites(quick = true)
    public void post(Receives receives) {
        receives.invoke();
    }
}
