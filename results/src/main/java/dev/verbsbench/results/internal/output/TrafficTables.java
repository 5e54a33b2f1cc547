package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.RoundTrip;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.Units;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.stats.Flag;
import dev.verbsbench.results.internal.table.Grid;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Table;
import dev.verbsbench.results.internal.table.Text;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Latency and bandwidth rows as perftest's users know them: one line a row, with its figures side by side. */
final class TrafficTables {
    private static final Set<String> COLUMNS = Set.of(
            Metric.PRIMARY,
            Metric.BANDWIDTH,
            Metric.BANDWIDTH_MIB,
            Metric.BANDWIDTH_PEAK,
            Metric.RATE,
            Metric.CPU,
            Metric.MACHINE_CPU,
            "t_min",
            "t_max");

    private final List<Row> latencies;
    private final List<Row> bandwidths;

    TrafficTables(List<Row> rows) {
        latencies =
                rows.stream().filter(row -> RoundTrip.of(row.key()).isPresent()).toList();
        bandwidths = rows.stream().filter(row -> row.bandwidth().isPresent()).toList();
    }

    /** Whether these tables, or that of the overhead, show the metric. */
    static boolean show(Row row, Metric metric) {
        return row.isLatencyOrBandwidth()
                && (COLUMNS.contains(metric.name()) || metric.isPercentile() || metric.isPaired());
    }

    String plain() {
        return render((table, notes) -> table.plain() + Text.lines(notes));
    }

    /** Where whole lines would be too wide, the benchmark and its parameters share the room that the figures leave. */
    String fitted() {
        return Text.join(
                "\n",
                fitted(latencies, TrafficTables::latency, Notes.latency(latencies)),
                fitted(bandwidths, TrafficTables::bandwidth, Notes.bandwidth(bandwidths)));
    }

    private static String fitted(List<Row> rows, UnaryOperator<Table<Row>> figures, List<String> meaning) {
        return render(rows, figures, meaning, (table, notes) -> {
            String whole = table.plain();
            return (Grid.fitsTerminal(whole) ? whole : table.grid("").withMarginOf("benchmark", "params"))
                    + Text.wrapped(notes);
        });
    }

    String markdown() {
        return render((table, notes) -> table.markdown() + Text.bullets(notes));
    }

    private String render(BiFunction<Table<Row>, List<String>, String> format) {
        return Text.join(
                "\n",
                render(latencies, TrafficTables::latency, Notes.latency(latencies), format),
                render(bandwidths, TrafficTables::bandwidth, Notes.bandwidth(bandwidths), format));
    }

    private static String render(
            List<Row> rows,
            UnaryOperator<Table<Row>> figures,
            List<String> meaning,
            BiFunction<Table<Row>, List<String>, String> format) {
        SharedParams params = new SharedParams(rows.stream().map(Row::key).toList());
        Table<Row> table = RowColumns.brief(rows, Row::key, params::of)
                .varying("jdk", row -> row.key().jdk())
                .varying("device", Row::device);
        figures.apply(table)
                .right("cpu%", row -> NumberText.fixed(row.mean(Metric.CPU), 0))
                .right("machine cpu%", row -> NumberText.fixed(row.mean(Metric.MACHINE_CPU), 1))
                .text("flags", row -> Notes.labels(Flag.of(row, row.primary())));
        return format.apply(
                table, Stream.concat(params.note().stream(), meaning.stream()).toList());
    }

    private static Table<Row> latency(Table<Row> table) {
        table.number("mean us", 3, row -> micros(row, row.primary().mean()))
                .number(
                        "+-95%",
                        2, row -> micros(row, Estimate.mean(row.primary()).halfWidth()))
                .number("t_min", 3, row -> micros(row, row.mean("t_min")));
        for (double percent : Metric.PERCENTS) {
            table.number(
                    "p" + NumberText.exact(percent),
                    3,
                    row -> micros(row, row.primary().percentile(percent)));
        }
        return table.number("t_max", 3, row -> micros(row, row.mean("t_max")));
    }

    private static Table<Row> bandwidth(Table<Row> table) {
        return table.number("Gbit/s", 4, row -> row.mean(Metric.BANDWIDTH))
                .number(
                        "+-95%",
                        2, row -> Estimate.mean(row.bandwidth().orElseThrow()).halfWidth())
                .number("peak", 4, row -> row.mean(Metric.BANDWIDTH_PEAK))
                .number("MiB/s", 4, row -> row.mean(Metric.BANDWIDTH_MIB))
                .number("Mmsg/s", 4, row -> row.mean(Metric.RATE) / 1e6);
    }

    private static double micros(Row row, double time) {
        return time * Units.factor(row.primary().unit(), "us/op");
    }
}
