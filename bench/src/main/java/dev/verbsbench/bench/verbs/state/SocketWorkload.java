package dev.verbsbench.bench.verbs.state;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.CBinding;
import dev.verbsbench.bench.binding.CSocketLoops;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.fork.Requirements;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.fork.Values;
import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.bench.peer.cm.SocketLoops;
import dev.verbsbench.bench.peer.cm.StreamLink;
import dev.verbsbench.bindings.StreamSocket;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** A connected socket of either stack. Each iteration sends new bytes, which are checked when its clock has stopped. */
public abstract class SocketWorkload extends FfmAndTwinWorkload {
    @Param({"rsocket", "tcp"})
    @Values(oneOf = "rsocket,tcp", quick = "rsocket,tcp")
    public String stack;

    @Param({"64", "4096", "65536"})
    @Values(numbers = Values.Numbers.BYTES, full = "64,256,1024,4096,16384,65536,262144,1048576")
    public long size;

    private @Nullable StreamLink link;

    protected abstract Invocation invocation(SocketLoops loops, int ops);

    protected final StreamLink link() {
        return Objects.requireNonNull(link);
    }

    /** The user's ops, or else as many up to {@code most} as leave an iteration room for several invocations. */
    protected final int opsUpTo(int most, Probe probe) {
        return probe.wantedOps().orElse(Math.clamp(TrafficWorkload.INVOCATION_BYTES / size, 1, most));
    }

    @Override
    protected final Function<Binding, Invocation> setUp(Trial on) {
        StreamLink built = new StreamLink(on.owner(), on.adapter(), on.peer(), stack(), size);
        link = built;
        on.waitWith(built.pollDeadline());
        on.note("route", built.route());
        return way -> invocation(way instanceof CBinding ? new CSocketLoops(built.target()) : built.loops(), on.ops());
    }

    private StreamSocket.Stack stack() {
        return StreamSocket.Stack.valueOf(stack.toUpperCase(Locale.ROOT));
    }

    /** Drops what the paired phase has left, in the buffers and in the metrics. */
    @Setup(Level.Iteration)
    public final void prepare() {
        resetMetrics();
        run(link()::prepare);
    }

    @TearDown(Level.Iteration)
    public final void verify() {
        run(link()::verify);
    }

    @Override
    protected final Optional<String> paramConflict() {
        return when(size < 1 || size > Shape.MAX_SIZE, "a message has from 1 to " + Shape.MAX_SIZE + " bytes");
    }

    /** rsockets need a kernel module and an address at both ends, so one connection is tried. */
    @Override
    public final Optional<String> unmet(Probe probe, int ops, int threads) {
        return when(
                        stack() == StreamSocket.Stack.RSOCKET && probe.adapter().isBuiltin(),
                        "rsockets need rdma_cm, which the built-in device lacks; use a NIC or Soft-RoCE")
                .or(() -> unappliedOptions(probe))
                .or(() -> probe.askPeer(StreamLink.request(stack(), size), threads))
                .or(() -> probe.once(
                        stack(),
                        () -> probe.cannotConnect((owner, peer) -> {
                            StreamLink _ = new StreamLink(owner, probe.adapter(), peer, stack(), 1);
                        })));
    }

    /** rsetsockopt has no option for any of them, and a row in another traffic class would pass for one in this. */
    private static Optional<String> unappliedOptions(Probe probe) {
        List<String> options = probe.adapter().choice().path().fabricOptions();
        return when(
                !options.isEmpty(),
                "sockets cannot apply " + String.join(" or ", options) + "; measure them in a run without that");
    }

    @Override
    public final long lockedBytes() {
        return Requirements.bufferPair(size);
    }
}
