package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.stats.Flag;
import dev.verbsbench.results.internal.stats.Summary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A short summary for a terminal: a line for each metric of a benchmark, and a column for each binding. */
final class BindingColumns {
    /** The JDK is empty where the lines tell the JDKs apart. */
    private record Column(String binding, String jdk) {
        String title() {
            return ((binding.isEmpty() ? "mean" : binding) + " " + jdk).strip();
        }
    }

    private record Line(RowKey key, String device, Metric metric, Map<Column, Summary> cells) {
        Optional<Summary> at(Column column) {
            return Optional.ofNullable(cells.get(column));
        }
    }

    private final List<Summary> summaries;

    BindingColumns(List<Summary> summaries) {
        this.summaries = summaries;
    }

    /** JDKs get columns too, if every line then fits a terminal whole. */
    String plain() {
        if (summaries.stream()
                        .map(summary -> summary.row().key().jdk())
                        .distinct()
                        .count()
                > 1) {
            List<Line> lines = lines(true);
            String wide = plain(lines);
            if (Table.fitsTerminal(wide) && wide.lines().count() == lines.size() + 1) {
                return wide;
            }
        }
        return plain(lines(false));
    }

    List<String> legend() {
        List<String> legend = new ArrayList<>();
        if (summaries.stream().anyMatch(summary -> summary.mean().hasInterval())) {
            legend.add("Each cell: the mean of the forks +- the half-width of its 95% interval.");
        }
        summaries.stream()
                .flatMap(summary -> summary.flags().stream())
                .distinct()
                .sorted()
                .forEach(flag -> legend.add(mark(flag) + " marks " + flag.label() + ": " + flag.meaning()));
        return legend;
    }

    /** A benchmark's lines stay together, its primary score first, whichever binding or JDK has a metric. */
    private List<Line> lines(boolean jdkColumns) {
        Map<List<Object>, Map<List<String>, Map<String, Line>>> benchmarks = new LinkedHashMap<>();
        for (Summary summary : summaries) {
            RowKey full = summary.row().key();
            RowKey key = full.withoutBinding().withJdk(jdkColumns ? "" : full.jdk());
            String device = summary.row().device();
            Metric metric = summary.metric();
            benchmarks
                    .computeIfAbsent(List.of(key.withJdk(""), device), _ -> new LinkedHashMap<>())
                    .computeIfAbsent(List.of(metric.name(), metric.unit()), _ -> new LinkedHashMap<>())
                    .computeIfAbsent(key.jdk(), _ -> new Line(key, device, metric, new HashMap<>()))
                    .cells()
                    .put(new Column(full.binding(), jdkColumns ? full.jdk() : ""), summary);
        }
        return benchmarks.values().stream()
                .flatMap(metrics -> metrics.values().stream())
                .flatMap(jdks -> jdks.values().stream())
                .toList();
    }

    private String plain(List<Line> lines) {
        Table<Line> table = new Table<>(lines)
                .modeAndThreads(Line::key)
                .varying("jdk", line -> line.key().jdk())
                .varying("device", Line::device);
        List<String> jdks = summaries.stream()
                .map(summary -> summary.row().key().jdk())
                .distinct()
                .toList();
        lines.stream()
                .flatMap(line -> line.cells().keySet().stream())
                .distinct()
                .sorted(Comparator.comparing(Column::binding, RowKey.BINDING_ORDER)
                        .thenComparingInt(column -> jdks.indexOf(column.jdk())))
                .forEach(column -> add(table, lines, column));
        Function<RowKey, String> name = Table.namesWithParams(lines.stream().map(Line::key));
        return table.left("unit", line -> line.metric().unit())
                .plainNamed(line -> line.metric().isPrimary()
                        ? name.apply(line.key())
                        : "  " + line.metric().name());
    }

    /** What follows a mean is padded, so that the means end under each other. */
    private static void add(Table<Line> table, List<Line> lines, Column column) {
        Function<Line, String> tail =
                line -> line.at(column).map(BindingColumns::tail).orElse("");
        int width = Table.widest(lines.stream().map(tail).toList());
        table.right(column.title(), line -> {
            String after = tail.apply(line);
            return line.at(column).map(BindingColumns::mean).orElse("-") + after + " ".repeat(width - after.length());
        });
    }

    private static String mean(Summary summary) {
        return Double.isNaN(summary.mean().value())
                ? "no score"
                : Numbers.significant(summary.mean().value(), 3);
    }

    private static String tail(Summary summary) {
        String marks = summary.flags().stream().map(BindingColumns::mark).collect(Collectors.joining());
        return (summary.mean().hasInterval()
                        ? " +-" + Numbers.significant(summary.mean().halfWidth(), 2)
                        : "")
                + (marks.isEmpty() ? "" : " " + marks);
    }

    private static String mark(Flag flag) {
        return switch (flag) {
            case ODD_FORK -> "O";
            case WARM_UP -> "W";
            case DRIFT -> "D";
            case CUT_SHORT -> "S";
        };
    }
}
