package dev.verbsbench.results.internal.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.verbsbench.results.internal.model.Pair;
import dev.verbsbench.results.internal.model.RowKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** Columns for programs, defined once for both CSV and JSON. */
public final class Sheet<T> {
    private static final JsonFactory JSON = new JsonFactory();
    private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|\\s*[=+\\-@]");

    private final Map<String, Function<T, Optional<?>>> columns = new LinkedHashMap<>();
    private Function<T, Pair> pair = _ -> Pair.NONE;

    public Sheet<T> text(String name, Function<T, String> cell) {
        columns.put(name, item -> Optional.of(cell.apply(item)).filter(text -> !text.isEmpty()));
        return this;
    }

    public Sheet<T> number(String name, ToDoubleFunction<T> cell) {
        columns.put(
                name,
                item -> Optional.of(cell.applyAsDouble(item))
                        .filter(Double::isFinite)
                        .map(Numbers::exact));
        return this;
    }

    /** A whole number with all its digits. */
    public Sheet<T> count(String name, Function<T, Optional<BigInteger>> cell) {
        columns.put(name, cell::apply);
        return this;
    }

    Sheet<T> bool(String name, Predicate<T> cell) {
        columns.put(name, item -> Optional.of(cell.test(item)));
        return this;
    }

    /** Adds the columns that name a row, up to its binding. */
    Sheet<T> key(Function<T, RowKey> key) {
        return pairs(key)
                .text("benchmark", key.andThen(RowKey::benchmark))
                .text("mode", item -> key.apply(item).mode().label())
                .number("threads", item -> Numbers.known(key.apply(item).threads()))
                .text("params", key.andThen(RowKey::paramsText))
                .text("binding", key.andThen(RowKey::binding));
    }

    /** Rows of a job's pairs get four more columns at the end, and those of other runs none. */
    Sheet<T> pairs(Function<T, RowKey> key) {
        pair = key.andThen(RowKey::pair);
        return this;
    }

    private Map<String, Function<T, Optional<?>>> columnsFor(List<T> items) {
        if (items.stream().map(pair).noneMatch(Pair::isPresent)) {
            return columns;
        }
        Sheet<T> wider = new Sheet<>();
        wider.columns.putAll(columns);
        return wider.number("client_rank", item -> rank(pair.apply(item).client()))
                .number("server_rank", item -> rank(pair.apply(item).server()))
                .text("client_host", pair.andThen(Pair::clientHost))
                .text("server_host", pair.andThen(Pair::serverHost))
                .columns;
    }

    private static double rank(int rank) {
        return rank < 0 ? Double.NaN : rank;
    }

    public String csv(List<T> items) {
        Map<String, Function<T, Optional<?>>> shown = columnsFor(items);
        StringBuilder out = new StringBuilder();
        try (CSVPrinter printer = new CSVPrinter(out, CSVFormat.RFC4180)) {
            printer.printRecord(shown.keySet());
            for (T item : items) {
                printer.printRecord(shown.values().stream()
                        .map(cell -> cell.apply(item).map(Sheet::csvCell).orElse(""))
                        .toList());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toString();
    }

    /** One object for each item, made only when it is written. What was not measured is null. */
    public Iterable<Map<String, Object>> objects(List<T> items) {
        Map<String, Function<T, Optional<?>>> shown = columnsFor(items);
        return () -> items.stream().map(item -> object(shown, item)).iterator();
    }

    public static String json(Object document) {
        try {
            return new ObjectMapper(JSON).writerWithDefaultPrettyPrinter().writeValueAsString(document) + "\n";
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Map<String, Object> object(Map<String, Function<T, Optional<?>>> shown, T item) {
        Map<String, Object> object = new LinkedHashMap<>();
        shown.forEach((name, cell) ->
                object.put(name, cell.apply(item).map(Object.class::cast).orElse(NullNode.getInstance())));
        return object;
    }

    /** A leading apostrophe keeps a spreadsheet from running a text as a formula. */
    private static String csvCell(Object cell) {
        return cell instanceof String text && FORMULA.matcher(text).lookingAt() ? "'" + text : cell.toString();
    }
}
