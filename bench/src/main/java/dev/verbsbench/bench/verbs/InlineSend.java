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
import dev.verbsbench.bench.fork.Values;
import dev.verbsbench.bench.peer.Link;
import dev.verbsbench.bench.peer.QueueAccess;
import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.bench.verbs.state.QueueWorkload;
import dev.verbsbench.fixtures.Adapter;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/**
 * Signalled sends to the peer, with and without {@code IBV_SEND_INLINE}. Both get the same queue pair, with inline room
 * for the size. Inline costs a copy in the post and spares the NIC a DMA read; the built-in device has no DMA to spare,
 * so it cannot show where the two cross on hardware.
 */
public class InlineSend extends VerbsBenchmark {
    /** The parameters of both benchmarks. */
    public abstract static class Messages extends QueueWorkload {
        /**
         * Every device that has inline sends takes the 32 bytes of the quick suite. With its 20 bytes of headers, 236 is the
         * most that mlx5 writes straight to the NIC through a BlueFlame buffer of 256 bytes; the NIC must fetch anything longer.
         */
        @Param({"16", "64", "236", "256", "512"})
        @Values(
                numbers = Values.Numbers.BYTES,
                quick = "32",
                full = "8,16,32,64,128,236,256,512,1024",
                withInlineLimit = true)
        public long size;

        @Param({"true", "false"})
        @Values(quick = "true,false")
        public boolean inline;

        @Override
        protected long size() {
            return size;
        }

        @Override
        protected Shape shape(Adapter adapter, int ops) {
            return new Shape(ops + 1, size, size, Shape.ReceiveQueue.PLAIN);
        }

        @Override
        public Optional<String> unmet(Probe probe, int ops, int threads) {
            String limit = probe.adapter().device().name() + " grants at most " + probe.maxInline() + " inline bytes";
            return when(size > probe.maxInline(), limit).or(() -> super.unmet(probe, ops, threads));
        }

        @Override
        protected final Function<Binding, Invocation> setUp(Trial on, QueueAccess access) {
            boolean waiting = awaitsCompletions();
            Link link = link(on, access);
            Queues queues = Queues.of(link.endpoint(), 1, true, inline);
            return way -> {
                QueueLoops loops = way.queueLoops(queues);
                return invocation(
                        on,
                        calls -> new Invocation(
                                Invocation.NOTHING,
                                waiting ? () -> loops.postPoll(calls) : () -> loops.postSend(calls),
                                () -> drainSends(link, calls, waiting ? 0 : calls)));
            };
        }
    }

    /** Sends that are posted back to back. */
    public static class Posted extends Messages {

        @Override
        public List<Verb> verbs() {
            return List.of(Verb.POST_SEND);
        }
    }

    /** Sends of which one is under way at a time. */
    public static class Completed extends Messages {

        @Override
        protected boolean awaitsCompletions() {
            return true;
        }

        @Override
        public List<Verb> verbs() {
            return List.of(Verb.POST_SEND, Verb.POLL_CQ);
        }
    }

    /** Timed: {@code ibv_post_send} alone. Not timed: the completions and the peer's receiving. */
    @Benchmark
    @Requires(peer = true, state = Posted.class, oldestJdk = 17)
    @Suites(quick = true)
    public void post(Posted messages) {
        messages.invoke();
    }

    /** Timed: the post and polling until its completion, which on a NIC takes the peer's acknowledgement. */
    @Benchmark
    @Requires(peer = true, state = Completed.class, oldestJdk = 17)
    public void complete(Completed messages) {
        messages.invoke();
    }
}
