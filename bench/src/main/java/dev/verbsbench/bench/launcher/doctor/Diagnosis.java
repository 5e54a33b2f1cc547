package dev.verbsbench.bench.launcher.doctor;

import dev.verbsbench.bench.host.Cpus;
import dev.verbsbench.bench.host.LockLimit;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.PathSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Judges what was gathered. It reads nothing of the machine, so any host can be made up for it. */
final class Diagnosis {
    private static final String RAISE = "set memlock to unlimited in /etc/security/limits.conf; under Slurm, set"
            + " LimitMEMLOCK=infinity for slurmd and PropagateResourceLimitsExcept=MEMLOCK; in Docker, pass --ulimit memlock=-1";

    private final Host host;
    private final Attempt attempt;
    private final List<DoctorFinding> findings = new ArrayList<>();

    private Diagnosis(Host host, Attempt attempt) {
        this.host = host;
        this.attempt = attempt;
    }

    /** Runs can be made exactly when none of these is an error. */
    static List<DoctorFinding> of(Host host, DeviceChoice choice, Attempt attempt, MemlockNeed need) {
        String platform = host.software().platformProblem();
        if (platform != null) {
            return List.of(new DoctorFinding(
                    DoctorFinding.Level.ERROR,
                    "platform",
                    platform,
                    "measure on x86-64 Linux; the result commands work here"));
        }
        Diagnosis diagnosis = new Diagnosis(host, attempt);
        diagnosis.findings.addAll(DeviceDiagnosis.of(host, choice, attempt));
        diagnosis.failed(Attempt.Step.TEMPORARY, "temporary", "name another with java -Djava.io.tmpdir=DIR");
        // The simulated device locks no memory.
        if (!diagnosis.isSimulated()) {
            diagnosis.memlock(need);
        }
        diagnosis.jdks();
        diagnosis.governor();
        diagnosis.numa();
        diagnosis.peer(need);
        diagnosis.path(choice.path());
        diagnosis.benchmarks(need.suite());
        return diagnosis.findings;
    }

    private boolean isSimulated() {
        return DeviceChoice.SIMULATED.equals(attempt.device().get("name"));
    }

    private void memlock(MemlockNeed need) {
        LockLimit limit = host.memlock();
        String text = "the " + need.suite() + " suite needs about " + MemlockNeed.format(need.bytes()) + " ("
                + need.row() + "), and the limit is "
                + (limit.exempt() ? "lifted by CAP_IPC_LOCK" : MemlockNeed.format(limit.soft()));
        if (limit.allowed() >= need.bytes()) {
            findings.add(DoctorFinding.ok("memlock", text));
        } else {
            String hard = limit.hard() == LockLimit.UNLIMITED ? "unlimited" : String.valueOf(limit.hard() / 1024);
            findings.add(DoctorFinding.warning(
                    "memlock", text, limit.hard() >= need.bytes() ? "run `ulimit -l " + hard + "` first" : RAISE));
        }
    }

    private void jdks() {
        String versions = host.jdks().stream().map(Host.Jdk::version).collect(Collectors.joining(", "));
        findings.add(DoctorFinding.ok(
                "jdk",
                host.jdks().size() == 1
                        ? versions + " is the only JDK found; --jdk PATH names others to compare"
                        : "--jdk all compares " + versions));
    }

    private void governor() {
        Set<String> governors = host.cpus().governors();
        if (governors.isEmpty()) {
            findings.add(DoctorFinding.ok("governor", "the kernel does not scale the clock"));
        } else {
            governors.forEach(governor -> findings.add(governor("the CPU governor", governor)));
        }
    }

    private static DoctorFinding governor(String whose, String governor) {
        return governor.equals("performance")
                ? DoctorFinding.ok("governor", whose + " is performance")
                : DoctorFinding.warning(
                        "governor",
                        whose + " is " + governor + ", so the clock speed may change",
                        "run `cpupower frequency-set -g performance`");
    }

