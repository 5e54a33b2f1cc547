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

/**
 * {@code ibv_post_recv}, per work request.
 *
 * <p>Timed: the calls and their return values. Not timed: building the requests, the peer's messages that then use them
 * up, and the completions.
 */
public class PostRecv extends VerbsBenchmark {
    /** An empty receive queue. */
    @State(Scope.Thread)
    public static class Receives extends EveryBinding {
        @Param({"1", "16"})
        public int batch;

        @Override
        protected Function<Binding, Invocation> build(Trial on) {
            Link link = on.link(Shape.plain(on.depth(), MESSAGE_SIZE));
            Queues queues = Queues.of(link.endpoint(), batch, true, false);
            int calls = on.calls(batch);
            Runnable useUp = () -> {
                link.orderBurst(on.ops());
                link.endpoint().awaitReceives(on.ops());
                link.awaitPeer();
            };
            return way -> {
                QueueLoops loops = way.queueLoops(queues);
                return new Invocation(Invocation.NOTHING, () -> loops.postRecv(calls), useUp);
            };
        }
    }

    @Benchmark
    public void post(Receives receives) {
        receives.invoke();
    }
}
