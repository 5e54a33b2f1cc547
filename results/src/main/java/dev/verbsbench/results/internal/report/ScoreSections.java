package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.internal.model.Groups;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.output.Notes;
import dev.verbsbench.results.internal.report.Chart.ChartType;
import dev.verbsbench.results.internal.report.Chart.Point;
import dev.verbsbench.results.internal.report.Chart.Trace;
import dev.verbsbench.results.internal.report.Page.Figure;
import dev.verbsbench.results.internal.report.Page.Section;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.stats.Flag;
import dev.verbsbench.results.internal.stats.Summary;
import dev.verbsbench.results.internal.table.Cell;
import dev.verbsbench.results.internal.table.Grid;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Table;
import dev.verbsbench.results.internal.table.Tone;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Every row's score, and how far its forks lie apart. */
final class ScoreSections {
    private static final Cell NO_SCORE = Cell.text("no score").with(Tone.WARN);

    private record FlaggedRow(RowKey key, Flag flag) {}

    private final ReportedRun report;
    private final RowNames names;
    private final List<Summary> primaries;

    ScoreSections(ReportedRun report) {
        this.report = report;
        this.names = report.names();
        this.primaries = report.rows().stream()
                .map(row -> Summary.of(row, row.primary()))
                .toList();
    }

    Section scores() {
        List<Chart> charts = Groups.by(primaries, this::chartKey).stream()
                .flatMap(rows -> Chart.paged(chartTitle(rows.getFirst()), rows, this::bars))
                .toList();
        List<Summary> paired = primaries.stream().filter(this::isPaired).toList();
        List<Summary> unpaired =
                primaries.stream().filter(summary -> !isPaired(summary)).toList();
        List<Summary> secondaries = report.rows().stream()
                .flatMap(row -> row.metrics().stream()
                        .filter(metric -> !metric.isPrimary() && !metric.isPaired())
                        .map(metric -> Summary.of(row, metric)))
                .toList();
        List<String> lead = new ArrayList<>();
        if (!paired.isEmpty()) {
            lead.add(
                    "A row that was timed beside C has the time of Binding overhead: its ratio times C's time. JMH's own score, from the few forks of that row alone, cannot rank bindings; it is in summary.csv and in the spread of forks.");
        }
        if (!unpaired.isEmpty()) {
            lead.add(meaningOfScores());
        }
        List<Row> traffic = unpaired.stream()
                .map(Summary::row)
                .filter(Row::isLatencyOrBandwidth)
                .toList();
        Notes.ownForks(traffic).forEach(note -> lead.add("A latency or bandwidth row has JMH's own score. " + note));
        lead.addAll(Notes.otherScores(secondaries));
        return new Section(
                "scores",
                "Scores",
                lead,
                List.of(new Figure(charts)),
                List.of(
                        pairedTable(paired),
                        table("Primary scores", unpaired),
                        table("Secondary metrics", secondaries)));
    }

    private boolean isPaired(Summary summary) {
        return report.costs().overhead(summary.row()).isPresent();
    }

    private Grid pairedTable(List<Summary> rows) {
        return withPercentiles(names.table(rows, Summary::key)
                        .column(
                                "Score",
                                summary -> HtmlNumbers.cell(report.costs().score(summary.row())))
                        .text("Unit", summary -> summary.metric().unit())
                        .number(
                                "Forks",
                                summary -> NumberText.known(report.costs().forks(summary.row()))))
                .grid("Rows timed beside C");
    }

    private static Table<Summary> withPercentiles(Table<Summary> table) {
        return table.column("p50", summary -> HtmlNumbers.cell(summary.p50()))
                .column("p99", summary -> HtmlNumbers.cell(summary.p99()))
                .column("p99.9", summary -> HtmlNumbers.cell(summary.p999()))
                .column("p99.99", summary -> HtmlNumbers.cell(summary.p9999()));
    }

    private String meaningOfScores() {
        if (primaries.stream().anyMatch(summary -> summary.forks() > 0)) {
            return "A score is the mean of its forks' means. Its 95% interval is over forks, not iterations, so it"
                    + " differs from JMH's own error.";
        }
        return primaries.stream().anyMatch(summary -> summary.key().isFromCTool())
                ? Notes.ONE_RUN
                : "These are JMH's scores. Intervals need per-fork data, which JMH writes with -rf json.";
    }

