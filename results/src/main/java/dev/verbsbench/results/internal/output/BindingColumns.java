package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.stats.Flag;
import dev.verbsbench.results.internal.stats.Summary;
import dev.verbsbench.results.internal.table.Grid;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Table;
import dev.verbsbench.results.internal.table.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A short summary for a terminal: a line for each metric of a benchmark, and a column for each binding. */
final class BindingColumns {
    /** The JDK is empty where the lines tell the JDKs apart. */
    private record BindingColumn(String binding, String jdk) {
        String title() {
            return ((binding.isEmpty() ? "mean" : binding) + " " + jdk).strip();
        }
    }

    private record MetricLine(RowKey key, String device, Metric metric, Map<BindingColumn, Summary> cells) {
        Optional<Summary> at(BindingColumn column) {
            return Optional.ofNullable(cells.get(column));
        }
    }

    private final List<Summary> summaries;
    private final List<String> bindings;

    BindingColumns(List<Summary> summaries, List<String> bindings) {
        this.summaries = summaries;
        this.bindings = bindings;
    }

    /** JDKs get columns too, if every line then fits a terminal whole. Bindings that do not fit get a further table. */
    String plain() {
        if (jdks().size() > 1) {
            List<MetricLine> lines = lines(true);
            String wide = plain(lines);
            if (Grid.fitsTerminal(wide) && wide.lines().count() == lines.size() + 1) {
                return wide;
            }
        }
        String table = plain(lines(false));
        List<String> present = bindings.stream()
                .filter(binding -> summaries.stream()
                        .anyMatch(summary -> summary.key().binding().equals(binding)))
                .toList();
        if (Grid.fitsTerminal(table) || present.size() < 2) {
            return table;
        }
        int half = (present.size() + 1) / 2;
        return only(present.subList(0, half)).plain() + "\n"
                + only(present.subList(half, present.size())).plain();
    }

    private BindingColumns only(List<String> some) {
        return new BindingColumns(
                summaries.stream()
                        .filter(summary -> some.contains(summary.key().binding()))
                        .toList(),
                some);
    }

    private List<String> jdks() {
        return summaries.stream().map(summary -> summary.key().jdk()).distinct().toList();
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
    private List<MetricLine> lines(boolean jdkColumns) {
        Map<List<Object>, Map<List<String>, Map<String, MetricLine>>> benchmarks = new LinkedHashMap<>();
        for (Summary summary : summaries) {
            RowKey full = summary.key();
            RowKey key = full.withoutBinding().withJdk(jdkColumns ? "" : full.jdk());
            String device = summary.row().device();
            Metric metric = summary.metric();
            benchmarks
                    .computeIfAbsent(List.of(key.withJdk(""), device), _ -> new LinkedHashMap<>())
                    .computeIfAbsent(List.of(metric.name(), metric.unit()), _ -> new LinkedHashMap<>())
                    .computeIfAbsent(key.jdk(), _ -> new MetricLine(key, device, metric, new HashMap<>()))
                    .cells()
                    .put(new BindingColumn(full.binding(), jdkColumns ? full.jdk() : ""), summary);
        }
        return benchmarks.values().stream()
                .flatMap(metrics -> metrics.values().stream())
                .flatMap(jdks -> jdks.values().stream())
                .toList();
    }

    private String plain(List<MetricLine> lines) {
        Table<MetricLine> table = RowColumns.withSettings(new Table<>(lines), MetricLine::key)
                .varying("jdk", line -> line.key().jdk())
                .varying("device", MetricLine::device);
        List<String> jdks = jdks();
        lines.stream()
                .flatMap(line -> line.cells().keySet().stream())
                .distinct()
                .sorted(Comparator.comparingInt((BindingColumn column) -> bindings.indexOf(column.binding()))
                        .thenComparingInt(column -> jdks.indexOf(column.jdk())))
                .forEach(column -> add(table, lines, column));
        Function<RowKey, String> name =
                RowColumns.namesWithParams(lines.stream().map(MetricLine::key));
        Set<RowKey> scored = lines.stream()
                .filter(line -> line.metric().isPrimary())
                .map(MetricLine::key)
                .collect(Collectors.toSet());
        Stream<String> names = lines.stream()
                .map(line -> line.metric().isPrimary()
                        ? name.apply(line.key())
                        : (scored.contains(line.key()) ? " " : name.apply(line.key())) + " "
                                + line.metric().name());
        return table.text("unit", line -> line.metric().unit()).grid("").withMargin("benchmark", names);
    }

    /** What follows a mean is padded, so that the means end under each other. */
    private static void add(Table<MetricLine> table, List<MetricLine> lines, BindingColumn column) {
        Function<MetricLine, String> tail =
                line -> line.at(column).map(BindingColumns::tail).orElse("");
        int width = Text.widest(lines.stream().map(tail));
        table.right(column.title(), line -> {
            String after = tail.apply(line);
            String mean = line.at(column)
                    .map(summary -> SummaryOutput.mean(summary, 3))
                    .orElse("-");
            return mean + after + " ".repeat(width - after.length());
        });
    }

    private static String tail(Summary summary) {
        String marks = summary.flags().stream().map(BindingColumns::mark).collect(Collectors.joining());
        return (summary.mean().hasInterval()
                        ? " +-" + NumberText.significant(summary.mean().halfWidth(), 2)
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
