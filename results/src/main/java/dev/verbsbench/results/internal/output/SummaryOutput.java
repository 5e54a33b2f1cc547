package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Mode;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.stats.Summary;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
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
            .text("flags", summary -> Notes.labels(summary.flags()));

    private final Run run;
    private final List<Summary> summaries;

    public SummaryOutput(Run run) {
        this.run = run;
        this.summaries = Summary.of(run);
    }

    public String csv() {
        return SHEET.csv(summaries);
    }

    public String json() {
        return Sheet.json(SHEET.objects(summaries));
    }

    public String table() {
        List<Summary> shown = shown();
        return columns(shown).plain() + Notes.plain(longNotes(shown));
    }

    /** The bindings side by side, or {@link #table} if no row has one. */
    public String compactTable() {
        if (run.rows().stream().allMatch(row -> row.key().binding().isEmpty())) {
            return table();
        }
        BindingColumns table = new BindingColumns(unpaired().toList());
        List<String> notes = notes(shown());
        notes.addAll(table.legend());
        return table.plain() + Notes.plain(notes);
    }

    public String markdown() {
        List<Summary> shown = shown();
        List<String> notes = new ArrayList<>(Notes.failures(List.of(run)));
        notes.addAll(longNotes(shown));
        return columns(shown).markdown() + Notes.markdown(notes);
    }

    /** The paired metrics have a table of their own, and the percentiles have columns. */
    private List<Summary> shown() {
        return unpaired()
                .filter(summary -> summary.row().key().mode() != Mode.SAMPLE_TIME
                        || !Set.of("p50", "p99").contains(summary.metric().name()))
                .toList();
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
                                ? "NaN"
                                : Numbers.significant(summary.mean().value(), 4))
                .right("+-95%", summary -> Numbers.significant(summary.mean().halfWidth(), 2))
                .right("median", summary -> summary.forks() > 2 ? Numbers.significant(summary.median(), 4) : "")
                .right("stddev", summary -> Numbers.significant(summary.stddev(), 2))
                .right("p50", summary -> Numbers.significant(summary.p50(), 4))
                .right("p99", summary -> Numbers.significant(summary.p99(), 4))
                .right("p99.9", summary -> Numbers.significant(summary.p999(), 4))
                .right(
                        "JMH score",
                        summary -> summary.scoreIsNoMean()
                                ? Numbers.significant(summary.metric().score(), 4)
                                : "")
                .left("unit", summary -> summary.metric().unit())
                .left("flags", summary -> Notes.labels(summary.flags()));
    }

    private List<String> longNotes(List<Summary> shown) {
        List<String> notes = notes(shown);
        notes.addAll(Notes.legend(shown.stream().map(Summary::flags)));
        return notes;
    }

    private List<String> notes(List<Summary> shown) {
        List<String> notes = new ArrayList<>(Notes.devices(List.of(run)));
        if (shown.isEmpty()) {
            notes.add("No results.");
        }
        if (shown.stream().anyMatch(summary -> summary.metric().isPrimary() && summary.forks() == 0)) {
            notes.add("Rows without per-fork data have no interval; JMH's JSON (-rf json) has that data.");
        }
        if (shown.stream().anyMatch(summary -> summary.metric().isPrimary() && summary.forks() == 1)) {
            notes.add("One fork gives no interval; run with -f 5.");
        }
        notes.addAll(Notes.otherScores(shown));
        return notes;
    }
}