    Section forks() {
        List<Summary> widestFirst = primaries.stream()
                .filter(summary -> summary.forks() > 1 && summary.mean().value() > 0)
                .sorted(Comparator.comparingDouble(
                        summary -> -summary.stddev() / summary.mean().value()))
                .toList();
        List<FlaggedRow> flagged = primaries.stream()
                .flatMap(summary -> summary.flags().stream().map(flag -> new FlaggedRow(summary.key(), flag)))
                .toList();
        Grid table = names.table(flagged, FlaggedRow::key)
                .column("Flag", row -> Cell.text(row.flag().label()).with(Tone.WARN))
                .text("Meaning", row -> row.flag().meaning())
                .grid("Rows to distrust");
        String lead =
                "Each dot is JMH's score in one JVM, and none is left out. Forks that fall into two groups often mean that the JIT compiled the code in two ways.";
        Figure figure = new Figure(Chart.paged("Forks, the widest spread first", widestFirst, this::dots)
                .toList());
        return new Section(
                "forks",
                "Spread of forks",
                widestFirst.isEmpty() ? List.of() : List.of(lead),
                List.of(figure),
                List.of(table));
    }

    private List<Object> chartKey(Summary summary) {
        return List.of(chartTitle(summary), summary.key().mode());
    }

    private String chartTitle(Summary summary) {
        return RowNames.join(
                byClass() ? names.type(summary.key()) : "Scores",
                summary.metric().unit());
    }

    private boolean byClass() {
        return primaries.size() > Chart.MAX_ROWS;
    }

    private Chart bars(String title, List<Summary> rows) {
        List<Point> points = IntStream.range(0, rows.size())
                .mapToObj(i -> {
                    Estimate mean = report.costs().score(rows.get(i).row());
                    return Point.of(
                            i,
                            mean,
                            HtmlNumbers.score(mean.value()),
                            HtmlNumbers.withInterval(mean, rows.get(i).metric().unit()));
                })
                .toList();
        List<String> labels = rows.stream()
                .map(Summary::key)
                .map(key -> byClass() ? RowNames.join(RowNames.method(key), names.variant(key)) : names.full(key))
                .toList();
        return Chart.of(
                        ChartType.BARS,
                        title,
                        report.costCaption(rows.stream().map(Summary::row).toList()),
                        ReportedRun.axisTitle(rows.getFirst().row()),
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
            means.add(Point.of(i, new Estimate(0, -margin, margin), "", HtmlNumbers.withInterval(mean, unit)));
            for (double fork : rows.get(i).metric().forkMeans()) {
                forks.add(Point.of(
                        i, Estimate.point(100 * (fork / mean.value() - 1)), "", HtmlNumbers.score(fork) + " " + unit));
            }
        }
        List<Trace> traces = List.of(new Trace("mean", "muted", means), new Trace("fork", "series-0", forks));
        return Chart.of(ChartType.DOTS, title, caption(rows), "% from the row's mean", traces)
                .along(
                        "",
                        rows.stream().map(summary -> names.full(summary.key())).toList());
    }

    private String caption(List<Summary> rows) {
        return report.caption(rows.stream().map(Summary::row).toList());
    }

    private Grid table(String caption, List<Summary> rows) {
        return withPercentiles(names.table(rows, Summary::key)
                        .text("Metric", summary -> Metric.label(summary.metric().name()))
                        .column(
                                "Mean",
                                summary -> Double.isFinite(summary.mean().value())
                                        ? HtmlNumbers.cell(summary.mean())
                                        : NO_SCORE)
                        .text("Unit", summary -> summary.metric().unit())
                        .number("Forks", summary -> NumberText.known(summary.forks()))
                        .column(
                                "Lowest fork",
                                summary -> summary.forks() > 1 ? HtmlNumbers.cell(summary.min()) : Cell.EMPTY)
                        .column(
                                "Highest fork",
                                summary -> summary.forks() > 1 ? HtmlNumbers.cell(summary.max()) : Cell.EMPTY))
                .column(
                        "Flags",
                        summary -> Cell.text(Notes.labels(summary.flags()).replace(";", ", "))
                                .with(Tone.QUIET))
                .grid(caption);
    }
}
