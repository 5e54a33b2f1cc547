package dev.verbsbench.bench.verbs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.QueueLoops;
import dev.verbsbench.bench.binding.Queues;
import dev.verbsbench.bench.binding.Verb;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Metrics;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.fork.Requires;
import dev.verbsbench.bench.fork.Suites;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.peer.Link;
import dev.verbsbench.bench.peer.QueueAccess;
import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.bench.verbs.state.QueueWorkload;
import dev.verbsbench.bindings.Device;
import dev.verbsbench.bindings.DeviceAttributes;
import dev.verbsbench.fixtures.Adapter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * The extended completion queue, one completion at a time. The difference between the two benchmarks is the cost of
 * reading a timestamp.
 *
 * <p>Timed: {@code ibv_start_poll}, the status, the read if there is one, and {@code ibv_end_poll}. Not timed: the burst
 * of messages from the peer, which has ended before, and working out the gaps. The gaps are those within a burst, so they
 * tell how fast the peer and the device deliver and nothing about the binding.
 */
public class CqTimestamp extends VerbsBenchmark {
    /** A peer that sends a burst of messages before each invocation. */
    public abstract static class Bursts extends QueueWorkload {
        final Function<Binding, Invocation> bursts(Trial on, QueueAccess access, long stamps, IntConsumer after) {
            Link link = link(on, access);
            Queues queues = Queues.of(link.endpoint(), 1, true, false);
            return way -> {
                QueueLoops loops = way.queueLoops(queues);
                return invocation(
                        on,
                        ops -> new Invocation(
                                () -> fill(link, ops),
                                () -> on.countEmptyPolls(loops.pollExtended(ops, stamps), ops),
                                () -> after.accept(ops)));
            };
        }

        private static void fill(Link link, int completions) {
            link.endpoint().postReceives(completions);
            link.orderBurst(completions);
            link.awaitPeer();
            link.endpoint().requireNoSendCompletion();
        }

        @Override
        protected Shape shape(Adapter adapter, int ops) {
            return new Shape(ops + 1, MESSAGE_SIZE, 0, Shape.ReceiveQueue.extended(adapter));
        }

        @Override
        public Optional<String> unmet(Probe probe, int ops, int threads) {
            Device device = probe.adapter().device();
            return Probe.refusal(owner -> owner.own(device.createExtendedCompletionQueue(1, false)))
                    .map(cause -> device.name() + " has no extended completion queues: " + cause)
                    .or(() -> super.unmet(probe, ops, threads));
        }
    }

    /** Completions to read with their timestamps. */
    public static class Stamped extends Bursts {
        private @Nullable Gaps gaps;

        @Override
        protected Function<Binding, Invocation> setUp(Trial on, QueueAccess access) {
            refuse(lacksTimestamps(on.adapter().device()));
            DeviceAttributes device = on.adapter().device().attributes();
            Gaps seen = new Gaps(device.timestampMask(), device.clockKhz(), on::warn);
            // The first fixture is that of the row's own binding. The gaps of the simulated device would be the
            // model's.
            if (gaps == null && !on.adapter().isSimulated()) {
                gaps = seen;
            }
            MemorySegment stamps = Arena.global().allocate(JAVA_LONG, on.ops());
            return bursts(
                    on, access, stamps.address(), ops -> seen.addBurst(stamps.asSlice(0, (long) ops * Long.BYTES)));
        }

        @Override
        public Optional<String> unmet(Probe probe, int ops, int threads) {
            return lacksTimestamps(probe.adapter().device()).or(() -> super.unmet(probe, ops, threads));
        }

        private static Optional<String> lacksTimestamps(Device device) {
            return when(!device.hasCompletionTimestamps(), device.name() + " has no completion timestamps");
        }

        @Override
        protected void report(Metrics metrics) {
            if (gaps != null) {
                gaps.report(metrics);
            }
        }

        @Override
        protected void resetMetrics() {
            if (gaps != null) {
                gaps.reset();
            }
        }

        @Override
        public List<Verb> verbs() {
            return List.of(Verb.START_POLL, Verb.READ_COMPLETION_TS, Verb.END_POLL);
        }
    }

    /** The same queue, stamping too where the device can, so that only the read differs. */
    public static class Unread extends Bursts {
        @Override
        protected Function<Binding, Invocation> setUp(Trial on, QueueAccess access) {
            return bursts(on, access, 0, _ -> {});
        }

        @Override
        public List<Verb> verbs() {
            return List.of(Verb.START_POLL, Verb.END_POLL);
        }
    }

    @Benchmark
    @Requires(peer = true, state = Stamped.class, oldestJdk = 17)
    @Suites(quick = true)
    public void withRead(Stamped queue) {
        queue.invoke();
    }

    @Benchmark
    @Requires(peer = true, state = Unread.class, oldestJdk = 17)
    @Suites(quick = true)
    public void withoutRead(Unread queue) {
        queue.invoke();
    }
}
