package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bench.fork.ForkSettings;
import dev.verbsbench.bench.fork.OwnPeer;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.fork.Workload;
import dev.verbsbench.bench.launcher.contention.DeviceContention;
import dev.verbsbench.bench.launcher.plan.Fit;
import dev.verbsbench.bench.launcher.plan.Placement;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bindings.Port;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.PeerException;
import dev.verbsbench.fixtures.internal.FixtureException;
import dev.verbsbench.fixtures.internal.Owner;
import dev.verbsbench.fixtures.internal.control.Control;
import dev.verbsbench.fixtures.internal.control.PeerAddress;
import dev.verbsbench.fixtures.internal.control.Token;
import dev.verbsbench.fixtures.internal.device.Adapter;
import dev.verbsbench.fixtures.internal.host.Cpus;
import dev.verbsbench.fixtures.internal.host.HostFacts;
import dev.verbsbench.fixtures.internal.link.Endpoint;
import dev.verbsbench.fixtures.internal.link.Shape;
import dev.verbsbench.fixtures.internal.peer.Peer;
import dev.verbsbench.results.BadInputException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that forks need, set up and proved once: the device, the peer, the CPUs and the machine's JMH lock. */
final class RunEnvironment {
    private final Adapter adapter;
    private final DeviceContention contention;
    private final Map<String, String> device;
    private final Map<String, String> client = HostFacts.collect();
    private final Map<String, String> peerFacts = new LinkedHashMap<>();
    private final List<String> warnings = new ArrayList<>();
    private final ForkSettings settings;
    private final Probe probe;
    private @Nullable Control session;
    private @Nullable ProcessHandle ownPeer;

    RunEnvironment(Owner owner, Plan plan, RunOptions options) {
        this(owner, plan, options, true);
    }

    private RunEnvironment(Owner owner, Plan plan, RunOptions options, boolean measures) {
        Adapter adapter = owner.own(asUsage(() -> Adapter.open(options.device())));
        this.adapter = adapter;
        PeerAddress address = options.peer();
        warnings.addAll(options.warnings());
        boolean startsPeer = address == null && plan.rows().stream().anyMatch(PlannedRow::needsPeer);
        // A suite's rows with more threads get cores as far as there are any, without unpinning the other rows.
        int placed = Math.max(
                plan.threads(),
                Math.min(
                        plan.mostThreads(),
                        Cpus.separateCores(Cpus.near(adapter.device().name())).size() / (startsPeer ? 2 : 1)));
        Placement placement = asUsage(() -> Placement.of(
                options.cpus(), options.peerCpus(), adapter.device().name(), placed, startsPeer));
        requireVectors(
                options.vectors().client(),
                adapter.device().completionVectors(),
                adapter.device().name());
        if (measures) {
            JmhLock.take(owner);
        }
        String run = Token.nonce();
        contention = new DeviceContention(owner, adapter.device().name(), run);
        device = adapter.facts();
        Optional.ofNullable(device.remove("rdmaCore")).ifPresent(version -> client.put("rdmaCore", version));

        Peer peer = null;
        if (address != null) {
            peer = new Peer(address, options.token(), run);
        } else if (startsPeer) {
            OwnPeer own = owner.own(OwnPeer.start(adapter.choice(), placement.peer(), run));
            ownPeer = own.handle();
            peer = own.peer();
        }
        int maxDepth = peer == null ? proveAlone(adapter) : prove(owner, adapter, peer);

        if (peerFacts.getOrDefault("device.completionVectors", "").matches("\\d{1,9}")) {
            requireVectors(
                    options.vectors().server(),
                    Integer.parseInt(peerFacts.get("device.completionVectors")),
                    "the peer's " + peerFacts.get("device.name"));
        }
        Optional<String> twinsProblem = Twins.problem();
        boolean paired = options.paired() && twinsProblem.isEmpty() && plan.ownsThreads();
        if (options.paired() && !paired) {
            warnings.add("nothing is paired with C: "
                    + twinsProblem.orElse("-Djmh.executor leaves the benchmark threads to JMH, unpinned"));
        }
        probe = new Probe(
                adapter,
                peer,
                maxDepth,
                plan.threads(),
                plan.jmh().getOperationsPerInvocation().orElse(null),
                twinsProblem);
        device.put("maxInline", String.valueOf(probe.maxInline()));
        List<Integer> cpus = plan.ownsThreads() ? placement.benchmark() : List.of();
        client.put("pinnedTo", cpus.isEmpty() ? "none" : Cpus.format(cpus));
        checkPlacement(cpus, plan.threads());
        settings = new ForkSettings(privateFolder(owner), adapter.choice(), peer, cpus, options.vectors(), paired);
    }

    /** For asking which rows fit. It leaves the JMH lock alone, so it can be had while a run is under way. */
    static RunEnvironment forListing(Owner owner, Plan plan, RunOptions options) {
        return new RunEnvironment(owner, plan, options, false);
    }

    /** A wrong device or CPU is the user's to change, and nothing has run yet. */
    private static <T> T asUsage(Supplier<T> step) {
        try {
            return step.get();
        } catch (FixtureException | VerbsException e) {
            throw new BadInputException(String.valueOf(e.getMessage()));
        }
    }

    private static void requireVectors(List<Integer> wanted, int count, String device) {
        int highest = Collections.max(wanted);
        if (highest > 0 && highest >= count) {
            throw new BadInputException(
                    device + " has no completion vector " + highest + "; choose from 0 to " + Math.max(count - 1, 0));
        }
    }

