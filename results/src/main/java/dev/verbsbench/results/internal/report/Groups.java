package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Splits rows into the groups that become charts. */
final class Groups {
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}(\\.\\d{1,18})?");

    /** Numbers by value, so that size=64 comes before size=512, and then other text by name. */
    private static final Comparator<String> VALUE_ORDER =
            Comparator.<String>comparingDouble(Groups::number).thenComparing(Comparator.naturalOrder());

    /** The order of a run's rows on the page, which a run in random order would otherwise lack. */
    static final Comparator<RowKey> KEY_ORDER = Comparator.comparing(RowKey::benchmark)
            .thenComparing(RowKey::mode)
            .thenComparingInt(RowKey::threads)
            .thenComparing(Groups::values, (first, second) -> Arrays.compare(first, second, VALUE_ORDER))
            .thenComparingInt(key -> key.pair().client())
            .thenComparingInt(key -> key.pair().server())
            .thenComparing(RowKey::binding, RowKey.BINDING_ORDER);

    private Groups() {}

    /** Groups in the order in which they first occur. */
    static <T> List<List<T>> by(List<T> items, Function<T, ?> key) {
        Map<Object, List<T>> groups = new LinkedHashMap<>();
        items.forEach(item ->
                groups.computeIfAbsent(key.apply(item), _ -> new ArrayList<>()).add(item));
        return List.copyOf(groups.values());
    }

    /** The fewest parts of at most this size, as even as they can be. */
    static <T> List<List<T>> split(List<T> items, int size) {
        long parts = Math.ceilDiv(items.size(), size);
        return IntStream.range(0, (int) parts)
                .mapToObj(i ->
                        items.subList((int) ((long) i * items.size() / parts), (int) ((i + 1L) * items.size() / parts)))
                .toList();
    }

    /** One chart for each screenful of rows, with titles that tell them apart. */
    static <T> Stream<Chart> paged(String title, List<T> items, BiFunction<String, List<T>, Chart> chart) {
        List<List<T>> parts = split(items, Chart.MAX_ROWS);
        return IntStream.range(0, parts.size())
                .mapToObj(i -> chart.apply(
                        parts.size() == 1 ? title : title + " (" + (i + 1) + " of " + parts.size() + ")",
                        parts.get(i)));
    }

    static RowKey without(RowKey key, String param) {
        Map<String, String> others = new TreeMap<>(key.params());
        others.remove(param);
        return new RowKey(key.benchmark(), key.mode(), key.threads(), others, key.jdk(), key.pair());
    }

    /** NaN if the row lacks the parameter, or its value is not a number. */
    static double number(Row row, String param) {
        return number(row.key().params().getOrDefault(param, ""));
    }

    private static double number(String text) {
        return NUMBER.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
    }

    private static String[] values(RowKey key) {
        return key.withoutBinding().params().values().toArray(String[]::new);
    }
}
