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

/** {@code ibv_poll_cq}, asking for {@code batch} completions in each call. */
public class PollCq extends VerbsBenchmark {
    /** A connected queue pair on which nothing happens. */
    public static class Empty extends BatchedQueueWorkload {
        @Override
        protected Function<Binding, Invocation> setUp(Trial on, QueueAccess access) {
            Queues queues = Queues.of(link(on, access).endpoint(), batch, true, false);

            return way -> {
                QueueLoops loops = way.queueLoops(queues);
                return Invocation.ofAnyLength(
                        on.ops(),
                        1,
                        calls -> new Invocation(Invocation.NOTHING, () -> loops.pollEmpty(calls), Invocation.NOTHING));
            };
        }

        @Override
        public List<Verb> verbs() {
            return List.of(Verb.POLL_CQ);
        }
    }

    /** A queue full of the completions of sends that the peer has received. */
    public static class Ready extends BatchedQueueWorkload {
        @Override
        protected Function<Binding, Invocation> setUp(Trial on, QueueAccess access) {
            Link link = link(on, access);
            Queues queues = Queues.of(link.endpoint(), batch, true, false);
            return way -> {
                QueueLoops loops = way.queueLoops(queues);
                return invocation(
                        on,
                        ops -> new Invocation(
                                () -> fill(link, ops),
                                () -> on.countEmptyPolls(loops.pollReady(ops), ops),
                                Invocation.NOTHING));
            };
        }

        private static void fill(Link link, int completions) {
            link.endpoint().postSends(completions);
            link.orderCollect(completions);
            link.awaitPeer();
        }

        @Override
        public List<Verb> verbs() {
            return List.of(Verb.POLL_CQ);
        }
    }

    /** Timed: a call that finds nothing. Here one op is one call, whatever the batch. */
    @Benchmark
    @Requires(peer = true, state = Empty.class, oldestJdk = 17)
    public void empty(Empty queue) {
        queue.invoke();
    }

    /** Timed, per completion: the calls and the check of each status. Not timed: the sends, and waiting for them. */
    @Benchmark
    @Requires(peer = true, state = Ready.class, oldestJdk = 17)
    @Suites(quick = true)
    public void ready(Ready queue) {
        queue.invoke();
    }
}
