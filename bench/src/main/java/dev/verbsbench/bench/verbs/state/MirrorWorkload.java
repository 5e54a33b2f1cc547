package dev.verbsbench.bench.verbs.state;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.CBinding;
import dev.verbsbench.bench.binding.CSyncLoops;
import dev.verbsbench.bench.fork.CpuShare;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Metrics;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.fork.Values;
import dev.verbsbench.bench.peer.mirror.Layout;
import dev.verbsbench.bench.peer.mirror.Mirror;
import dev.verbsbench.bench.peer.mirror.Part;
import dev.verbsbench.bench.peer.mirror.SyncLoops;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.FixtureException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Syncs, one at a time, of a region that stands still. The copy is cleared before each iteration and checked after it. */
public abstract class MirrorWorkload extends FfmAndTwinWorkload {
    private static final long RING_ELEMENTS = 4;
    private static final long INVOCATION_BYTES = 16 << 20;

    @Param({"64", "4096", "1048576"})
    @Values(numbers = Values.Numbers.BYTES, full = "64,256,1024,4096,16384,65536,262144,1048576,4194304,16777216")
    public long size;

    @Param({"whole", "newest"})
    @Values(oneOf = "whole,range,newest")
    public String sync;

    private final CpuShare cpu = new CpuShare();
    private @Nullable Mirror mirror;
    private int threads;

    protected abstract Invocation invocation(SyncLoops loops, int syncs);

    @Override
    protected final Function<Binding, Invocation> setUp(Trial on) {
        threads = on.role().threads();
        Adapter adapter = on.adapter();
        Mirror built = Mirror.connect(on.owner(), adapter, on.peer(), layout(), part());
        on.waitWith(built.pollDeadline());
        built.facts().forEach(on::note);
        mirror = built;
        return way -> invocation(way instanceof CBinding ? new CSyncLoops(built.target()) : built, on.ops());
    }

    /** A range is the second half of its region. */
    private Layout layout() {
        return new Layout(sync.equals("range") ? 2 * size : size, sync.equals("newest") ? RING_ELEMENTS : 0, 0, 0);
    }

    private Part part() {
        return switch (sync) {
            case "range" -> new Part.Range(size, size);
            case "newest" -> new Part.Newest();
            default -> new Part.Whole();
        };
    }

    /** Drops what the paired phase has left, in the copy and in the metrics. */
    @Setup(Level.Iteration)
    public final void prepare() {
        resetMetrics();
        run(Objects.requireNonNull(mirror)::clear);
        cpu.start();
    }

    @TearDown(Level.Iteration)
    public final void verify() {
        cpu.stop();
        run(() -> {
            if (Objects.requireNonNull(mirror).check() != Mirror.Integrity.INTACT) {
                throw new FixtureException("the copy could not be checked; run the same release on both hosts");
            }
        });
    }

    @Override
    protected void report(Metrics metrics) {
        cpu.report(metrics, threads);
    }

    @Override
    protected final Optional<String> paramConflict() {
        return when(size == 0, "a sync needs at least one byte, which is then checked");
    }

    @Override
    public final int preferredOps(Probe probe) {
        return probe.wantedOps().orElse(Math.clamp(INVOCATION_BYTES / size, 1, OPS));
    }

    @Override
    public final Optional<String> unmet(Probe probe, int ops, int count) {
        Layout layout = layout();
        return layout.unmet(2 * count).or(() -> probe.askPeer(layout.request(), count));
    }

    @Override
    public final long lockedBytes() {
        return layout().length();
    }
}
