package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Mode;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.stats.Summary;
import dev.verbsbench.results.internal.table.Grid;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Table;
import dev.verbsbench.results.internal.table.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A run's summary in every format. */
public final class SummaryOutput {
    private final Run run;
    private final List<Summary> summaries;
    private final TrafficTables traffic;

    private final boolean brief;

    public SummaryOutput(Run run) {
        this(run, false);
    }

    private SummaryOutput(Run run, boolean brief) {
        this.run = run;
        this.summaries = Summary.of(run);
        this.traffic = new TrafficTables(run.rows());
        this.brief = brief;
    }

    /** Its tables leave out the gaps between completions, and the scores of the rows that the overhead table has. */
    static SummaryOutput brief(Run run) {
        return new SummaryOutput(run, true);
    }

    private Table<Summary> data() {
        Table<Summary> table = RowColumns.full(summaries, Summary::key)
                .text("jdk", summary -> summary.key().jdk())
                .text("device", summary -> summary.row().device())
                .text("metric", summary -> summary.metric().name())
                .text("unit", summary -> summary.metric().unit())
                .number("forks", summary -> NumberText.known(summary.forks()))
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
        return RowColumns.withRanks(table, Summary::key);
    }

    public String csv() {
        return data().csv();
    }

    public String json() {
        return data().json();
    }

    public String table() {
        return Text.join("\n", columns(shown()).plain(), traffic.plain()) + Text.lines(longNotes());
    }

    /** The bindings side by side, or the columns of {@link #table} if no row has one. */
    public String compactTable() {
        List<Summary> lines = general()
                .filter(summary ->
                        !Set.of("p999", "p9999").contains(summary.metric().name()))
                .toList();
        if (lines.stream().allMatch(summary -> summary.key().binding().isEmpty())) {
            String whole = columns(shown()).plain();
            if (!brief || Grid.fitsTerminal(whole)) {
                return Text.join("\n", whole, traffic.fitted()) + Text.wrapped(longNotes());
            }
        }
        BindingColumns table = new BindingColumns(lines, run.bindings());
        List<String> notes = notes();
        notes.addAll(table.legend());
        return Text.join("\n", table.plain(), traffic.fitted()) + Text.wrapped(notes);
    }

    public String markdown() {
        List<String> notes = new ArrayList<>(Notes.failures(List.of(run)));
        notes.addAll(longNotes());
        return Text.join("\n", columns(shown()).markdown(), traffic.markdown()) + Text.bullets(notes);
    }

    /** The percentiles have columns. */
    private List<Summary> shown() {
        return general()
                .filter(summary -> summary.key().mode() != Mode.SAMPLE_TIME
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
        return summaries.stream()
                .filter(summary -> !summary.metric().isPaired() && !isLeftOut(summary.row(), summary.metric()));
    }

    private boolean isLeftOut(Row row, Metric metric) {
        return brief && (metric.isGap() || (metric.isPrimary() && row.isPaired() && !row.isLatencyOrBandwidth()));
    }

    private static Table<Summary> columns(List<Summary> shown) {
        return RowColumns.brief(shown, Summary::key)
                .varying("jdk", summary -> summary.key().jdk())
                .varying("device", summary -> summary.row().device())
                .text("metric", summary -> Metric.label(summary.metric().name()))
                .number("forks", summary -> NumberText.known(summary.forks()))
                .right("mean", summary -> mean(summary, 4))
                .number("+-95%", 2, summary -> summary.mean().halfWidth())
                .right("median", summary -> summary.forks() > 2 ? NumberText.significant(summary.median(), 4) : "")
                .number("stddev", 2, summary -> summary.stddev())
                .number("p50", 4, summary -> summary.p50())
                .number("p99", 4, summary -> summary.p99())
                .number("p99.9", 4, summary -> summary.p999())
                .number("p99.99", 4, summary -> summary.p9999())
                .number(
                        "JMH score",
                        4,
                        summary -> summary.scoreIsNoMean() ? summary.metric().score() : Double.NaN)
                .text("unit", summary -> summary.metric().unit())
                .text("flags", summary -> Notes.labels(summary.flags()));
    }

    static String mean(Summary summary, int digits) {
        double mean = summary.mean().value();
        return Double.isNaN(mean) ? "no score" : NumberText.significant(mean, digits);
    }

    private List<String> longNotes() {
        List<String> notes = notes();
        notes.addAll(Notes.legend(unpaired().map(Summary::flags)));
        return notes;
    }

    private List<String> notes() {
        boolean overheadFollows = brief && run.rows().stream().anyMatch(Row::isPaired);
        List<String> notes = new ArrayList<>(overheadFollows ? List.of() : Notes.devices(List.of(run)));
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
        if (unpaired().anyMatch(summary -> summary.row().primary().forks().size() == 1)) {
            notes.add("One fork gives no interval; run with -f 5.");
        }
        notes.addAll(Notes.otherScores(shown()));
        notes.addAll(Notes.slowLinks(run));
        return notes;
    }
}
