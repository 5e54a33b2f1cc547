package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.binding.CPeerLoops;
import dev.verbsbench.bench.host.Cpus;
import dev.verbsbench.bench.host.HostFacts;
import dev.verbsbench.bench.peer.LinkResponder;
import dev.verbsbench.bench.peer.PeerLoops;
import dev.verbsbench.bench.peer.cm.SetupResponder;
import dev.verbsbench.bench.peer.cm.StreamResponder;
import dev.verbsbench.bench.peer.mirror.MirrorResponder;
import dev.verbsbench.bench.peer.traffic.TrafficResponder;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Listener;
import dev.verbsbench.fixtures.Node;
import dev.verbsbench.fixtures.PeerException;
import dev.verbsbench.fixtures.Responder;
import dev.verbsbench.fixtures.ServerLimits;
import dev.verbsbench.fixtures.Token;
import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** The peer of this jar's benchmarks, whether a user or a run has started it. It pins each connection to a CPU of its own. */
public final class PeerServer implements Listener.Observer {
    private final List<Integer> cpus;
    private final Set<Integer> taken = new HashSet<>();
    private final Consumer<String> log;
    private final Function<String, Runnable> runBegins;

    private PeerServer(List<Integer> cpus, Consumer<String> log, Function<String, Runnable> runBegins) {
        this.cpus = cpus;
        this.log = log;
        this.runBegins = runBegins;
    }

    /** A server with the default limits that logs nothing. */
    public static Listener listen(InetSocketAddress address, DeviceChoice device, Token token, List<Integer> cpus) {
        return listen(address, device, token, options(cpus, ServerLimits.defaults(), _ -> {}, _ -> () -> {}));
    }

    public static Listener listen(
            InetSocketAddress address, DeviceChoice device, Token token, Listener.Options options) {
        try {
            return Node.local().withDevice(device).withToken(token).listen(address, options);
        } catch (PeerException e) {
            throw e.kind() == PeerException.Kind.CANNOT_LISTEN
                    ? e.withAdvice("choose another with --bind or --port")
                    : e;
        }
    }

    /** Every responder, and the facts about this host. {@code runBegins} is {@link Listener.Observer#runBegins}. */
    public static Listener.Options options(
            List<Integer> cpus, ServerLimits limits, Consumer<String> log, Function<String, Runnable> runBegins) {
        PeerLoops loops = CPeerLoops.orFfm();
        Map<String, Responder> responders = Map.of(
                LinkResponder.NAME, new LinkResponder(loops),
                TrafficResponder.NAME, new TrafficResponder(Bindings.ofPeer()::trafficLoops),
                MirrorResponder.NAME, new MirrorResponder(),
                SetupResponder.NAME, new SetupResponder(),
                StreamResponder.NAME, new StreamResponder());
        Map<String, String> facts = HostFacts.collect();
        facts.put("binding", loops.binding());
        facts.put("pinnedTo", cpus.isEmpty() ? "none" : Cpus.format(cpus));
        return new Listener.Options(responders, limits, facts, new PeerServer(cpus, log, runBegins));
    }

    @Override
    public void log(System.Logger.Level level, String line) {
        log.accept(line);
    }

    @Override
    public Runnable runBegins(String run) {
        return runBegins.apply(run);
    }

    /** A connection for which no CPU is left stays unpinned. */
    @Override
    public synchronized Runnable connectionBegins() {
        for (int cpu : cpus) {
            if (!taken.contains(cpu)) {
                Cpus.pinThisThread(cpu);
                taken.add(cpu);
                return () -> release(cpu);
            }
        }
        return () -> {};
    }

    private synchronized void release(int cpu) {
        taken.remove(cpu);
    }
}
