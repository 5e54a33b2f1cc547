package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.model.RowKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Keeps a table narrow where rows have a dozen parameters: a value that most rows share is said once, beneath it. */
final class SharedParams {
    private final Map<String, String> usual = new TreeMap<>();

    SharedParams(List<RowKey> keys) {
        Map<String, Map<String, Integer>> counts = new HashMap<>();
        for (RowKey key : keys) {
            key.withoutBinding()
                    .params()
                    .forEach((name, value) ->
                            counts.computeIfAbsent(name, _ -> new HashMap<>()).merge(value, 1, Integer::sum));
        }
        counts.remove("size");
        counts.forEach((name, values) -> {
            int rows = values.values().stream().mapToInt(Integer::intValue).sum();
            // Our rows lack a parameter only where it does not apply; perftest's also where it is off or not printed.
            boolean unambiguous = rows == keys.size() || keys.stream().noneMatch(RowKey::isFromCTool);
            values.forEach((value, count) -> {
                if (unambiguous && 2 * count > rows) {
                    usual.put(name, value);
                }
            });
        });
    }

    /** The row's size, and the parameters in which it differs from most. */
    String of(RowKey key) {
        Map<String, String> own = new TreeMap<>(key.params());
        own.entrySet().removeAll(usual.entrySet());
        return key.withParams(own).paramsText();
    }

    /** No line, or one. */
    List<String> note() {
        return usual.isEmpty()
                ? List.of()
                : List.of(usual.entrySet().stream()
                        .map(Object::toString)
                        .collect(Collectors.joining(" ", "Unless a row differs: ", "")));
    }
}
