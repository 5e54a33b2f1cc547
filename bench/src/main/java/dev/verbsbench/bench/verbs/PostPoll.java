package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.QueueLoops;
import dev.verbsbench.bench.binding.Queues;
import dev.verbsbench.bench.binding.Verb;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.fork.Requires;
import dev.verbsbench.bench.fork.Suites;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.peer.Endpoint;
import dev.verbsbench.bench.peer.QueueAccess;
import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.bench.verbs.state.BatchedQueueWorkload;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * One post of {@code batch} signalled sends and the polls that complete them, per work request. The queue pair is
 * connected to itself, so that no other process adds noise.
 *
 * <p>Timed: {@code ibv_post_send}, {@code ibv_poll_cq} and the check of each status. Not timed: posting the receives and
 * taking their completions. On a NIC the time is mostly its loopback latency, which hides part of a binding's cost.
 */
public class PostPoll extends VerbsBenchmark {
    /** A self-connected queue pair with a receive posted for every message. */
    public static class Loopback extends BatchedQueueWorkload {
        @Override
        protected Function<Binding, Invocation> setUp(Trial on, QueueAccess access) {
            Endpoint endpoint = on.selfConnected(shape(on.adapter(), on.ops()), access);
            Queues queues = Queues.of(endpoint, batch, true, false);
            return way -> {
                QueueLoops loops = way.queueLoops(queues);
                return invocation(
                        on,
                        ops -> new Invocation(
                                () -> endpoint.postReceives(ops),
                                () -> loops.postPoll(ops / batch),
                                () -> endpoint.awaitReceives(ops)));
            };
        }

        @Override
        protected boolean awaitsCompletions() {
            return true;
        }

        @Override
        protected Optional<String> cannotBuild(Probe probe, Shape shape, int threads) {
            return probe.cannotCreate(shape, threads);
        }

        @Override
        public List<Verb> verbs() {
            return List.of(Verb.POST_SEND, Verb.POLL_CQ);
        }
    }

    @Benchmark
    @Requires(peer = false, state = Loopback.class, oldestJdk = 17)
    @Suites(quick = true)
    public void postAndPoll(Loopback loopback) {
        loopback.invoke();
    }
}