    private void numa() {
        List<Integer> allowed = host.cpus().allowed();
        if (attempt.peerAddress() == null && !isSimulated() && host.cpus().cores() < 2) {
            findings.add(DoctorFinding.warning(
                    "cpus",
                    "this process has one core, which a benchmark and its own peer would share",
                    "allow it two cores, or use a second host with --peer"));
        }
        for (Host.Nic nic : host.devices()) {
            if (!nic.name().equals(attempt.device().get("name"))) {
                continue;
            }
            Integer node = nic.attachment().numaNode();
            List<Integer> local = nic.attachment().localCpus();
            List<Integer> near = allowed.stream().filter(local::contains).toList();
            if (node == null || local.isEmpty()) {
                findings.add(DoctorFinding.ok(
                        "numa",
                        nic.name() + " belongs to no NUMA node; runs choose from CPUs " + Cpus.format(allowed)));
            } else if (near.isEmpty()) {
                findings.add(DoctorFinding.warning(
                        "numa",
                        nic.name() + " is on NUMA node " + node + ", and this process may use only CPUs "
                                + Cpus.format(allowed) + ", which are not",
                        "start it on CPUs " + Cpus.format(local) + ", as with `numactl --cpunodebind=" + node
                                + "` or the launcher's binding"));
            } else {
                findings.add(DoctorFinding.ok(
                        "numa",
                        nic.name() + " is on NUMA node " + node + "; runs choose from its CPUs " + Cpus.format(near)));
            }
        }
    }

    private void peer(MemlockNeed need) {
        failed(Attempt.Step.PEER, "peer", "see what the server printed, and run the same release on both hosts");
        Map<String, String> peer = attempt.peer();
        if (peer.isEmpty()) {
            return;
        }
        findings.add(DoctorFinding.ok(
                "peer",
                peer.get("host") + " answers at " + attempt.peerAddress() + ", with " + peer.get("device.name")));
        differing(
                "portMtu", "the ports' MTUs", "runs take the smaller; set the same MTU on both ports and the switches");
        differing("rdmaCore", "the releases of rdma-core", "for ends that are alike, install the same one on both");
        String memlock = peer.getOrDefault("memlock", "");
        if (memlock.matches("\\d{1,18}") && Long.parseLong(memlock) < need.peerBytes()) {
            findings.add(DoctorFinding.warning(
                    "memlock",
                    "the peer needs about " + MemlockNeed.format(need.peerBytes()) + ", and its limit is "
                            + MemlockNeed.format(Long.parseLong(memlock)),
                    "start the server after `ulimit -l unlimited`; doctor on that host says more"));
        }
        String governor = peer.getOrDefault("governor", "none");
        if (!governor.equals("none")) {
            findings.add(governor("the peer's governor", governor));
        }
    }

    private void differing(String fact, String what, String fix) {
        String here = attempt.device().get(fact);
        String there = attempt.peer().get("device." + fact);
        if (here != null && there != null && !here.equals(there)) {
            findings.add(DoctorFinding.warning("peer", what + " differ: " + here + " here, " + there + " there", fix));
        }
    }

    private void path(PathSettings settings) {
        failed(Attempt.Step.PATH, "path", "raise the memlock limit if the call ran out of memory, and else see dmesg");
        if (attempt.roundTrip() != null) {
            String peer = Objects.requireNonNullElse(
                    attempt.peerAddress(), isSimulated() ? "the model of the NIC" : "a server on loopback");
            findings.add(
                    DoctorFinding.ok("path", "a message went to " + peer + " and back (" + attempt.roundTrip() + ")"));
        }
        settings.unconfirmedBy(attempt.device())
                .forEach(text -> findings.add(DoctorFinding.warning(
                        "path", text, "check the port's or the switch's counters for each priority during a run")));
    }

    private void benchmarks(String suite) {
        failed(Attempt.Step.BENCHMARKS, "benchmarks", "see what the server printed, and try again");
        if (!attempt.problems().isEmpty()) {
            return;
        }
        int rows =
                attempt.benchmarks().stream().mapToInt(Attempt.Benchmark::rows).sum();
        int runnable = attempt.benchmarks().stream()
                .mapToInt(Attempt.Benchmark::runnable)
                .sum();
        String text = runnable + " of the " + suite + " suite's " + rows + " rows can run";
        findings.add(
                runnable == rows
                        ? DoctorFinding.ok("benchmarks", text)
                        : new DoctorFinding(
                                runnable == 0 ? DoctorFinding.Level.ERROR : DoctorFinding.Level.WARNING,
                                "benchmarks",
                                text,
                                "the list of benchmarks says what the others lack; runs skip them"));
    }

    private void failed(Attempt.Step step, String topic, String otherwise) {
        String problem = attempt.problems().get(step);
        if (problem != null) {
            findings.add(DoctorFinding.fromMessage(DoctorFinding.Level.ERROR, topic, problem, otherwise));
        }
    }
}
