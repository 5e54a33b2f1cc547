package dev.verbsbench.bench.launcher.doctor;

import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.fork.ServerServices;
import dev.verbsbench.bench.fork.Workload;
import dev.verbsbench.bench.launcher.plan.Fit;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bench.launcher.run.DiskSpace;
import dev.verbsbench.fixtures.internal.Owner;
import dev.verbsbench.fixtures.internal.control.PeerAddress;
import dev.verbsbench.fixtures.internal.control.Token;
import dev.verbsbench.fixtures.internal.device.Adapter;
import dev.verbsbench.fixtures.internal.device.DeviceChoice;
import dev.verbsbench.fixtures.internal.link.Endpoint;
import dev.verbsbench.fixtures.internal.link.Shape;
import dev.verbsbench.fixtures.internal.peer.Peer;
import dev.verbsbench.fixtures.internal.peer.Server;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes a run's own steps up to its first fork: the device, the peer, a round trip, and the fit of each row. */
final class TrialRun {
    private final Map<String, String> device = new LinkedHashMap<>();
    private final Map<String, String> peerFacts = new TreeMap<>();
    private final Map<Attempt.Step, String> problems = new TreeMap<>();
    private final List<Attempt.Benchmark> benchmarks = new ArrayList<>();
    private final @Nullable PeerAddress address;
    private @Nullable Adapter adapter;
    private @Nullable Peer peer;
    private Peer.@Nullable Visit visit;
    private @Nullable InetAddress control;
    private @Nullable String roundTrip;

    /** Without an address, the peer is a server in this JVM. */
    TrialRun(@Nullable PeerAddress address) {
        this.address = address;
        this.control = address == null ? InetAddress.getLoopbackAddress() : null;
    }

    Attempt attempt(DeviceChoice choice, Token token, List<PlannedRow> rows) {
        Owner owner = new Owner();
        step(Attempt.Step.DEVICE, () -> open(owner, choice));
        // A named peer is called even without a device, so that both faults show at once.
        if (address != null) {
            step(Attempt.Step.PEER, () -> call(owner, new Peer(address, token, Token.nonce())));
        } else if (problems.isEmpty()) {
            step(Attempt.Step.PEER, () -> call(owner, serveHere(owner)));
        }
        if (problems.isEmpty()) {
            step(Attempt.Step.PATH, this::travel);
        }
        if (problems.isEmpty()) {
            step(Attempt.Step.BENCHMARKS, () -> fit(rows));
        }
        step(Attempt.Step.DEVICE, owner::close);
        // A run looks at this first. Here it comes last, so that it hides no other fault.
        step(Attempt.Step.TEMPORARY, DiskSpace::requireTemporary);
        return new Attempt(
                device, address == null ? null : address.toString(), peerFacts, roundTrip, problems, benchmarks);
    }

    /** The local address of the control connection, which the choice of a GID depends on. */
    @Nullable
    InetAddress control() {
        return control;
    }

    private void step(Attempt.Step step, Runnable action) {
        Optional.ofNullable(FailureText.of(action)).ifPresent(problem -> problems.putIfAbsent(step, problem));
    }

    private void open(Owner owner, DeviceChoice choice) {
        adapter = owner.own(Adapter.open(choice));
        device.putAll(adapter.facts());
    }

    private Peer serveHere(Owner owner) {
        Token token = Token.random();
        InetAddress loopback = InetAddress.getLoopbackAddress();
        Server server = owner.own(new Server(
                new InetSocketAddress(loopback, 0),
                ServerServices.settings(Objects.requireNonNull(adapter).choice(), token, List.of(), _ -> {})));
        // If it stops accepting, the next call fails and says so.
        Thread.ofPlatform().daemon().name("verbsbench-doctor-peer").start(() -> FailureText.of(server::serve));
        return new Peer(new PeerAddress(loopback.getHostAddress(), server.port()), token, Token.nonce());
    }

    private void call(Owner owner, Peer called) {
        peer = called;
        visit = called.visit(owner);
        control = visit.control().localAddress();
        if (address != null) {
            peerFacts.putAll(visit.welcome().fields());
        }
        if (adapter != null) {
            visit.requireMatch(adapter);
        }
    }

    private void travel() {
        try (Owner owner = new Owner()) {
            Endpoint endpoint = Objects.requireNonNull(peer)
                    .link(owner, Objects.requireNonNull(adapter), Shape.plain(1, Workload.MESSAGE_SIZE))
                    .endpoint();
            roundTrip = endpoint.queuePair().attributesInForce();
        }
    }

    private void fit(List<PlannedRow> rows) {
        Adapter open = Objects.requireNonNull(adapter);
        long theirs = Objects.requireNonNull(visit).welcome().number("device.maxDepth", 2, Integer.MAX_VALUE);
        Probe probe = new Probe(open, peer, (int) Math.min(open.maxDepth(), theirs), 1, null, Twins.problem());
        device.put("maxInline", String.valueOf(probe.maxInline()));
        rows.stream()
                .collect(Collectors.groupingBy(PlannedRow::shortName, TreeMap::new, Collectors.toList()))
                .forEach((name, its) -> benchmarks.add(fit(name, its, probe)));
    }

    private static Attempt.Benchmark fit(String name, List<PlannedRow> rows, Probe probe) {
        Map<String, List<String>> skipped = new LinkedHashMap<>();
        int runnable = 0;
        for (PlannedRow row : rows) {
            if (row.fit(probe) instanceof Fit.Skipped(String reason)) {
                skipped.computeIfAbsent(reason, _ -> new ArrayList<>()).add(row.toString());
            } else {
                runnable++;
            }
        }
        List<Attempt.Skip> skips = new ArrayList<>();
        skipped.forEach((reason, its) -> skips.add(new Attempt.Skip(reason, its)));
        return new Attempt.Benchmark(name, rows.size(), runnable, skips);
    }
}
