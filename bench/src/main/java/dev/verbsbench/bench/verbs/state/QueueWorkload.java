package dev.verbsbench.bench.verbs.state;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.LoopKind;
import dev.verbsbench.bench.binding.Regions;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.fork.Requirements;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.peer.Link;
import dev.verbsbench.bench.peer.QueueAccess;
import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.fixtures.Adapter;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;

/** The state of a single verb on one RC queue pair, whose queues hold a whole invocation. */
public abstract class QueueWorkload extends CheckedWorkload {
    /** The work requests or completions in one call. */
    protected int batch() {
        return 1;
    }

    protected long size() {
        return MESSAGE_SIZE;
    }

    /** One slot stays free for the signalled send that ends a run of unsignalled ones. */
    protected Shape shape(Adapter adapter, int ops) {
        return Shape.plain(ops + 1, size());
    }

    /** Builds the fixture on queues of that kind, and returns how to make an invocation on it for any binding that uses them. */
    protected abstract Function<Binding, Invocation> setUp(Trial on, QueueAccess access);

    /** Builds the fixture once for all bindings that call libibverbs, and once for each direct one. */
    @Override
    protected final Function<Binding, Invocation> setUp(Trial on) {
        Map<String, Function<Binding, Invocation>> built = new HashMap<>();
        return way -> built.computeIfAbsent(way.isDirect() ? way.name() : "", _ -> setUp(on, way.queueAccess()))
                .apply(way);
    }

    /** Whether the timed region waits for what it has posted to complete. */
    protected boolean awaitsCompletions() {
        return false;
    }

    /** Connects a queue pair of that shape to the peer. */
    protected final Link link(Trial on, QueueAccess access) {
        return on.link(shape(on.adapter(), on.ops()), access);
    }

    /** The row's invocation, from one for any number of whole batches. */
    protected final Invocation invocation(Trial on, IntFunction<Invocation> ofOps) {
        return Invocation.ofAnyLength(on.ops(), batch(), ofOps);
    }

    /** Lets the peer take the messages just posted, and frees their send slots. */
    protected static void drainSends(Link link, int messages, int completions) {
        link.orderCollect(messages);
        link.endpoint().awaitSends(completions);
        link.awaitPeer();
    }

    /** The built-in device completes a send during its post. */
    @Override
    protected final boolean waits(Trial on) {
        return awaitsCompletions() && !on.adapter().isBuiltin();
    }

    @Override
    public final boolean timesHostOnly() {
        return !awaitsCompletions();
    }

    @Override
    public final Optional<String> whyNotDirect() {
        return Optional.empty();
    }

    @Override
    public final LoopKind loops() {
        return LoopKind.QUEUES;
    }

    @Override
    public final int preferredOps(Probe probe) {
        return Math.min(probe.wantedOps().orElse(OPS), Math.min(probe.maxDepth(), Shape.MAX_DEPTH) - 1);
    }

    @Override
    public final int validOps(int wanted) {
        return multipleOf(batch(), wanted);
    }

    @Override
    public final long lockedBytes() {
        return Requirements.bufferPair(size());
    }

    @Override
    public Optional<String> unmet(Probe probe, int ops, int threads) {
        long largest = Math.min(Shape.MAX_SIZE, probe.adapter().port().maxMessageSize());
        int room = preferredOps(probe);
        return when(size() > largest, "a message is at most " + largest + " bytes here")
                .or(() -> probe.cannotRegister(Math.max(2 * size(), Regions.PAGE), threads, false))
                .or(() -> when(
                        batch() > room,
                        "a batch cannot exceed the " + room
                                + " operations of an invocation; -opi sets those, up to the queues' size"))
                .or(() -> cannotBuild(probe, shape(probe.adapter(), ops), threads));
    }

    /** Room in a queue is counted in bytes on some devices, and against the memlock limit, so only trying tells. */
    protected Optional<String> cannotBuild(Probe probe, Shape shape, int threads) {
        return probe.askPeer(Link.request(shape), threads)
                .or(() -> probe.cannotCreate(shape, threads))
                .or(() -> probe.cannotLink(shape, threads));
    }
}
