package dev.verbsbench.results.internal.model;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Splits a list into groups, and keeps its order. */
public final class Groups {
    private Groups() {}

    /** Groups in the order in which they first occur. */
    public static <T> List<List<T>> by(List<T> items, Function<T, ?> key) {
        Map<Object, List<T>> groups = new LinkedHashMap<>();
        items.forEach(item ->
                groups.computeIfAbsent(key.apply(item), _ -> new ArrayList<>()).add(item));
        return List.copyOf(groups.values());
    }

    /** The fewest parts of at most this size, as even as they can be. */
    public static <T> List<List<T>> split(List<T> items, int size) {
        long parts = Math.ceilDiv(items.size(), size);
        return IntStream.range(0, (int) parts)
                .mapToObj(i ->
                        items.subList((int) ((long) i * items.size() / parts), (int) ((i + 1L) * items.size() / parts)))
                .toList();
    }
}
