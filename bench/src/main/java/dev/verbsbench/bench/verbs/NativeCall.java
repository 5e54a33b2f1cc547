package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.LoopKind;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.fork.Requires;
import dev.verbsbench.bench.fork.Suites;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.verbs.state.CheckedWorkload;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * The yardstick: a native function of one argument that does nothing. No device takes part.
 *
 * <p>Timed: the call. The {@code c} row calls it through a pointer. Around a real verb a binding can cost less than this,
 * because the processor overlaps the two.
 */
public class NativeCall extends VerbsBenchmark {
    /** The function. */
    public static class Nothing extends CheckedWorkload {
        @Override
        protected Function<Binding, Invocation> setUp(Trial on) {

            return way -> {
                IntConsumer loop = way.emptyCalls();
                return Invocation.ofAnyLength(
                        on.ops(),
                        1,
                        calls -> new Invocation(Invocation.NOTHING, () -> loop.accept(calls), Invocation.NOTHING));
            };
        }

        @Override
        protected boolean waits(Trial on) {
            return false;
        }

        @Override
        public boolean timesHostOnly() {
            return true;
        }

        @Override
        public LoopKind loops() {
            return LoopKind.EMPTY_CALLS;
        }

        @Override
        public int preferredOps(Probe probe) {
            return probe.wantedOps().orElse(OPS);
        }

        @Override
        public Optional<String> unmet(Probe probe, int ops, int threads) {
            return Optional.empty();
        }
    }

    @Benchmark
    @Requires(peer = false, state = Nothing.class, oldestJdk = 17)
    @Suites(quick = true)
    public void empty(Nothing nothing) {
        nothing.invoke();
    }
}
