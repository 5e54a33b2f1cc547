package dev.verbsbench.bench.launcher.doctor;

import dev.verbsbench.fixtures.DeviceChoice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Judges the libraries and each device: every step from the kernel's driver to a usable GID. */
final class DeviceDiagnosis {
    private static final String PACKAGES = "Debian and Ubuntu: ibverbs-providers; Red Hat and SUSE: libibverbs";

    private final Host host;
    private final DeviceChoice choice;
    private final Attempt attempt;
    private final List<DoctorFinding> findings = new ArrayList<>();

    private DeviceDiagnosis(Host host, DeviceChoice choice, Attempt attempt) {
        this.host = host;
        this.choice = choice;
        this.attempt = attempt;
    }

    static List<DoctorFinding> of(Host host, DeviceChoice choice, Attempt attempt) {
        DeviceDiagnosis diagnosis = new DeviceDiagnosis(host, choice, attempt);
        diagnosis.libraries();
        host.devices().forEach(diagnosis::device);
        diagnosis.chosenDevice();
        return diagnosis.findings;
    }

    /** A fault is an error only on a device that runs would have taken, and only if they found no other. */
    private DoctorFinding.Level level(Host.Nic nic) {
        boolean wanted = choice.name() == null || choice.name().equals(nic.name());
        return wanted && attempt.device().isEmpty() ? DoctorFinding.Level.ERROR : DoctorFinding.Level.WARNING;
    }

    private void libraries() {
        Host.Software software = host.software();
        List<Host.Nic> real = host.devices().stream()
                .filter(nic -> !nic.isBuiltin() && !nic.isSimulated())
                .toList();
        if (software.libibverbsProblem() == null) {
            findings.add(DoctorFinding.ok("library", software.libibverbs() + ", rdma-core " + software.rdmaCore()));
        } else {
            DoctorFinding.Level level = real.stream()
                    .map(this::level)
                    .max(Comparator.naturalOrder())
                    .orElse(DoctorFinding.Level.WARNING);
            findings.add(DoctorFinding.fromMessage(
                    level, "library", software.libibverbsProblem(), "install rdma-core again"));
        }
        if (software.bundledProblem() != null) {
            findings.add(
                    DoctorFinding.warning(
                            "library",
                            software.bundledProblem() + ", so the rows that need it are skipped",
                            "name a writable folder that is not mounted noexec with java -Djava.io.tmpdir=DIR, or build the jar on this host"));
        }
        if (DeviceChoice.SIMULATED.equals(choice.name())) {
            findings.add(
                    DoctorFinding.ok(
                            "device",
                            choice.name()
                                    + " shows the CPU cost of the mlx5 driver, the binding and the JDK; PCIe and the wire are missing"));
        } else if (real.isEmpty()) {
            findings.add(
                    DoctorFinding.warning(
                            "device",
                            "this machine has no RDMA device; the built-in one shows the cost of the binding and the JDK, not of a NIC",
                            "--device mlx5-sim measures the real mlx5 driver without a NIC. If this machine has one, load its driver, as with `modprobe mlx5_ib`; in a container, pass the device in"));
        } else if (software.librdmacmProblem() != null) {
            findings.add(DoctorFinding.fromMessage(
                    DoctorFinding.Level.WARNING, "library", software.librdmacmProblem(), "install rdma-core again"));
        } else if (software.rdmaCmFile().access() != Host.FileAccess.GRANTED) {
            findings.add(access(DoctorFinding.Level.WARNING, "rdma_cm", software.rdmaCmFile(), "rdma_ucm"));
        }
    }

    private static DoctorFinding access(DoctorFinding.Level level, String user, Host.DeviceFile file, String module) {
        return file.access() == Host.FileAccess.MISSING
                ? new DoctorFinding(
                        level,
                        "access",
                        user + " needs " + file.path() + ", which does not exist",
                        "run `modprobe " + module + "`; in a container, pass /dev/infiniband in")
                : new DoctorFinding(
                        level,
                        "access",
                        user + " needs " + file.path() + ", which this user may not read and write",
                        "join the group that `ls -l " + file.path() + "` shows, or have root run `chmod a+rw` on it");
    }

