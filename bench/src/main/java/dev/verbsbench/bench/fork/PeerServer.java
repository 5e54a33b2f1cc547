package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.binding.CPeerLoops;
import dev.verbsbench.bench.host.Cpus;
import dev.verbsbench.bench.host.DeviceCpus;
import dev.verbsbench.bench.host.HostFacts;
import dev.verbsbench.bench.peer.LinkResponder;
import dev.verbsbench.bench.peer.PeerLoops;
import dev.verbsbench.bench.peer.cm.SetupResponder;
import dev.verbsbench.bench.peer.cm.StreamResponder;
import dev.verbsbench.bench.peer.mirror.MirrorResponder;
import dev.verbsbench.bench.peer.traffic.TrafficResponder;
import dev.verbsbench.fixtures.Adapter;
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
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** The peer of this jar's benchmarks, whether a user or a run has started it. It pins each connection to a CPU of its own. */
public final class PeerServer implements Listener.Observer {
    private final Function<String, List<Integer>> placement;
    private final Map<String, List<Integer>> cpusByDevice = new ConcurrentHashMap<>();
    private final Set<Integer> taken = new HashSet<>();
    private final Consumer<String> log;
    private final BiFunction<String, String, Runnable> runBegins;

    private PeerServer(
            Function<String, List<Integer>> placement,
            Consumer<String> log,
            BiFunction<String, String, Runnable> runBegins) {
        this.placement = placement;
        this.log = log;
        this.runBegins = runBegins;
    }

    /** A server with the default limits that logs nothing. */
    public static Listener listen(InetSocketAddress address, DeviceChoice device, Token token, List<Integer> cpus) {
        return listen(address, device, token, options(_ -> cpus, ServerLimits.defaults(), _ -> {}, (_, _) -> () -> {}));
    }

    public static Listener listen(
            InetSocketAddress address, DeviceChoice device, Token token, Listener.Options options) {
        Adapter.requireWire(device.name());
        try {
            return Node.local().withDevice(device).withToken(token).listen(address, options);
        } catch (PeerException e) {
            throw e.kind() == PeerException.Kind.CANNOT_LISTEN
                    ? e.withAdvice("choose another with --bind or --port")
                    : e;
        }
    }

    /**
     * Every responder, and the facts about this host. {@code placement} gives the CPUs for a device's connections, and
     * {@code runBegins} is {@link Listener.Observer#runBegins}.
     */
    public static Listener.Options options(
            Function<String, List<Integer>> placement,
            ServerLimits limits,
            Consumer<String> log,
            BiFunction<String, String, Runnable> runBegins) {
        PeerLoops loops = CPeerLoops.orFfm();
        Map<String, Responder> responders = Map.of(
                LinkResponder.NAME, new LinkResponder(loops),
                TrafficResponder.NAME, new TrafficResponder(Bindings.ofPeer()::trafficLoops),
                MirrorResponder.NAME, new MirrorResponder(),
                SetupResponder.NAME, new SetupResponder(),
                StreamResponder.NAME, new StreamResponder());
        Map<String, String> facts = HostFacts.collect();
        facts.put("binding", loops.binding());

        return new Listener.Options(responders, limits, facts, new PeerServer(placement, log, runBegins));
    }

    @Override
    public void log(System.Logger.Level level, String line) {
        log.accept(line);
    }

    @Override
    public Map<String, String> facts(String device) {
        return DeviceCpus.of(device).facts(cpusFor(device), Cpus.allowed());
    }

    private List<Integer> cpusFor(String device) {
        return cpusByDevice.computeIfAbsent(device, placement);
    }

    @Override
    public Runnable runBegins(String run, String device) {
        return runBegins.apply(run, device);
    }

    /** A connection for which no CPU is left stays unpinned. */
    @Override
    public synchronized Runnable connectionBegins(String device) {
        for (int cpu : cpusFor(device)) {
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
