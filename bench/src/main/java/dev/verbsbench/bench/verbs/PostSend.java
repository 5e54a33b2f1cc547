package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.QueueLoops;
import dev.verbsbench.bench.binding.Queues;
import dev.verbsbench.bench.binding.Verb;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Requires;
import dev.verbsbench.bench.fork.Suites;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.fork.Values;
import dev.verbsbench.bench.peer.Link;
import dev.verbsbench.bench.peer.QueueAccess;
import dev.verbsbench.bench.verbs.state.BatchedQueueWorkload;
import java.util.List;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/**
 * {@code ibv_post_send} to the peer, per work request.
 *
 * <p>Timed: the calls and their return values. Not timed: building the requests, their completions, and the peer's
 * receiving. A NIC copies the payload after the call and the built-in device during it, so only there does size matter.
 */
public class PostSend extends VerbsBenchmark {
    /** An empty send queue, and a peer with a receive posted for every message. */
    public static class Sends extends BatchedQueueWorkload {
        @Param({"64", "4096"})
        @Values(numbers = Values.Numbers.BYTES, full = "16,64,256,1024,4096")
        public long size;

        @Param({"true", "false"})
        public boolean signalled;

        @Override
        protected long size() {
            return size;
        }

        @Override
        protected Function<Binding, Invocation> setUp(Trial on, QueueAccess access) {
            Link link = link(on, access);
            Queues queues = Queues.of(link.endpoint(), batch, signalled, false);
            return way -> {
                QueueLoops loops = way.queueLoops(queues);
                return invocation(
                        on,
                        ops -> new Invocation(
                                Invocation.NOTHING, () -> loops.postSend(ops / batch), () -> drain(link, ops)));
            };
        }

        private void drain(Link link, int ops) {
            if (signalled) {
                drainSends(link, ops, ops);
            } else {
                // Only a later completion frees the slots of unsignalled sends.
                link.endpoint().postSends(1);
                drainSends(link, ops + 1, 1);
            }
        }

        @Override
        public List<Verb> verbs() {
            return List.of(Verb.POST_SEND);
        }
    }

    @Benchmark
    @Requires(peer = true, state = Sends.class, oldestJdk = 17)
    @Suites(quick = true)
    public void post(Sends sends) {
        sends.invoke();
    }
}