    private int proveAlone(Adapter adapter) {
        try (Owner trial = new Owner()) {
            notePath(Endpoint.selfConnected(trial, adapter, Shape.plain(1, Workload.MESSAGE_SIZE)));
        }
        return adapter.maxDepth();
    }

    private int prove(Owner owner, Adapter adapter, Peer peer) {
        Peer.Visit visit = peer.visit(owner);
        session = visit.control();
        peerFacts.putAll(visit.welcome().fields());
        visit.requireMatch(adapter);
        try (Owner trial = new Owner()) {
            notePath(peer.link(trial, adapter, Shape.plain(1, Workload.MESSAGE_SIZE))
                    .endpoint());
        } catch (PeerException e) {
            if (adapter.isBuiltin() && ownPeer == null && e.kind() == PeerException.Kind.BROKEN_PATH) {
                throw new FixtureException(
                        e.getMessage() + ". The built-in device joins only processes of one user in one PID namespace;"
                                + " start the server as this user, or leave out --peer",
                        e);
            }
            throw e;
        }
        return (int) Math.min(adapter.maxDepth(), visit.welcome().number("device.maxDepth", 2, Integer.MAX_VALUE));
    }

    private void notePath(Endpoint endpoint) {
        device.putAll(endpoint.facts());
        device.remove("inlineGranted");
    }

    private void checkPlacement(List<Integer> cpus, int threads) {
        String theirs = peerFacts.getOrDefault("pinnedTo", "none");
        if (!peerIsHere()) {
            return;
        }
        if (cpusOfBoth() < 2L * threads
                || (!theirs.equals("none")
                        && Cpus.parse(theirs).stream().limit(threads).anyMatch(cpus::contains))) {
            warnings.add(
                    "the benchmark and its peer share a CPU, so each waits for the other; use fewer threads, other CPUs or a second host");
        }
    }

    /** A launcher may have bound a peer on this host to other CPUs than ours. */
    private long cpusOfBoth() {
        List<Integer> theirs =
                peerIsHere() && peerFacts.containsKey("affinity") ? Cpus.parse(peerFacts.get("affinity")) : List.of();
        return Stream.concat(Cpus.allowed().stream(), theirs.stream())
                .distinct()
                .count();
    }

    private static Path privateFolder(Owner owner) {
        try {
            Path folder = Files.createTempDirectory(
                    "verbsbench-run",
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            folder.toFile().deleteOnExit();
            owner.own(() -> {
                try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
                    for (Path file : files) {
                        Files.delete(file);
                    }
                }
                Files.delete(folder);
            });
            return folder;
        } catch (IOException e) {
            throw new FixtureException(
                    "cannot make a temporary folder (" + e + "); name a writable one with java -Djava.io.tmpdir=DIR",
                    e);
        }
    }

    boolean peerIsHere() {
        return Objects.equals(peerFacts.get("host"), client.get("host"));
    }

    /** Throws once the peer is known to be gone. */
    void checkPeer() {
        if (session != null) {
            session.check();
        }
    }

    /** Tells {@code listener}, on another thread, why the connection to the peer has ended. */
    void watchPeer(Consumer<String> listener) {
        Control watched = session;
        if (watched != null) {
            Thread.ofPlatform().daemon().name("verbsbench-peer-watch").start(() -> {
                try {
                    while (true) {
                        watched.poll(Duration.ofDays(1));
                    }
                } catch (FixtureException e) {
                    listener.accept(String.valueOf(e.getMessage()));
                }
            });
        }
    }

    /** Throws if the port is no longer active. */
    void checkPort() {
        Port port;
        try {
            port = adapter.device().port(adapter.port().number());
        } catch (VerbsException e) {
            throw new FixtureException(adapter.device().name() + " no longer answers: " + e.getMessage(), e);
        }
        if (!port.isActive()) {
            throw new FixtureException("the link went down: " + adapter.device().name() + " port " + port.number()
                    + " is " + port.state() + "; check the cable, the switch and the network interface");
        }
    }

    /** After a row has failed: why no other could succeed either, if that is so. */
    Optional<String> breakdown(PlannedRow failed) {
        try (Owner trial = new Owner()) {
            checkPort();
            Peer peer = settings.peer();
            if (failed.needsPeer() && session != null && peer != null) {
                session.poll(Probe.HEARTBEAT_LAG);
                peer.link(trial, trial.own(Adapter.open(settings.device())), Shape.plain(1, Workload.MESSAGE_SIZE));
            }
            return Optional.empty();
        } catch (FixtureException | VerbsException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    boolean hasCompany() {
        contention.join();
        return contention.isPresent();
    }

    Optional<ProcessHandle> ownPeer() {
        return Optional.ofNullable(ownPeer);
    }

    ForkSettings settings() {
        return settings;
    }

    Fit fit(PlannedRow row) {
        int needed = row.ownThreads() * (peerIsHere() ? 2 : 1);
        Fit fit = needed > cpusOfBoth() || row.ownThreads() > Cpus.allowed().size()
                ? new Fit.Skipped("its threads" + (peerIsHere() ? " and the peer's" : "") + " need " + needed
                        + " CPUs; -t runs them on fewer")
                : row.fit(probe);
        checkPeer();
        return fit;
    }

    /** The plan's rows, and those that a sweep gains from the device's limits. */
    List<PlannedRow> rows(Plan plan) {
        return plan.rowsWith(probe.maxInline());
    }

    Map<String, String> device() {
        return device;
    }

    Map<String, String> client() {
        return client;
    }

    Map<String, String> peer() {
        return peerFacts;
    }

    List<String> warnings() {
        return warnings;
    }
}
