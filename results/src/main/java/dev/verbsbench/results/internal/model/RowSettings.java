package dev.verbsbench.results.internal.model;

import dev.verbsbench.results.internal.model.Environment.RowFacts;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Gives a run folder's rows the settings that its environment.json records, so that each row carries its own. */
public final class RowSettings {
    /** Facts that differ from run to run without moving a score, or that are part of a row's key. Any other fact is a setting. */
    private static final Set<String> NO_SETTINGS = Set.of(
            "gid",
            "mac",
            "name",
            "kind",
            "foreignLoad",
            "clockSpread",
            "memlock",
            "services",
            "maxMemory",
            "maxQueuePairs",
            "maxThreads",
            "depthReached",
            "mode",
            "threads",
            "jdk");

    private static final Map<String, String> NAMES = Map.ofEntries(
            Map.entry("mtu", "MTU"),
            Map.entry("portMtu", "port MTU"),
            Map.entry("sl", "service level"),
            Map.entry("tclass", "traffic class"),
            Map.entry("pkeyIndex", "P_Key index"),
            Map.entry("pkey", "P_Key"),
            Map.entry("relaxedOrdering", "relaxed ordering"),
            Map.entry("slots", "slots per buffer"),
            Map.entry("buffers", "buffers per direction"),
            Map.entry("rate", "link rate"),
            Map.entry("numaNode", "NUMA node"),
            Map.entry("iommu", "IOMMU"),
            Map.entry("transparentHugePages", "transparent huge pages"),
            Map.entry("mlx5Variables", "MLX5_* variables"),
            Map.entry("onDeviceNode", "running on the device's NUMA node"),
            Map.entry("cpu", "CPU"),
            Map.entry("cpusOnline", "CPUs online"),
            Map.entry("pinnedTo", "CPU pinning"),
            Map.entry("linkLayer", "link layer"),
            Map.entry("rdmaCore", "rdma-core"),
            Map.entry("opsPerInvocation", "ops per invocation"));

    private static final List<String> PATH = List.of("mtu", "sl", "tclass", "pkeyIndex", "pkey", "loopback");

    private final Map<String, String> common = new HashMap<>();
    private final Map<String, List<RowFacts>> byBenchmark;
    private final Environment environment;

    public RowSettings(Environment environment) {
        this.environment = environment;
        add(Row.DEVICE, environment.device(), common);
        add("", environment.client(), common);
        add("peer's ", environment.peer(), common);
        if (environment.peer().containsKey("jdk")) {
            common.put("peer's JDK", environment.peer().get("jdk"));
        }
        if (environment.deviceKind().equals("hardware")) {
            common.put(Row.ON_NIC, "true");
        }
        if (!environment.busy().isEmpty()) {
            common.put(Row.BUSY, environment.busy());
        }
        byBenchmark = environment.rows().stream().collect(Collectors.groupingBy(RowFacts::benchmark));
    }

    public Row addTo(Row row) {
        Map<String, String> settings = new HashMap<>(row.settings());
        settings.putAll(common);
        byBenchmark.getOrDefault(row.key().benchmark(), List.of()).stream()
                .filter(entry -> entry.describes(row.key()))
                .max(Comparator.comparing(entry -> entry.facts().containsKey("threads")))
                .ifPresent(entry -> add("", withImplied(entry), settings));
        return row.withSettings(settings);
    }

    /** Adds what a row had without recording it. The first release had one buffer layout, one path and strict ordering. */
    private Map<String, String> withImplied(RowFacts row) {
        Map<String, String> facts = new HashMap<>(row.facts());
        boolean isTraffic = facts.containsKey("inlined");
        if (isTraffic) {
            facts.putIfAbsent("slots", "1");
            facts.putIfAbsent("buffers", "1");
        }
        if (environment.isSoftware()) {
            return facts;
        }
        if (facts.containsKey("route")) {
            // Sockets and connection set-up cross the same link as the run's own connection.
            PATH.stream()
                    .filter(environment.device()::containsKey)
                    .forEach(
                            name -> facts.putIfAbsent(name, environment.device().get(name)));
        } else if (facts.containsKey("mtu") && !facts.containsKey("relaxedOrdering")) {
            facts.put("relaxedOrdering", "false");
            if (!"rdma_cm".equals(facts.get("connection"))) {
                List.of("sl", "tclass", "pkeyIndex").forEach(name -> facts.put(name, "0"));
            }
        } else if (isTraffic) {
            facts.putIfAbsent("relaxedOrdering", "false");
        }
        // A run on two hosts tells nothing about a row, because some rows send to themselves.
        if (facts.containsKey("mtu") && environment.isLoopback(row)) {
            facts.putIfAbsent("loopback", "true");
        }
        return facts;
    }

    private static void add(String prefix, Map<String, String> facts, Map<String, String> settings) {
        facts.forEach((key, value) -> {
            String fact = key.replaceFirst("^device\\.", "");
            if (!NO_SETTINGS.contains(fact)) {
                settings.put(prefix + NAMES.getOrDefault(fact, fact), value);
            }
        });
    }
}
