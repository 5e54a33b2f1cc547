package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.model.Pair;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.table.Cell;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Table;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The columns that say which row a table's line is about. */
final class RowColumns {
    private RowColumns() {}

    /** Starts a table for programs. */
    static <T> Table<T> full(List<T> items, Function<T, RowKey> key) {
        return new Table<>(items)
                .text("benchmark", key.andThen(RowKey::benchmark))
                .text("mode", key.andThen(row -> row.mode().label()))
                .number("threads", item -> NumberText.known(key.apply(item).threads()))
                .text("params", key.andThen(RowKey::paramsText))
                .text("binding", key.andThen(RowKey::binding));
    }

    /** Ends a table for programs: rows of a job's pairs get four more columns, and those of other runs none. */
    static <T> Table<T> withRanks(Table<T> table, Function<T, RowKey> key) {
        Function<T, Pair> pair = key.andThen(RowKey::pair);
        if (table.items().stream().map(pair).noneMatch(Pair::isPresent)) {
            return table;
        }
        return table.column("client_rank", pair.andThen(ranks -> rank(ranks.client())))
                .column("server_rank", pair.andThen(ranks -> rank(ranks.server())))
                .text("client_host", pair.andThen(Pair::clientHost))
                .text("server_host", pair.andThen(Pair::serverHost));
    }

    private static Cell rank(int rank) {
        return rank < 0 ? Cell.EMPTY : Cell.exact(rank);
    }

    /** Starts a table for people. */
    static <T> Table<T> brief(List<T> items, Function<T, RowKey> key) {
        return brief(items, key, RowKey::paramsText);
    }

    static <T> Table<T> brief(List<T> items, Function<T, RowKey> key, Function<RowKey, String> params) {
        Table<T> table = new Table<>(items)
                .text("benchmark", key.andThen(names(items.stream().map(key))))
                .text("params", key.andThen(params))
                .text("binding", key.andThen(RowKey::binding));
        return withSettings(table, key);
    }

    /** Adds the pair, the mode and the threads where they matter. A table without threads reads as one thread's. */
    static <T> Table<T> withSettings(Table<T> table, Function<T, RowKey> key) {
        table.text("pair", key.andThen(row -> row.pair().label()));
        return withThreads(table.varying("mode", key.andThen(row -> row.mode().label())), key);
    }

    static <T> Table<T> withThreads(Table<T> table, Function<T, RowKey> key) {
        Function<T, String> cell = key.andThen(row -> NumberText.fixed(NumberText.known(row.threads()), 0));
        boolean several = table.items().stream().map(key).anyMatch(row -> row.threads() > 1);
        return several ? table.text("threads", cell) : table.varying("threads", cell);
    }

    /** Names rows by class and method wherever that is unambiguous among these. */
    static Function<RowKey, String> names(Stream<RowKey> keys) {
        Map<String, Set<String>> names = keys.collect(
                Collectors.groupingBy(RowKey::shortName, Collectors.mapping(RowKey::benchmark, Collectors.toSet())));
        return key -> names.getOrDefault(key.shortName(), Set.of()).size() > 1 ? key.benchmark() : key.shortName();
    }

    /** As {@link #names}, followed by the parameters. */
    static Function<RowKey, String> namesWithParams(Stream<RowKey> keys) {
        Function<RowKey, String> name = names(keys);
        return key -> (name.apply(key) + " " + key.paramsText()).strip();
    }
}
