package dev.verbsbench.bench.tools.mirror;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.fork.CpuShare;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Metrics;
import dev.verbsbench.bench.fork.Samples;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.fork.Workload;
import dev.verbsbench.fixtures.internal.FixtureException;
import dev.verbsbench.fixtures.internal.device.Adapter;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Syncs, one at a time, of a region that stands still. The copy is cleared before each iteration and checked after it. */
@State(Scope.Thread)
public abstract class MirrorWorkload extends Workload {
    @Param("ffm")
    public String binding;

    @Param({"64", "4096", "1048576"})
    public long size;

    @Param({"whole", "newest"})
    public String sync;

    private final CpuShare cpu = new CpuShare();
    private @Nullable Mirror mirror;
    private int threads;

    abstract Invocation invocation(Mirror of, int syncs);

    @Override
    protected final boolean hasTwin() {
        return false;
    }

    @Override
    protected final Function<Binding, Invocation> build(Trial on) {
        MirrorRow row = MirrorRow.of(on.role().params());
        threads = on.role().threads();
        Adapter adapter = on.adapter();
        Mirror built = on.peer()
                .connect(
                        on.owner(), control -> OverTcp.connect(on.owner(), adapter, control, row.layout(), row.part()));
        on.waitWith(built.pollDeadline());
        built.facts().forEach(on::note);
        mirror = built;
        return _ -> invocation(built, on.ops());
    }

    @Setup(Level.Iteration)
    public final void prepare() {
        run(Objects.requireNonNull(mirror)::clear);
        cpu.start();
    }

    @TearDown(Level.Iteration)
    public final void verify() {
        cpu.stop();
        run(() -> {
            if (Objects.requireNonNull(mirror).check() != Mirror.Verdict.INTACT) {
                throw new FixtureException("the copy could not be checked; run the same release on both hosts");
            }
        });
    }

    @Override
    protected void report(Metrics metrics) {
        cpu.report(metrics, threads);
    }

    /** Keeps the time of every sync. */
    @State(Scope.Thread)
    public static class Timed extends MirrorWorkload {
        private Samples samples = new Samples();

        @Override
        final Invocation invocation(Mirror of, int syncs) {
            long[] stamps = new long[syncs + 1];
            Runnable timed = () -> {
                stamps[0] = System.nanoTime();
                for (int i = 1; i <= syncs; i++) {
                    of.sync();
                    stamps[i] = System.nanoTime();
                }
            };
            Runnable after = () -> {
                for (int i = 1; i <= syncs; i++) {
                    samples.add(stamps[i] - stamps[i - 1], 1);
                }
            };
            return new Invocation(Invocation.NOTHING, timed, after);
        }

        @Override
        protected final void report(Metrics metrics) {
            super.report(metrics);
            metrics.everyOperation(samples);
            resetMetrics();
        }

        @Override
        protected final void resetMetrics() {
            samples = new Samples();
        }
    }

    /** Reads no clock between syncs. */
    @State(Scope.Thread)
    public static class Counted extends MirrorWorkload {
        @Override
        final Invocation invocation(Mirror of, int syncs) {
            Runnable timed = () -> {
                for (int i = 0; i < syncs; i++) {
                    of.sync();
                }
            };
            return new Invocation(Invocation.NOTHING, timed, Invocation.NOTHING);
        }

        @Override
        protected final void report(Metrics metrics) {
            super.report(metrics);
            metrics.bandwidth(size);
        }
    }
}