    private void device(Host.Nic nic) {
        // Opening it for the run gives the better message.
        if (nic.isSimulated()) {
            return;
        }
        if (!nic.isBuiltin()) {
            provider(nic);
        } else if (nic.problem() != null) {
            findings.add(new DoctorFinding(
                    level(nic),
                    "device",
                    "the built-in device does not open: " + nic.problem(),
                    "name a writable folder that is not mounted noexec with java -Djava.io.tmpdir=DIR"));
        }
        List<Host.NicPort> wanted = nic.ports().stream()
                .filter(port -> choice.port() == null || choice.port() == port.number())
                .toList();
        boolean noneActive = wanted.stream().noneMatch(Host.NicPort::isActive);
        for (Host.NicPort port : wanted) {
            String name = nic.name() + " port " + port.number();
            if (port.isActive()) {
                gid(name, port, level(nic));
            } else {
                findings.add(down(name, port, noneActive ? level(nic) : DoctorFinding.Level.WARNING));
            }
        }
    }

    /** libibverbs also leaves out a device whose file is missing, so the provider is blamed only when the file is there. */
    private void provider(Host.Nic nic) {
        Host.DeviceFile file = nic.attachment().file();
        String driver = nic.attachment().driver();
        if (file == null) {
            findings.add(new DoctorFinding(
                    level(nic),
                    "access",
                    "the kernel does not offer " + nic.name() + " to programs",
                    "run `modprobe ib_uverbs`"));
        } else if (file.access() != Host.FileAccess.GRANTED) {
            findings.add(access(level(nic), nic.name(), file, "ib_uverbs"));
        } else if (nic.problem() != null) {
            findings.add(new DoctorFinding(
                    level(nic),
                    "device",
                    nic.name() + " does not open: " + nic.problem(),
                    "check that a container or cgroup allows " + file.path()
                            + ", and that rdma-core and the kernel's driver come from one source; dmesg may say more"));
        } else if (nic.listed()) {
            findings.add(
                    DoctorFinding.ok("provider", nic.name() + " has its provider, and opens through " + file.path()));
        } else if (host.software().libibverbsProblem() == null) {
            findings.add(new DoctorFinding(
                    level(nic),
                    "provider",
                    "libibverbs has no provider for " + nic.name()
                            + (driver == null ? "" : ", whose driver is " + driver),
                    "install it (" + PACKAGES + "), and check that /etc/libibverbs.d names it"));
        }
    }

    private static DoctorFinding down(String name, Host.NicPort port, DoctorFinding.Level level) {
        String fix;
        if (port.state().equals("INIT") || port.state().equals("ARMED")) {
            fix = "the link is up but not configured; start a subnet manager, such as opensm, on the fabric";
        } else if (port.linkLayer().equals("Ethernet")) {
            fix =
                    "bring its interface up (`rdma link` names it, `ip link set NAME up`), and check the cable and the switch";
        } else {
            fix = "Disabled".equals(port.physicalState())
                    ? "enable it with ibportstate"
                    : "check the cable and the switch's port";
        }
        String physical = port.physicalState() == null ? "" : " (" + port.physicalState() + ")";
        return new DoctorFinding(level, "port", name + " is " + port.state() + physical, fix);
    }

    private void gid(String name, Host.NicPort port, DoctorFinding.Level level) {
        Host.GidTable table = port.gids();
        if (!table.usable()) {
            findings.add(DoctorFinding.fromMessage(level, "gid", table.why(), "check the table with `ibv_devinfo -v`"));
        }
        for (Host.Slot slot : table.entries()) {
            if (!Objects.equals(table.pick(), slot.index())) {
                continue;
            }
            String text = name + " would use GID " + slot.index() + " (" + slot.gid() + ", " + slot.type() + ")";
            if (port.linkLayer().equals("Ethernet")
                    && (slot.linkLocal() || slot.type().equals("ROCE_V1"))) {
                findings.add(DoctorFinding.warning(
                        "gid",
                        text + ", which no router forwards",
                        choice.gidIndex() == null
                                ? "for a peer beyond this network segment, give the port's interface a routed address and use RoCE v2"
                                : "leave out --gid-index, or name a RoCE v2 entry that is not link-local"));
            } else {
                findings.add(DoctorFinding.ok("gid", text + ": " + table.why()));
            }
        }
    }

    /** The error from opening the device is given unless an error above already accounts for it. */
    private void chosenDevice() {
        String problem = attempt.problems().get(Attempt.Step.DEVICE);
        if (problem == null) {
            findings.add(DoctorFinding.ok(
                    "device",
                    "runs use " + attempt.device().get("name") + " port "
                            + attempt.device().get("port")));
        } else if (findings.stream().noneMatch(finding -> finding.level() == DoctorFinding.Level.ERROR)) {
            findings.add(DoctorFinding.fromMessage(
                    DoctorFinding.Level.ERROR,
                    "device",
                    problem,
                    "choose another device with --device; dmesg may say more"));
        }
    }
}
