package dev.verbsbench.bench.verbs.traffic;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.fork.CpuShare;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Metrics;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.fork.Workload;
import dev.verbsbench.fixtures.internal.traffic.TrafficLink;
import dev.verbsbench.fixtures.internal.traffic.TrafficLoops;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * The state of a latency or bandwidth benchmark. Each iteration sends new bytes, and both ends check them when its clock
 * has stopped.
 */
@State(Scope.Thread)
public abstract class TrafficWorkload extends Workload {
    @Param({"c", "jni", "ffm"})
    public String binding;

    @Param("post")
    public String api;

    @Param("pinned")
    public String memory;

    private @Nullable TrafficLink link;
    private int threads;
    private int requests;
    private final CpuShare cpu = new CpuShare();

    /** Returns how to make an invocation from a binding's loops. */
    abstract Function<TrafficLoops, Invocation> invocations(TrafficRow row, TrafficLink over, Trial on);

    @Override
    protected final Function<Binding, Invocation> build(Trial on) {
        TrafficRow row = TrafficRow.of(on.role().benchmark(), on.role().params());
        threads = on.role().threads();
        TrafficLink built = on.traffic(row.traffic(on.ops()));
        link = built;
        built.prepare();
        Function<TrafficLoops, Invocation> invocations = invocations(row, built, on);
        return way -> invocations.apply(way.trafficLoops(built.trafficEnd()));
    }

    final TrafficLink link() {
        return Objects.requireNonNull(link);
    }

    /** Counts the client's requests, since the word of a fetch-and-add must show them all. */
    final void count(int made) {
        requests += made;
    }

    @Setup(Level.Iteration)
    public final void prepare() {
        run(link()::prepare);
        requests = 0;
        cpu.start();
    }

    @TearDown(Level.Iteration)
    public final void verify() {
        cpu.stop();
        run(() -> link().verify(requests));
    }

    @Override
    protected void report(Metrics metrics) {
        cpu.report(metrics, threads);
    }
}
