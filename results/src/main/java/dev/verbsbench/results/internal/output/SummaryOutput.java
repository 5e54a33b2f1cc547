package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Mode;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.stats.Summary;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run's summary in every format. */
public final class SummaryOutput {
    private static final Sheet<Summary> SHEET = new Sheet<Summary>()
            .key(summary -> summary.row().key())
            .text("jdk", summary -> summary.row().key().jdk())
            .text("device", summary -> summary.row().device())
            .text("metric", summary -> summary.metric().name())
            .text("unit", summary -> summary.metric().unit())
            .number("forks", summary -> Numbers.known(summary.forks()))
            .number("mean", summary -> summary.mean().value())
            .number("ci_low", summary -> summary.mean().low())
            .number("ci_high", summary -> summary.mean().high())
            .number("median", Summary::median)
            .number("stddev", Summary::stddev)
            .number("min", Summary::min)
            .number("max", Summary::max)
            .number("p50", Summary::p50)
            .number("p99", Summary::p99)
            .number("p999", Summary::p999)
            .number("jmh_score", summary -> summary.metric().score())
            .text("flags", summary -> Notes.labels(summary.flags()))
            .number("p9999", Summary::p9999);

    private final Run run;
    private final List<Summary> summaries;
    private final TrafficTables traffic;

    public SummaryOutput(Run run) {
        this.run = run;
        this.summaries = Summary.of(run);
        this.traffic = new TrafficTables(run.rows());
    }

    public String csv() {
        return SHEET.csv(summaries);
    }

    public String json() {
        return Sheet.json(SHEET.objects(summaries));
    }

    public String table() {
        return join(columns(shown()).plain(), traffic.plain()) + Notes.plain(longNotes());
    }

    /** The bindings side by side, or {@link #table} if no row has one. */
    public String compactTable() {
        List<Summary> lines = general()
                .filter(summary ->
                        !Set.of("p999", "p9999").contains(summary.metric().name()))
                .toList();
        if (lines.stream().allMatch(summary -> summary.row().key().binding().isEmpty())) {
            return table();
        }
        BindingColumns table = new BindingColumns(lines);
        List<String> notes = notes();
        notes.addAll(table.legend());
        return join(table.plain(), traffic.plain()) + Notes.plain(notes);
    }

    public String markdown() {
        List<String> notes = new ArrayList<>(Notes.failures(List.of(run)));
        notes.addAll(longNotes());
        return join(columns(shown()).markdown(), traffic.markdown()) + Notes.markdown(notes);
    }

    private static String join(String general, List<String> others) {
        return Stream.concat(Stream.of(general), others.stream())
                .filter(table -> !table.isEmpty())
                .collect(Collectors.joining("\n"));
    }

    /** The percentiles have columns. */
    private List<Summary> shown() {
        return general()
                .filter(summary -> summary.row().key().mode() != Mode.SAMPLE_TIME
                        || !summary.metric().isPercentile())
                .toList();
    }

    /** What has no table of its own. A profiler's metric of a latency or bandwidth row stands under that row's score. */
    private Stream<Summary> general() {
        return unpaired().filter(summary -> {
            Row row = summary.row();
            return summary.metric().isPrimary()
                    ? !row.metrics().stream().allMatch(metric -> TrafficTables.show(row, metric))
                    : !TrafficTables.show(row, summary.metric());
        });
    }

    private Stream<Summary> unpaired() {
        return summaries.stream().filter(summary -> !summary.metric().name().startsWith(Metric.PAIRED_PREFIX));
    }

    private static Table<Summary> columns(List<Summary> shown) {
        return new Table<>(shown)
                .key(summary -> summary.row().key())
                .varying("jdk", summary -> summary.row().key().jdk())
                .varying("device", summary -> summary.row().device())
                .left(
                        "metric",
                        summary -> summary.metric().isPrimary()
                                ? ""
                                : summary.metric().name())
                .right("forks", summary -> Numbers.fixed(Numbers.known(summary.forks()), 0))
                .right(
                        "mean",
                        summary -> Double.isNaN(summary.mean().value())
                                ? "no score"
                                : Numbers.significant(summary.mean().value(), 4))
                .right("+-95%", summary -> Numbers.significant(summary.mean().halfWidth(), 2))
                .right("median", summary -> summary.forks() > 2 ? Numbers.significant(summary.median(), 4) : "")
                .right("stddev", summary -> Numbers.significant(summary.stddev(), 2))
                .right("p50", summary -> Numbers.significant(summary.p50(), 4))
                .right("p99", summary -> Numbers.significant(summary.p99(), 4))
                .right("p99.9", summary -> Numbers.significant(summary.p999(), 4))
                .right("p99.99", summary -> Numbers.significant(summary.p9999(), 4))
                .right(
                        "JMH score",
                        summary -> summary.scoreIsNoMean()
                                ? Numbers.significant(summary.metric().score(), 4)
                                : "")
                .left("unit", summary -> summary.metric().unit())
                .left("flags", summary -> Notes.labels(summary.flags()));
    }

    private List<String> longNotes() {
        List<String> notes = notes();
        notes.addAll(Notes.legend(unpaired().map(Summary::flags)));
        return notes;
    }

    private List<String> notes() {
        List<String> notes = new ArrayList<>(Notes.devices(List.of(run)));
        if (run.rows().isEmpty()) {
            notes.add("No results.");
        }
        run.rows().stream()
                .filter(row -> row.primary().forks().isEmpty())
                .map(row -> row.key().isFromCTool()
                        ? Notes.ONE_RUN
                        : "Rows without per-fork data have no interval; JMH's JSON (-rf json) has that data.")
                .distinct()
                .forEach(notes::add);
        if (run.rows().stream().anyMatch(row -> row.primary().forks().size() == 1)) {
            notes.add("One fork gives no interval; run with -f 5.");
        }
        notes.addAll(Notes.otherScores(shown()));
        notes.addAll(Notes.slowLinks(run));
        return notes;
    }
}
