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

    private static final Map<String, String> NAMES = Map.of(
            "mtu",
            "MTU",
            "portMtu",
            "port MTU",
            "cpu",
            "CPU",
            "cpusOnline",
            "CPUs online",
            "pinnedTo",
            "CPU pinning",
            "linkLayer",
            "link layer",
            "rdmaCore",
            "rdma-core",
            "opsPerInvocation",
            "ops per invocation");

    private final Map<String, String> common = new HashMap<>();
    private final Map<String, List<RowFacts>> byBenchmark;

    public RowSettings(Environment environment) {
        add(Row.DEVICE, environment.device(), common);
        add("", environment.client(), common);
        add("peer's ", environment.peer(), common);
        if (environment.peer().containsKey("jdk")) {
            common.put("peer's JDK", environment.peer().get("jdk"));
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
                .ifPresent(entry -> add("", entry.facts(), settings));
        return row.withSettings(settings);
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
