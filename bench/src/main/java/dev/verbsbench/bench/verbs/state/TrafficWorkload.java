package dev.verbsbench.bench.verbs.state;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.LoopKind;
import dev.verbsbench.bench.fork.CpuShare;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Metrics;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.fork.Requirements;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.fork.Values;
import dev.verbsbench.bench.peer.traffic.Needs;
import dev.verbsbench.bench.peer.traffic.Pipeline;
import dev.verbsbench.bench.peer.traffic.Traffic;
import dev.verbsbench.bench.peer.traffic.TrafficLink;
import dev.verbsbench.bench.peer.traffic.TrafficLoops;
import dev.verbsbench.bindings.Operation;
import dev.verbsbench.bindings.Transport;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * The state of a latency or bandwidth benchmark. Each iteration sends new bytes, and both ends check them when its clock
 * has stopped. All combinations of the settings would take days, so the suites vary one at a time.
 */
public abstract class TrafficWorkload extends CheckedWorkload {
    /** Large messages make an invocation of fewer ops, so that an iteration still holds several. */
    static final long INVOCATION_BYTES = 64 << 20;

    @Param("post")
    @Values(oneOf = "post,wr")
    public String api;

    @Param("pinned")
    @Values(oneOf = "pinned,odp")
    public String memory;

    private final CpuShare cpu = new CpuShare();
    private @Nullable TrafficLink link;
    private int threads;
    private long requestsMade;

    /** What the benchmark sends. */
    protected abstract Requests requests();

    /** The queues for an invocation of that many ops. */
    abstract Pipeline pipeline(int ops);

    /** Returns how to make an invocation from a binding's loops. */
    abstract Function<TrafficLoops, Invocation> invocations(TrafficLink over, Trial on);

    /** What both ends are to do in an invocation of that many ops. */
    public Traffic traffic(int ops) {
        return requests()
                .with(Traffic.Feature.BUILDER, api.equals("wr"))
                .with(Traffic.Feature.ON_DEMAND, memory.equals("odp"))
                .with(Traffic.Feature.EVENTS, sleeps())
                .through(pipeline(ops));
    }

    /** Whether it waits for completion events, instead of polling. */
    protected boolean sleeps() {
        return false;
    }

    @Override
    protected final Function<Binding, Invocation> setUp(Trial on) {
        threads = on.role().threads();
        TrafficLink built =
                on.traffic(traffic(on.ops()), on.bindings().named(binding).queueAccess());
        link = built;
        built.prepare();
        Function<TrafficLoops, Invocation> invocations = invocations(built, on);
        return way -> {
            Invocation invocation = invocations.apply(way.trafficLoops(built.trafficEnd()));
            if (way.isDirect()) {
                // Its messages are checked before anything is timed.
                invocation.run();
                built.verify(on.ops());
            }
            return invocation;
        };
    }

    /** A direct binding needs a connection of its own. The peer would serve that on another CPU, which a ratio would then show. */
    @Override
    protected final boolean pairs(Binding way) {
        return !way.isDirect();
    }

    public final TrafficLink link() {
        return Objects.requireNonNull(link);
    }

    /** Counts the client's requests, since the words of a fetch-and-add must show them all. */
    final void count(int made) {
        requestsMade += made;
    }

    @Setup(Level.Iteration)
    public final void prepare() {
        run(link()::prepare);
        requestsMade = 0;
        cpu.start();
    }

    @TearDown(Level.Iteration)
    public final void verify() {
        cpu.stop();
        run(() -> link().verify(requestsMade));
    }

    @Override
    protected void report(Metrics metrics) {
        cpu.report(metrics, threads);
    }

    @Override
    public final LoopKind loops() {
        return api.equals("wr") ? LoopKind.REQUEST_BUILDER : LoopKind.TRAFFIC;
    }

    @Override
    public final Optional<String> conflict() {
        return when(requests().size() == 0, "a message needs at least one byte, which is then checked")
                .or(() -> pipeline(0).conflict());
    }

    @Override
    public final Optional<String> whyNotDirect() {
        Traffic traffic = traffic(0);
        boolean plain = traffic.transport() == Transport.RC
                && Set.of(Operation.SEND, Operation.WRITE, Operation.READ).contains(traffic.operation())
                && !traffic.has(Traffic.Feature.EVENTS)
                && !traffic.has(Traffic.Feature.SHARED_RECEIVES);
        return when(
                !plain,
                "the direct data path has RC sends, writes and reads, without events or a shared receive queue");
    }

    @Override
    public final Optional<String> unmet(Probe probe, int ops, int count) {
        Traffic traffic = traffic(ops);
        return probe.once(List.of(traffic, count), () -> Needs.unmet(probe.adapter(), traffic, count))
                .or(() -> probe.askPeer(traffic.request(0), count));
    }

    @Override
    public final long lockedBytes() {
        return Requirements.bufferPair(traffic(0).layout().total());
    }
}
