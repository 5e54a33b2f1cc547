package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.QueueLoops;
import dev.verbsbench.bench.binding.Queues;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.fixtures.internal.link.Link;
import dev.verbsbench.fixtures.internal.link.Shape;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** {@code ibv_poll_cq}, asking for {@code batch} completions in each call. */
public class PollCq extends VerbsBenchmark {
    /** A connected queue pair on which nothing happens. */
    @State(Scope.Thread)
    public static class Empty extends EveryBinding {
        @Param({"1", "16"})
        public int batch;

        @Override
        protected Function<Binding, Invocation> build(Trial on) {
            Queues queues =
                    Queues.of(on.link(Shape.plain(on.depth(), MESSAGE_SIZE)).endpoint(), batch, true, false);
            int calls = on.ops();
            return way -> {
                QueueLoops loops = way.queueLoops(queues);
                return new Invocation(Invocation.NOTHING, () -> loops.pollEmpty(calls), Invocation.NOTHING);
            };
        }
    }

    /** A queue full of the completions of sends that the peer has received. */
    @State(Scope.Thread)
    public static class Ready extends EveryBinding {
        @Param({"1", "16"})
        public int batch;

        @Override
        protected Function<Binding, Invocation> build(Trial on) {
            Link link = on.link(Shape.plain(on.depth(), MESSAGE_SIZE));
            Queues queues = Queues.of(link.endpoint(), batch, true, false);
            int completions = on.calls(batch) * batch;
            Runnable fill = () -> {
                link.endpoint().postSends(completions);
                link.orderCollect(completions);
                link.awaitPeer();
            };
            return way -> {
                QueueLoops loops = way.queueLoops(queues);
                return new Invocation(fill, () -> on.countEmptyPolls(loops.pollReady(completions)), Invocation.NOTHING);
            };
        }
    }

    /** Timed: a call that finds nothing. Here one op is one call, whatever the batch. */
    @Benchmark
    public void empty(Empty queue) {
        queue.invoke();
    }

    /** Timed, per completion: the calls and the check of each status. Not timed: the sends, and waiting for them. */
    @Benchmark
    public void ready(Ready queue) {
        queue.invoke();
    }
}
