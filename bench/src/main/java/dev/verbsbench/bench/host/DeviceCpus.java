package dev.verbsbench.bench.host;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The CPUs on a device's NUMA node.
 *
 * @param local those CPUs; none for a device that is on no bus
 */
public record DeviceCpus(List<Integer> local) {
    private static final String PINNED = "pinnedTo";
    private static final String NEAR = "onDeviceNode";

    public static DeviceCpus of(String device) {
        return of(Path.of("/"), device);
    }

    static DeviceCpus of(Path root, String device) {
        return new DeviceCpus(HostFacts.read(root + "/sys/class/infiniband/" + device + "/device/local_cpulist")
                .filter(list -> !list.isEmpty())
                .map(Cpus::parse)
                .orElse(List.of()));
    }

    /** The allowed CPUs on the node, or all of them where it has none there. */
    public List<Integer> preferred(List<Integer> allowed) {
        List<Integer> near = local.stream().filter(allowed::contains).toList();
        return near.isEmpty() ? allowed : near;
    }

    /** What to record of threads that are pinned to these CPUs, or without any run on all that are allowed. */
    public Map<String, String> facts(List<Integer> pinned, List<Integer> allowed) {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put(PINNED, pinned.isEmpty() ? "none" : Cpus.format(pinned));
        if (!local.isEmpty()) {
            facts.put(NEAR, String.valueOf(local.containsAll(pinned.isEmpty() ? allowed : pinned)));
        }
        return facts;
    }

    /** For the {@link #facts} of one end, such as "the peer", if it does not keep to its device's node. */
    public static Optional<String> warning(String end, Map<String, String> facts) {
        String pinned = facts.getOrDefault(PINNED, "none");
        return Optional.of(end
                        + (pinned.equals("none")
                                ? " is not pinned, and may run off"
                                : " runs on CPUs " + pinned + ", which are not all on")
                        + " its device's NUMA node; that adds latency and can lower bandwidth."
                        + " Give it CPUs of that node: doctor on its host lists them")
                .filter(_ -> "false".equals(facts.get(NEAR)));
    }
}
