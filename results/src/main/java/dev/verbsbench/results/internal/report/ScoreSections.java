package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.output.Notes;
import dev.verbsbench.results.internal.report.Chart.Kind;
import dev.verbsbench.results.internal.report.Chart.Point;
import dev.verbsbench.results.internal.report.Chart.Trace;
import dev.verbsbench.results.internal.report.Page.Figure;
import dev.verbsbench.results.internal.report.Page.Section;
import dev.verbsbench.results.internal.report.Table.Cell;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.stats.Flag;
import dev.verbsbench.results.internal.stats.Summary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Every row's score, and how far its forks lie apart. */
final class ScoreSections {
    private final Subject subject;
    private final Names names;
    private final List<Summary> primaries;

    ScoreSections(Subject subject) {
        this.subject = subject;
        this.names = subject.names();
        this.primaries = subject.rows().stream()
                .map(row -> Summary.of(row, row.primary()))
                .toList();
    }

    Section scores() {
        List<Chart> charts = Groups.by(primaries, this::chartKey).stream()
                .flatMap(rows -> Groups.paged(chartTitle(rows.getFirst()), rows, this::bars))
                .toList();
        List<Summary> secondaries = subject.rows().stream()
                .flatMap(row -> row.metrics().stream()
                        .filter(metric -> !metric.isPrimary() && !metric.name().startsWith(Metric.PAIRED_PREFIX))
                        .map(metric -> Summary.of(row, metric)))
                .toList();
        List<String> lead = new ArrayList<>(
                List.of(
                        primaries.stream().anyMatch(summary -> summary.forks() > 0)
                                ? "A score is the mean of its forks' means. Its 95% interval is over forks, not iterations, so it"
                                        + " differs from JMH's own error."
                                : primaries.stream()
                                                .anyMatch(summary ->
                                                        summary.row().key().isFromCTool())
                                        ? Notes.ONE_RUN
                                        : "These are JMH's scores. Intervals need per-fork data, which JMH writes with -rf json."));
        lead.addAll(Notes.otherScores(secondaries));
        return new Section(
                "scores",
                "Scores",
                lead,
                List.of(new Figure(charts)),
                List.of(table("Primary scores", primaries), table("Secondary metrics", secondaries)));
    }

    Section forks() {
        List<Summary> widestFirst = primaries.stream()
                .filter(summary -> summary.forks() > 1 && summary.mean().value() > 0)
                .sorted(Comparator.comparingDouble(
                        summary -> -summary.stddev() / summary.mean().value()))
                .toList();
        List<List<Cell>> flagged = primaries.stream()
                .flatMap(summary -> summary.flags().stream()
                        .map(flag -> names.cells(
                                summary.row().key(),
                                Cell.text(flag.label()).with(Tone.WARN),
                                Cell.text(flag.meaning()))))
                .toList();
        return new Section(
                "forks",
                "Spread of forks",
                widestFirst.isEmpty()
                        ? List.of()
                        : List.of(
                                "Each dot is one JVM. Forks that fall into two groups often mean that the JIT compiled the code"
                                        + " in two ways. No fork is ever left out of a score."),
                List.of(new Figure(Groups.paged("Forks, the widest spread first", widestFirst, this::dots)
                        .toList())),
                List.of(Table.of("Rows to distrust", Names.headings("Flag", "Meaning"), flagged)));
    }

    private List<Object> chartKey(Summary summary) {
        return List.of(chartTitle(summary), summary.row().key().mode());
    }

    private String chartTitle(Summary summary) {
        return Names.join(
                byClass() ? names.type(summary.row().key()) : "Scores",
                summary.metric().unit());
    }

    private boolean byClass() {
        return primaries.size() > Chart.MAX_ROWS;
    }

    private Chart bars(String title, List<Summary> rows) {
        List<Point> points = IntStream.range(0, rows.size())
                .mapToObj(i -> {
                    Estimate mean = rows.get(i).mean();
                    return Point.of(
                            i,
                            mean,
                            Digits.score(mean.value()),
                            Digits.withInterval(mean, rows.get(i).metric().unit()));
                })
                .toList();
        List<String> labels = rows.stream()
                .map(summary -> summary.row().key())
                .map(key -> byClass() ? Names.join(Names.method(key), names.variant(key)) : names.full(key))
                .toList();
        return Chart.of(
                        Kind.BARS,
                        title,
                        caption(rows),
                        Subject.axisTitle(rows.getFirst().row()),
                        List.of(new Trace("", "series-0", points)))
                .along("", labels);
    }

    private Chart dots(String title, List<Summary> rows) {
        List<Point> means = new ArrayList<>();
        List<Point> forks = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            Estimate mean = rows.get(i).mean();
            String unit = rows.get(i).metric().unit();
            double margin = 100 * mean.halfWidth() / mean.value();
            means.add(Point.of(i, new Estimate(0, -margin, margin), "", Digits.withInterval(mean, unit)));
            for (double fork : rows.get(i).metric().forkMeans()) {
                forks.add(Point.of(
                        i, Estimate.point(100 * (fork / mean.value() - 1)), "", Digits.score(fork) + " " + unit));
            }
        }
        List<Trace> traces = List.of(new Trace("mean", "muted", means), new Trace("fork", "series-0", forks));
        return Chart.of(Kind.DOTS, title, caption(rows), "% from the row's mean", traces)
                .along(
                        "",
                        rows.stream()
                                .map(summary -> names.full(summary.row().key()))
                                .toList());
    }

    private String caption(List<Summary> rows) {
        return subject.caption(rows.stream().map(Summary::row).toList());
    }

    private Table table(String caption, List<Summary> rows) {
        return Table.of(
                caption,
                Names.headings(
                        "Metric",
                        "Mean",
                        "Unit",
                        "Forks",
                        "Lowest fork",
                        "Highest fork",
                        "p50",
                        "p99",
                        "p99.9",
                        "p99.99",
                        "Flags"),
                rows.stream().map(this::cells).toList());
    }

    private List<Cell> cells(Summary summary) {
        boolean spread = summary.forks() > 1;
        return names.cells(
                summary.row().key(),
                Cell.text(summary.metric().isPrimary() ? "" : summary.metric().name()),
                Double.isFinite(summary.mean().value())
                        ? Digits.cell(summary.mean())
                        : Cell.text("no score").with(Tone.WARN),
                Cell.text(summary.metric().unit()),
                summary.forks() == 0 ? Cell.EMPTY : Cell.number(summary.forks(), Integer.toString(summary.forks())),
                spread ? Digits.cell(summary.min()) : Cell.EMPTY,
                spread ? Digits.cell(summary.max()) : Cell.EMPTY,
                Digits.cell(summary.p50()),
                Digits.cell(summary.p99()),
                Digits.cell(summary.p999()),
                Digits.cell(summary.p9999()),
                Cell.text(summary.flags().stream().map(Flag::label).collect(Collectors.joining(", ")))
                        .with(Tone.QUIET));
    }
}
