package dev.verbsbench.bench.launcher.doctor;

import dev.verbsbench.bench.host.LockLimit;
import dev.verbsbench.fixtures.DeviceChoice;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a host has, whether it works or not. The names of these records' components are keys of the JSON output. */
record Host(
        Map<String, String> facts,
        Software software,
        List<Nic> devices,
        LockLimit memlock,
        List<Jdk> jdks,
        Processors cpus) {

    /** {@code platformProblem} is why nothing native can be called; the other problems are those of one library each. */
    record Software(
            @Nullable String platformProblem,
            @Nullable String libibverbs,
            @Nullable String rdmaCore,
            @Nullable String libibverbsProblem,
            @Nullable String librdmacmProblem,
            DeviceFile rdmaCmFile,
            @Nullable String bundledProblem) {}

    /** Whether this user can open a device file. */
    enum FileAccess {
        GRANTED,
        DENIED,
        MISSING;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A file under /dev/infiniband. */
    record DeviceFile(String path, FileAccess access) {}

    /** A device that the kernel has, or the built-in one. {@code listed} says that libibverbs has a provider for it. */
    record Nic(
            String name,
            String kind,
            Attachment attachment,
            boolean listed,
            @Nullable String problem,
            Map<String, Object> capabilities,
            List<NicPort> ports) {
        boolean isSimulated() {
            return name.equals(DeviceChoice.SIMULATED);
        }

        boolean isBuiltin() {
            return name.equals(DeviceChoice.BUILTIN);
        }
    }

    /** How a device is attached to the host, as far as the kernel tells. Without a file, programs cannot reach it. */
    record Attachment(
            @Nullable String driver,
            @Nullable DeviceFile file,
            @Nullable Integer numaNode,
            List<Integer> localCpus) {}

    /** A port. One of a device that does not open has only what sysfs tells. */
    record NicPort(
            int number,
            String state,
            String linkLayer,
            @Nullable String physicalState,
            @Nullable String rate,
            @Nullable Integer mtu,
            @Nullable Integer lid,
            GidTable gids) {
        boolean isActive() {
            return state.equals("ACTIVE");
        }
    }

    /** {@code pick} is the index that a run would use, and {@code why} says why, or why there is none. */
    record GidTable(List<Slot> entries, @Nullable Integer pick, String why, boolean usable) {}

    /** A filled slot of a GID table. */
    record Slot(
            int index,
            String gid,
            String type,
            boolean linkLocal,
            @Nullable String networkInterface) {}

    /** An installed JDK that runs can use. */
    record Jdk(String version, String home, boolean running) {}

    /** The CPUs that this process may use, the cores among them, and their governors. */
    record Processors(List<Integer> allowed, int cores, Set<String> governors) {}
}
