package dev.verbsbench.bench.launcher.doctor;

import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bench.host.Cpus;
import dev.verbsbench.bench.host.HostFacts;
import dev.verbsbench.bench.host.LockLimit;
import dev.verbsbench.bench.launcher.boot.InstalledJdks;
import dev.verbsbench.bindings.ConnectionManager;
import dev.verbsbench.bindings.Device;
import dev.verbsbench.bindings.DeviceAttributes;
import dev.verbsbench.bindings.GidEntry;
import dev.verbsbench.bindings.Port;
import dev.verbsbench.bindings.Verbs;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.GidRule;
import dev.verbsbench.fixtures.SimulatedNic;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a host has. Nothing that is missing or broken stops it. */
final class HostSurvey {
    private final Path root;
    private final DeviceChoice choice;
    private final @Nullable InetAddress control;
    private final List<String> listed = new ArrayList<>();
    private @Nullable Verbs verbs;
    private @Nullable String library;
    private @Nullable String version;

    /** {@code root} holds sys and dev, and {@code control} is the control connection's local address. */
    HostSurvey(Path root, DeviceChoice choice, @Nullable InetAddress control) {
        this.root = root;
        this.choice = choice;
        this.control = control;
    }

    Host host(Supplier<Verbs> system) {
        String platformProblem = FailureText.of(Verbs::requireSupportedPlatform);
        String libraryProblem = FailureText.of(() -> load(system.get()));
        Host.Software software = new Host.Software(
                platformProblem,
                library,
                version,
                libraryProblem,
                FailureText.of(ConnectionManager::system),
                file("rdma_cm"),
                platformProblem == null ? Twins.problem().orElse(null) : null);
        List<Host.Nic> devices = new ArrayList<>();
        children(root.resolve("sys/class/infiniband")).forEach(folder -> devices.add(kernelDevice(folder)));
        if (platformProblem == null && DeviceChoice.SIMULATED.equals(choice.name())) {
            devices.add(bundled(DeviceChoice.SIMULATED, SimulatedNic::load));
        } else if (platformProblem == null && (devices.isEmpty() || DeviceChoice.BUILTIN.equals(choice.name()))) {
            devices.add(bundled(DeviceChoice.BUILTIN, () -> Verbs.load(Adapter.builtinLibrary())));
        }
        return new Host(HostFacts.collect(), software, devices, LockLimit.ofThisProcess(), jdks(), processors());
    }

    private void load(Verbs loaded) {
        verbs = loaded;
        library = loaded.path().toString();
        version = Adapter.rdmaCoreVersion(loaded);
        listed.addAll(loaded.deviceNames());
    }

    private Host.Nic kernelDevice(Path folder) {
        String name = name(folder);
        Host.Attachment attachment = new Host.Attachment(
                driver(folder),
                children(root.resolve("sys/class/infiniband_verbs")).stream()
                        .filter(node -> name.equals(read(node.resolve("ibdev"))))
                        .map(node -> file(name(node)))
                        .findFirst()
                        .orElse(null),
                Optional.ofNullable(read(folder.resolve("device/numa_node")))
                        .filter(text -> text.matches("\\d{1,9}"))
                        .map(Integer::valueOf)
                        .orElse(null),
                Optional.ofNullable(read(folder.resolve("device/local_cpulist")))
                        .map(Cpus::parse)
                        .orElse(List.of()));
        Map<String, Object> capabilities = new LinkedHashMap<>();
        List<Host.NicPort> ports = new ArrayList<>();
        String problem = listed.contains(name)
                ? FailureText.of(() -> query(Objects.requireNonNull(verbs), folder, capabilities, ports))
                : null;
        if (ports.isEmpty()) {
            children(folder.resolve("ports")).forEach(port -> ports.add(unopened(port)));
        }
        return new Host.Nic(
                name, Adapter.kindOf(name), attachment, listed.contains(name), problem, capabilities, ports);
    }

    private Host.Nic bundled(String name, Supplier<Verbs> library) {
        Map<String, Object> capabilities = new LinkedHashMap<>();
        List<Host.NicPort> ports = new ArrayList<>();
        Path folder = root.resolve("sys/class/infiniband").resolve(name);
        String problem = FailureText.of(() -> query(library.get(), folder, capabilities, ports));
        return new Host.Nic(
                name,
                Adapter.kindOf(name),
                new Host.Attachment(null, null, null, List.of()),
                true,
                problem,
                capabilities,
                ports);
    }

