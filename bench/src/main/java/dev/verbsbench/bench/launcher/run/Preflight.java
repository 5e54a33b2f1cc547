package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bench.fork.OwnPeer;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.fork.Workload;
import dev.verbsbench.bench.host.Cpus;
import dev.verbsbench.bench.host.HostFacts;
import dev.verbsbench.bench.launcher.plan.Fit;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bench.peer.Endpoint;
import dev.verbsbench.bench.peer.Peer;
import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Control;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Node;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PeerAddress;
import dev.verbsbench.fixtures.PeerException;
import dev.verbsbench.fixtures.Token;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The check before a run, in four steps: open the device, reach the peer, send a message, and probe which rows can run.
 * A run stops at the first step that throws, and doctor reports each.
 */
public final class Preflight {
    private final Owner owner;
    private final Bindings bindings;
    private final String runName = Token.nonce();
    private final Map<String, String> deviceFacts = new LinkedHashMap<>();
    private final Map<String, String> peerFacts = new LinkedHashMap<>();
    private @Nullable Adapter adapter;
    private @Nullable OwnPeer ownPeer;
    private @Nullable Peer peer;
    private Node.@Nullable Session session;
    private @Nullable Probe probe;
    private boolean peerIsLocal;

    /** The device and the peer stay open until {@code owner} closes. */
    public Preflight(Owner owner) {
        this(owner, Bindings.bundled());
    }

    Preflight(Owner owner, Bindings bindings) {
        this.owner = owner;
        this.bindings = bindings;
    }

    public void openDevice(DeviceChoice choice) {
        adapter = owner.own(Adapter.open(choice));
        deviceFacts.putAll(adapter.facts());
    }

    /** Starts a peer on loopback, pinned to those CPUs, and connects to it. The simulated device needs none. */
    public void startPeer(List<Integer> cpus) {
        if (adapter().isSimulated()) {
            return;
        }
        ownPeer = owner.own(OwnPeer.start(adapter().choice(), cpus, runName));
        connect(ownPeer.peer());
    }

    /** Also works when the device did not open. */
    public void connect(PeerAddress address, Token token) {
        connect(new Peer(address, token, runName));
    }

    private void connect(Peer server) {
        peer = server;
        session = server.openSession(owner);
        peerFacts.putAll(session.facts().fields());
        peerIsLocal = Objects.equals(peerFacts.get("host"), HostFacts.collect().get("host"));
        if (adapter != null) {
            Peer.requireMatch(adapter, session.facts());
        }
    }

    /** Sends a message to the peer and back, or without a peer to this process. Returns the queue pair's attributes. */
    public String roundTrip() {
        try (Owner trial = new Owner()) {
            Endpoint endpoint = smallestConnection(trial, adapter());
            deviceFacts.putAll(endpoint.facts());
            deviceFacts.remove("inlineGranted");
            return endpoint.queuePair().attributesInForce();
        } catch (PeerException e) {
            if (adapter().isBuiltin()
                    && peer != null
                    && ownPeer == null
                    && e.kind() == PeerException.Kind.BROKEN_PATH) {
                throw new FixtureException(
                        e.getMessage() + ". The built-in device joins only processes of one user in one PID namespace;"
                                + " start the server as this user, or leave out --peer",
                        e);
            }
            throw e;
        }
    }

    Endpoint smallestConnection(Owner trial, Adapter on) {
        Shape shape = Shape.plain(1, Workload.MESSAGE_SIZE);
        return peer == null
                ? Endpoint.selfConnected(trial, on, shape)
                : peer.link(trial, on, shape).endpoint();
    }

    /** Finds the limits that {@link #fit} goes by. {@code ops} is the user's {@code -opi}. */
    public Probe probeLimits(int threads, @Nullable Integer ops) {
        long peerDepth =
                session == null ? Integer.MAX_VALUE : session.facts().number("device.maxDepth", 2, Integer.MAX_VALUE);
        probe = new Probe(
                adapter(), peer, (int) Math.min(adapter().maxDepth(), peerDepth), threads, ops, Twins.problem());
        deviceFacts.put("maxInline", String.valueOf(probe.maxInline()));
        return probe;
    }

    public Fit fit(PlannedRow row) {
        int needed = row.ownThreads() * (peerIsLocal ? 2 : 1);
        Fit fit = needed > cpusOfBothEnds() || row.ownThreads() > Cpus.allowed().size()
                ? new Fit.Skipped("its threads" + (peerIsLocal ? " and the peer's" : "") + " need " + needed
                        + " CPUs; -t runs them on fewer")
                : row.fit(Objects.requireNonNull(probe), bindings);
        // A peer that has gone is no reason to skip a row.
        control().ifPresent(Control::check);
        return fit;
    }

    /** srun or mpirun may have bound a peer on this host to other CPUs than ours. */
    long cpusOfBothEnds() {
        List<Integer> theirs =
                peerIsLocal && peerFacts.containsKey("affinity") ? Cpus.parse(peerFacts.get("affinity")) : List.of();
        return Stream.concat(Cpus.allowed().stream(), theirs.stream())
                .distinct()
                .count();
    }

    /** What the steps so far have learnt; empty if the device did not open. */
    public Map<String, String> deviceFacts() {
        return deviceFacts;
    }

    /** Empty if no peer has answered. */
    public Map<String, String> peerFacts() {
        return peerFacts;
    }

    /** The connection that reserves the peer for this run. */
    public Optional<Control> control() {
        return Optional.ofNullable(session).map(Node.Session::control);
    }

    Adapter adapter() {
        return Objects.requireNonNull(adapter);
    }

    @Nullable
    Peer peer() {
        return peer;
    }

    Optional<ProcessHandle> ownPeer() {
        return Optional.ofNullable(ownPeer).map(OwnPeer::handle);
    }

    /** Whether the peer runs on this host. */
    boolean peerIsLocal() {
        return peerIsLocal;
    }

    String runName() {
        return runName;
    }
}
