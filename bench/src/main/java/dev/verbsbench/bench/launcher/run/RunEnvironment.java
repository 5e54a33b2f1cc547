package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bench.command.Usage;
import dev.verbsbench.bench.fork.ForkSettings;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.host.Cpus;
import dev.verbsbench.bench.host.DeviceCpus;
import dev.verbsbench.bench.host.HostFacts;
import dev.verbsbench.bench.launcher.plan.Placement;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bench.process.Folders;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PeerAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sets up what all forks of a run share: the device, the peer, the CPUs, and the settings that name them. */
final class RunEnvironment {
    private final Preflight preflight;
    private final Map<String, String> client = HostFacts.collect();
    private final Map<String, String> device;
    private final List<String> warnings;
    private final List<PlannedRow> rows;
    private final ForkSettings settings;

    /** Only a run that {@code measures} takes JMH's lock, so that {@code -l} works beside a run. */
    RunEnvironment(Owner owner, Plan plan, RunOptions options, RunTarget target, boolean measures) {
        preflight = new Preflight(owner, plan.jars().bindings());
        warnings = new ArrayList<>(target.warnings());
        Usage.check(() -> preflight.openDevice(options.device().toward(target.peer())));
        Adapter adapter = preflight.adapter();
        String name = adapter.device().name();
        PeerAddress address = target.peer();
        if (address != null) {
            Usage.check(adapter::requireWire);
        }
        boolean startsPeer = address == null
                && !adapter.isSimulated()
                && plan.rows().stream().anyMatch(PlannedRow::needsPeer);
        Placement placement = Usage.checked(() -> place(plan, options, name, startsPeer));
        requireVectors(options.vectors().client(), adapter.device().completionVectors(), name);
        if (measures) {
            JmhLock.take(owner);
        }

        if (address != null) {
            preflight.connect(address, target.token());
        } else if (startsPeer) {
            preflight.startPeer(placement.peer());
        }
        preflight.roundTrip();
        String peerVectors = peer().getOrDefault("device.completionVectors", "");
        if (peerVectors.matches("\\d{1,9}")) {
            requireVectors(
                    options.vectors().server(),
                    Integer.parseInt(peerVectors),
                    "the peer's " + peer().get("device.name"));
        }
        Probe probe = preflight.probeLimits(
                plan.threads(), plan.jmh().getOperationsPerInvocation().orElse(null));
        rows = plan.rowsWith(probe.maxInline());

        List<Integer> cpus = plan.ownsThreads() ? placement.benchmark() : List.of();
        device = new LinkedHashMap<>(preflight.deviceFacts());
        Optional.ofNullable(device.remove("rdmaCore")).ifPresent(version -> client.put("rdmaCore", version));
        client.putAll(DeviceCpus.of(name).facts(cpus, Cpus.allowed()));
        DeviceCpus.warning("the benchmark", client).ifPresent(warnings::add);
        DeviceCpus.warning("the peer", peer()).ifPresent(warnings::add);
        warnings.addAll(adapter.choice().path().unconfirmedBy(device));
        boolean paired = options.paired() && canPair(plan);
        warnOfSharedCpus(cpus, plan.threads());
        settings = new ForkSettings(
                        privateFolder(owner), adapter.choice(), preflight.peer(), cpus, options.vectors(), paired)
                .with(plan.jars().all());
    }

    /** A suite's rows with more threads get cores as far as there are any, without unpinning the other rows. */
    private static Placement place(Plan plan, RunOptions options, String device, boolean startsPeer) {
        int cores = Cpus.separateCores(Cpus.near(device)).size() / (startsPeer ? 2 : 1);
        int threads = Math.max(plan.threads(), Math.min(plan.mostThreads(), cores));
        return Placement.of(options.cpus(), options.peerCpus(), device, threads, startsPeer);
    }

    private static void requireVectors(List<Integer> wanted, int count, String device) {
        int highest = Collections.max(wanted);
        Usage.require(
                highest == 0 || highest < count,
                device + " has no completion vector " + highest + "; choose from 0 to " + Math.max(count - 1, 0));
    }

    private boolean canPair(Plan plan) {
        Optional<String> problem = Twins.problem();
        if (problem.isEmpty() && plan.ownsThreads()) {
            return true;
        }
        warnings.add("nothing is paired with C: "
                + problem.orElse("-Djmh.executor leaves the benchmark threads to JMH, unpinned"));
        return false;
    }

    private void warnOfSharedCpus(List<Integer> cpus, int threads) {
        String theirs = peer().getOrDefault("pinnedTo", "none");
        if (preflight.peerIsLocal()
                && (preflight.cpusOfBothEnds() < 2L * threads
                        || (!theirs.equals("none")
                                && Cpus.parse(theirs).stream().limit(threads).anyMatch(cpus::contains)))) {
            warnings.add(
                    "the benchmark and its peer share a CPU, so each waits for the other; use fewer threads, other CPUs or a second host");
        }
    }

    private static Path privateFolder(Owner owner) {
        try {
            Path folder = Files.createTempDirectory(
                    "verbsbench-run",
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            folder.toFile().deleteOnExit();
            owner.own(() -> Folders.delete(folder));
            return folder;
        } catch (IOException e) {
            throw new FixtureException(
                    "cannot make a temporary folder (" + e + "); name a writable one with java -Djava.io.tmpdir=DIR",
                    e);
        }
    }

    Preflight preflight() {
        return preflight;
    }

    Optional<ProcessHandle> ownPeer() {
        return preflight.ownPeer();
    }

    ForkSettings settings() {
        return settings;
    }

    /** The plan's rows, and those that a sweep gains from the device's limits. */
    List<PlannedRow> rows() {
        return rows;
    }

    Map<String, String> device() {
        return device;
    }

    Map<String, String> client() {
        return client;
    }

    Map<String, String> peer() {
        return preflight.peerFacts();
    }

    List<String> warnings() {
        return warnings;
    }
}
