package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.internal.model.Row;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Finds what was recorded differently on the two sides of a comparison, and can move a score. */
final class Differences {
    private static final int EXAMPLES = 3;

    private Differences() {}

    /** A sentence for each setting that differs in rows that both sides have. */
    static List<String> of(List<RowPair> pairs, Sides sides) {
        Map<String, Map<String, Integer>> found = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        List<RowPair> common = pairs.stream().filter(RowPair::isWhole).toList();
        for (RowPair pair : common) {
            Map<String, String> next = settings(pair.next().orElseThrow());
            settings(pair.base().orElseThrow()).forEach((name, before) -> {
                String after = next.get(name);
                if (after != null && !after.equals(before)) {
                    found.computeIfAbsent(name, _ -> new TreeMap<>())
                            .merge(shown(before) + " -> " + shown(after), 1, Integer::sum);
                }
            });
        }
        if (sides.namesBindings() && !sides.base().jdk().equals(sides.next().jdk())) {
            // That is the question, and no accident.
            found.remove("JVM");
        }
        return found.entrySet().stream()
                .map(setting -> sentence(setting.getKey(), setting.getValue(), common.size()))
                .toList();
    }

    private static Map<String, String> settings(Row row) {
        Map<String, String> settings = new HashMap<>(row.settings());
        settings.remove(Row.BUSY);
        settings.remove(Row.UNCOUNTED);
        // CI gives each job a temporary folder of its own.
        settings.computeIfPresent(
                Row.JVM_OPTIONS,
                (_, options) -> Arrays.stream(options.split(" "))
                        .filter(option -> !option.startsWith("-Djava.io.tmpdir="))
                        .collect(Collectors.joining(" ")));
        if (row.key().pair().isPresent()) {
            settings.put("host", row.key().pair().clientHost());
            settings.put("peer's host", row.key().pair().serverHost());
        }
        if (row.pairingMethod() > 0) {
            settings.put("pairing method", String.valueOf(row.pairingMethod()));
        }
        if (!row.vm().isEmpty()) {
            settings.put("JVM", row.vm());
        }
        return settings;
    }

    private static String shown(String value) {
        return value.isEmpty() ? "none" : value;
    }

    private static String sentence(String name, Map<String, Integer> rowsByChange, int all) {
        int rows = rowsByChange.values().stream().mapToInt(Integer::intValue).sum();
        return "the sides differ in " + name + (rows < all ? ", in " + rows + " of " + all + " rows" : "") + ": "
                + rowsByChange.keySet().stream().limit(EXAMPLES).collect(Collectors.joining("; "))
                + (rowsByChange.size() > EXAMPLES ? "; and more" : "");
    }
}
