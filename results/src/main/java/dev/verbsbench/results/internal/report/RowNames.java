package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.internal.model.Mode;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.table.Cell;
import dev.verbsbench.results.internal.table.Table;
import dev.verbsbench.results.internal.table.Text;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Names rows as briefly as still tells them apart: the package, mode, threads and JDK appear only where they vary.
 * Average time, the usual mode, goes unnamed, and more than one thread never does. */
final class RowNames {
    private final boolean packages;
    private final boolean modes;
    private final boolean threads;
    private final boolean jdks;

    RowNames(List<RowKey> keys) {
        packages = distinct(keys, RowKey::shortName) < distinct(keys, RowKey::benchmark);
        modes = distinct(keys, RowKey::mode) > 1;
        threads = distinct(keys, RowKey::threads) > 1 || keys.stream().anyMatch(key -> key.threads() > 1);
        jdks = distinct(keys, RowKey::jdk) > 1;
    }

    private static long distinct(List<RowKey> keys, Function<RowKey, ?> part) {
        return keys.stream().map(part).distinct().count();
    }

    /** Joins the parts that are not empty. */
    static String join(String... parts) {
        return Text.join(" · ", parts);
    }

    static String params(Map<String, String> params) {
        return params.entrySet().stream().map(Object::toString).collect(Collectors.joining(", "));
    }

    String benchmark(RowKey key) {
        return packages ? key.benchmark() : key.shortName();
    }

    /** The benchmark's class. */
    String type(RowKey key) {
        String name = benchmark(key);
        return name.substring(0, Math.max(0, name.lastIndexOf('.')));
    }

    static String method(RowKey key) {
        return key.benchmark().substring(key.benchmark().lastIndexOf('.') + 1);
    }

    /** All but the benchmark, the binding and the JDK. */
    String settings(RowKey key) {
        return join(
                params(key.withoutBinding().params()),
                modes && key.mode() != Mode.AVERAGE_TIME ? key.mode().label() : "",
                threads && key.threads() > 0 ? HtmlNumbers.count(key.threads(), "thread") : "",
                key.pair().isPresent() ? "pair " + key.pair().label() : "");
    }

    /** All but the benchmark. */
    String variant(RowKey key) {
        return join(settings(key), key.binding(), jdks && !key.jdk().isEmpty() ? "JDK " + key.jdk() : "");
    }

    String full(RowKey key) {
        return join(benchmark(key), variant(key));
    }

    /** Starts a table with the columns that name a row. */
    <T> Table<T> table(List<T> items, Function<T, RowKey> key) {
        return new Table<>(items)
                .column("Benchmark", key.andThen(row -> Cell.text(benchmark(row), settings(row))))
                .text("Binding", key.andThen(RowKey::binding))
                .text("JDK", key.andThen(row -> jdks ? row.jdk() : ""));
    }
}