    private void query(Verbs from, Path folder, Map<String, Object> capabilities, List<Host.NicPort> ports) {
        try (Device device = from.open(name(folder))) {
            DeviceAttributes has = device.attributes();
            capabilities.put("firmware", has.firmware());
            capabilities.put("queuePairs", has.maxQueuePairs());
            capabilities.put("queueDepth", has.maxWorkRequests());
            capabilities.put("completions", has.maxCompletions());
            capabilities.put("completionVectors", device.completionVectors());
            capabilities.put("outgoingReads", has.maxOutgoingReads());
            capabilities.put("deviceMemory", has.maxDeviceMemory());
            capabilities.put("atomics", has.hasAtomics());
            capabilities.put("sharedReceives", has.maxSharedReceives() > 0);
            capabilities.put("onDemandPaging", has.hasOnDemandPaging());
            capabilities.put("timestamps", device.hasCompletionTimestamps());
            for (int number = 1; number <= has.ports(); number++) {
                Port port = device.port(number);
                Path sysfs = folder.resolve("ports/" + number);
                ports.add(new Host.NicPort(
                        number,
                        port.state(),
                        port.isEthernet() ? "Ethernet" : "InfiniBand",
                        word(sysfs.resolve("phys_state")),
                        read(sysfs.resolve("rate")),
                        port.mtu(),
                        port.isEthernet() ? null : port.lid(),
                        gids(device, port, sysfs)));
            }
        }
    }

    private Host.GidTable gids(Device device, Port port, Path sysfs) {
        if (device.name().equals(DeviceChoice.BUILTIN) && port.isEthernet()) {
            return new Host.GidTable(List.of(), null, "this port carries only raw frames", true);
        }
        List<Host.Slot> slots = new ArrayList<>();
        try {
            for (GidEntry entry : device.gids(port.number())) {
                slots.add(new Host.Slot(
                        entry.index(),
                        entry.gid().toString(),
                        entry.type().name(),
                        entry.gid().isLinkLocal(),
                        read(sysfs.resolve("gid_attrs/ndevs/" + entry.index()))));
            }
            return GidRule.forPort(device, port, choice.gidIndex(), control, null)
                    .map(pick -> new Host.GidTable(slots, pick.entry().index(), pick.why(), true))
                    .orElseGet(() -> new Host.GidTable(
                            slots, null, device.isIwarp() ? "rdma_cm finds the path" : "the LID is enough", true));
        } catch (FixtureException | VerbsException e) {
            return new Host.GidTable(slots, null, String.valueOf(e.getMessage()), false);
        }
    }

    private static Host.NicPort unopened(Path port) {
        return new Host.NicPort(
                Integer.parseInt(name(port)),
                Objects.requireNonNullElse(word(port.resolve("state")), "unknown"),
                Objects.requireNonNullElse(read(port.resolve("link_layer")), "unknown"),
                word(port.resolve("phys_state")),
                read(port.resolve("rate")),
                null,
                null,
                new Host.GidTable(List.of(), null, "the device does not open", true));
    }

    private Host.DeviceFile file(String name) {
        Path file = root.resolve("dev/infiniband").resolve(name);
        Host.FileAccess access = Files.isReadable(file) && Files.isWritable(file)
                ? Host.FileAccess.GRANTED
                : Files.notExists(file) ? Host.FileAccess.MISSING : Host.FileAccess.DENIED;
        return new Host.DeviceFile(file.toString(), access);
    }

    private static @Nullable String driver(Path device) {
        try {
            return name(Files.readSymbolicLink(device.resolve("device/driver")));
        } catch (IOException e) {
            return null;
        }
    }

    private static List<Host.Jdk> jdks() {
        Path running = Path.of(System.getProperty("java.home"));
        List<Host.Jdk> jdks = new ArrayList<>();
        jdks.add(new Host.Jdk(System.getProperty("java.version"), running.toString(), true));
        for (Path home : InstalledJdks.from(InstalledJdks.OLDEST_FOR_FORKS)) {
            if (!home.equals(running)) {
                String release = Objects.requireNonNullElse(read(home.resolve("release")), "");
                jdks.add(new Host.Jdk(
                        release.replaceFirst("(?s).*\\bJAVA_VERSION=\"([^\"]*).*", "$1"), home.toString(), false));
            }
        }
        return jdks;
    }

    private Host.Processors processors() {
        List<Integer> allowed = Cpus.allowed();
        Set<String> governors = new TreeSet<>();
        for (int cpu : allowed) {
            Optional.ofNullable(read(root.resolve("sys/devices/system/cpu/cpu" + cpu + "/cpufreq/scaling_governor")))
                    .ifPresent(governors::add);
        }
        return new Host.Processors(allowed, Cpus.separateCores(allowed).size(), governors);
    }

    private static List<Path> children(Path folder) {
        return Stream.ofNullable(folder.toFile().list())
                .flatMap(Stream::of)
                .sorted()
                .map(folder::resolve)
                .toList();
    }

    private static String name(Path path) {
        return String.valueOf(path.getFileName());
    }

    private static @Nullable String read(Path file) {
        return HostFacts.read(file.toString()).filter(text -> !text.isEmpty()).orElse(null);
    }

    /** Sysfs writes a state as {@code 4: ACTIVE}. */
    private static @Nullable String word(Path file) {
        String text = read(file);
        return text == null ? null : text.replaceFirst("^\\d+: ", "");
    }
}
