package dev.verbsbench.results.internal.model;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Which rows a run was asked for. An empty list or map restricts nothing.
 *
 * @param params the values given with {@code -p}
 * @param modes JMH's short names for the modes given with {@code -bm}
 * @param threads the count given with {@code -t}, or 0
 * @param variations whether the suite's variations ran too
 */
public record RowFilter(
        List<Pattern> includes,
        List<Pattern> excludes,
        Map<String, List<String>> params,
        List<String> modes,
        int threads,
        boolean variations) {

    public boolean admits(RowKey key) {
        return (includes.isEmpty() || anyFinds(includes, key))
                && !anyFinds(excludes, key)
                && (modes.isEmpty() || modes.contains(key.mode().label()))
                && (threads == 0 || threads == key.threads())
                && key.params().entrySet().stream()
                        .allMatch(param -> params.getOrDefault(param.getKey(), List.of(param.getValue()))
                                .contains(param.getValue()));
    }

    private static boolean anyFinds(List<Pattern> patterns, RowKey key) {
        return patterns.stream()
                .anyMatch(pattern -> pattern.matcher(key.benchmark()).find());
    }
}
