package dev.verbsbench.results.internal.model;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** The order in which bindings and rows are shown. */
public final class RowOrder {
    /** Numbers by value, so that size=64 comes before size=512, and then other text by name. */
    private static final Comparator<String> VALUES =
            Comparator.<String>comparingDouble(RowKey::parseNumber).thenComparing(Comparator.naturalOrder());

    private RowOrder() {}

    /**
     * The twin first, then the bindings as the input lists them. The benchmark with the most bindings decides, so that one
     * which lacks some does not change their order.
     */
    public static List<String> bindings(List<RowKey> keys) {
        return Groups.by(keys, RowKey::withoutBinding).stream()
                .sorted(Comparator.comparingInt(group -> -group.size()))
                .flatMap(group -> group.stream().map(RowKey::binding))
                .distinct()
                .sorted(Comparator.comparing(String::isEmpty).thenComparing(binding -> !Metric.isTwin(binding)))
                .toList();
    }

    /** By name and parameters, and last by binding. */
    public static Comparator<RowKey> of(List<RowKey> keys) {
        List<String> bindings = bindings(keys);
        return Comparator.comparing(RowKey::benchmark)
                .thenComparing(RowKey::mode)
                .thenComparingInt(RowKey::threads)
                .thenComparing(RowOrder::values, (first, second) -> Arrays.compare(first, second, VALUES))
                .thenComparingInt(key -> key.pair().client())
                .thenComparingInt(key -> key.pair().server())
                .thenComparingInt(key -> bindings.indexOf(key.binding()));
    }

    private static String[] values(RowKey key) {
        return key.withoutBinding().params().values().toArray(String[]::new);
    }
}
