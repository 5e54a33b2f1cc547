package dev.verbsbench.results.internal.model;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * A run folder's environment.json. Its maps keep the file's order, with numbers as text.
 *
 * @param status running, complete, failed or interrupted
 * @param device among others {@code name} and {@code kind}, which is builtin, simulated, emulated or hardware
 * @param client among others "host" and "cpu"
 * @param rows facts about single rows, such as {@code opsPerInvocation}
 * @param skipped rows with the fact {@code reason}
 * @param failed rows with the facts {@code jdk} and {@code reason}
 * @param hosts the host of each rank, in a job of more than two
 * @param pairs the pairs of such a job; empty for an ordinary run
 * @param selection which rows the run was asked for, if it says
 * @param busy how the machine was busy with other work, or empty
 * @param bindingJars the path of each user's binding, by its name
 * @param arguments those of the command that made the run, if it says
 */
public record Environment(
        String tool,
        String label,
        Optional<Instant> started,
        Optional<Instant> finished,
        String status,
        String seed,
        String suite,
        Map<String, String> device,
        Map<String, String> client,
        Map<String, String> peer,
        List<JdkEntry> jdks,
        String baselineJdk,
        List<RowFacts> rows,
        List<RowFacts> skipped,
        List<RowFacts> failed,
        List<String> warnings,
        List<String> hosts,
        List<PairStatus> pairs,
        Optional<RowFilter> selection,
        String busy,
        Map<String, String> bindingJars,
        List<String> arguments) {

    /**
     * A pair's round and status in its job.
     *
     * @param status waiting, running, complete, failed or interrupted
     * @param reason why it failed, or empty
     */
    public record PairStatus(Pair pair, int round, String status, String reason) {}

    /** One JDK, or one JDK with particular options, and the file that holds its results. */
    public record JdkEntry(
            String label, String version, String vm, String java, List<String> options, String results) {}

    /** What the launcher recorded about one benchmark with one set of parameters. */
    public record RowFacts(String benchmark, Map<String, String> params, Map<String, String> facts) {
        /** A failure that is about no single row. */
        public static RowFacts ofReason(String reason) {
            return new RowFacts("", Map.of(), Map.of("reason", reason));
        }

        /** It has only the name and the parameters. */
        public RowKey key() {
            return new RowKey(benchmark, Mode.AVERAGE_TIME, 0, params, "");
        }

        public String reason() {
            return facts.getOrDefault("reason", "");
        }

        public RowFacts with(String fact, String value) {
            Map<String, String> more = new LinkedHashMap<>(facts);
            more.put(fact, value);
            return new RowFacts(benchmark, params, more);
        }

        /** Whether this is about the row. What either of them leaves out matches anything. */
        public boolean describes(RowKey key) {
            return benchmark.equals(key.benchmark())
                    && params.equals(key.params())
                    && agrees("mode", key.mode().label())
                    && agrees("threads", String.valueOf(key.threads()))
                    && agrees("jdk", key.jdk())
                    && agrees("pair", key.pair().ranks());
        }

        private boolean agrees(String fact, String value) {
            return value.isEmpty() || facts.getOrDefault(fact, value).equals(value);
        }
    }

    public boolean isComplete() {
        return status.equals("complete");
    }

    public String deviceName() {
        return device.getOrDefault("name", "");
    }

    public String deviceKind() {
        return device.getOrDefault("kind", "");
    }

    public boolean isEmulated() {
        return deviceKind().equals("emulated");
    }

    /** Whether the device is known to be no NIC. */
    public boolean isSoftware() {
        return !List.of("hardware", "").contains(deviceKind());
    }

    /** The rows that have a connection. */
    public List<RowFacts> connectedRows() {
        return rows.stream()
                .filter(row -> row.facts().containsKey("mtu") || row.facts().containsKey("route"))
                .toList();
    }

    /** Whether both ends of a row's connection were one port. Where that is not recorded, the names of the two tell. */
    public boolean isLoopback(RowFacts row) {
        String recorded = row.facts().getOrDefault("loopback", device.get("loopback"));
        if (recorded != null) {
            return Boolean.parseBoolean(recorded);
        }
        return pairs.isEmpty()
                && (peer.isEmpty()
                        || (host().equals(peer.get("host"))
                                && deviceName().equals(peer.get("device.name"))
                                && Objects.equals(device.get("port"), peer.get("device.port"))));
    }

    /** Such as 25 for the JDK with this label, or 0 if that is not recorded. */
    public int featureVersion(String jdk) {
        return jdks.stream()
                .filter(entry -> entry.label().equals(jdk) && entry.version().matches("\\d{1,4}(\\D.*)?"))
                .mapToInt(entry -> Integer.parseInt(entry.version().replaceFirst("\\D.*", "")))
                .findFirst()
                .orElse(0);
    }

    public String host() {
        return client.getOrDefault("host", "");
    }
}
