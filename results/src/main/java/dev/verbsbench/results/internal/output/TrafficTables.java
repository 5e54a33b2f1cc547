package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Trip;
import dev.verbsbench.results.internal.model.Units;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.stats.Flag;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;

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
        latencies = rows.stream().filter(row -> Trip.of(row.key()).isPresent()).toList();
        bandwidths = rows.stream().filter(row -> row.bandwidth().isPresent()).toList();
    }

    /** Whether these tables, or that of the overhead, show the metric. */
    static boolean show(Row row, Metric metric) {
        return (Trip.of(row.key()).isPresent() || row.bandwidth().isPresent())
                && (COLUMNS.contains(metric.name())
                        || metric.isPercentile()
                        || metric.name().startsWith(Metric.PAIRED_PREFIX));
    }

    List<String> plain() {
        return render((table, notes) -> table.plain() + Notes.plain(notes));
    }

    List<String> markdown() {
        return render((table, notes) -> table.markdown() + Notes.markdown(notes));
    }

    private List<String> render(BiFunction<Table<Row>, List<String>, String> format) {
        List<String> tables = new ArrayList<>();
        if (!latencies.isEmpty()) {
            tables.add(render(latencies, TrafficTables::latency, Notes.latency(latencies), format));
        }
        if (!bandwidths.isEmpty()) {
            tables.add(render(bandwidths, TrafficTables::bandwidth, Notes.bandwidth(bandwidths), format));
        }
        return tables;
    }

    private static String render(
            List<Row> rows,
            UnaryOperator<Table<Row>> figures,
            List<String> meaning,
            BiFunction<Table<Row>, List<String>, String> format) {
        UsualParams params = new UsualParams(rows.stream().map(Row::key).toList());
        Function<RowKey, String> name = Table.names(rows.stream().map(Row::key));
        Table<Row> table = figures.apply(new Table<>(rows)
                        .left("benchmark", row -> name.apply(row.key()))
                        .left("params", row -> params.of(row.key()))
                        .left("binding", row -> row.key().binding())
                        .modeAndThreads(Row::key)
                        .varying("jdk", row -> row.key().jdk())
                        .varying("device", Row::device))
                .right("cpu%", row -> Numbers.fixed(mean(row.metric(Metric.CPU)), 0))
                .right("machine cpu%", row -> Numbers.fixed(mean(row.metric(Metric.MACHINE_CPU)), 1))
                .left("flags", row -> Notes.labels(Flag.of(row, row.primary())));
        List<String> notes = new ArrayList<>(params.note());
        notes.addAll(meaning);
        return format.apply(table, notes);
    }

    private static Table<Row> latency(Table<Row> table) {
        table.right("mean us", row -> microseconds(row, row.primary().mean(), 3))
                .right(
                        "+-95%",
                        row -> microseconds(row, Estimate.mean(row.primary()).halfWidth(), 2))
                .right("t_min", row -> microseconds(row, mean(row.metric("t_min")), 3));
        for (double percent : Metric.PERCENTS) {
            table.right(
                    "p" + Numbers.exact(percent),
                    row -> microseconds(row, row.primary().percentile(percent), 3));
        }
        return table.right("t_max", row -> microseconds(row, mean(row.metric("t_max")), 3));
    }

    private static Table<Row> bandwidth(Table<Row> table) {
        return table.right("Gbit/s", row -> Numbers.significant(mean(row.bandwidth()), 4))
                .right(
                        "+-95%",
                        row -> Numbers.significant(
                                Estimate.mean(row.bandwidth().orElseThrow()).halfWidth(), 2))
                .right("peak", row -> Numbers.significant(mean(row.metric(Metric.BANDWIDTH_PEAK)), 4))
                .right("MiB/s", row -> Numbers.significant(mean(row.metric(Metric.BANDWIDTH_MIB)), 4))
                .right("Mmsg/s", row -> Numbers.significant(mean(row.rate()) / 1e6, 4));
    }

    private static String microseconds(Row row, double time, int digits) {
        return Numbers.significant(time * Units.factor(row.primary().unit(), "us/op"), digits);
    }

    private static double mean(Optional<Metric> metric) {
        return metric.map(Metric::mean).orElse(Double.NaN);
    }
}
