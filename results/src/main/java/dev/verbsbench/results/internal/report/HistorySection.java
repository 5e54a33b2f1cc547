package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.internal.history.History;
import dev.verbsbench.results.internal.history.HistoryFinding;
import dev.verbsbench.results.internal.history.Series;
import dev.verbsbench.results.internal.history.Series.SeriesFinding;
import dev.verbsbench.results.internal.history.Series.SeriesPoint;
import dev.verbsbench.results.internal.model.Groups;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.RowOrder;
import dev.verbsbench.results.internal.output.HistoryOutput;
import dev.verbsbench.results.internal.report.Chart.ChartType;
import dev.verbsbench.results.internal.report.Chart.Mark;
import dev.verbsbench.results.internal.report.Chart.Point;
import dev.verbsbench.results.internal.report.Chart.Trace;
import dev.verbsbench.results.internal.report.Page.Banner;
import dev.verbsbench.results.internal.report.Page.Figure;
import dev.verbsbench.results.internal.report.Page.Section;
import dev.verbsbench.results.internal.table.Cell;
import dev.verbsbench.results.internal.table.Grid;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Tone;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Each benchmark through the runs, with the steps and jumps that were found. */
final class HistorySection {
    private static final String ID = "history";

    /** Thousands of rows through hundreds of runs would make a page too large to open. */
    private static final int MAX_POINTS = 30_000;

    private final History history;
    private final RowNames names;
    private final boolean severalDevices;

    private HistorySection(History history) {
        this.history = history;
        this.names = new RowNames(history.series().stream().map(Series::key).toList());
        this.severalDevices = Groups.by(history.series(), Series::device).size() > 1;
    }

    static Section of(History history) {
        return new HistorySection(history).section();
    }

    static Banner banner(History history) {
        boolean worse = history.count(kind -> tone(kind) == Tone.BAD || tone(kind) == Tone.WARN) > 0;
        return new Banner(
                worse ? Tone.WARN : Tone.QUIET,
                "This page is about the last of " + history.runs().size() + " runs.",
                summary(history),
                ID);
    }

    private Section section() {
        Comparator<RowKey> order =
                RowOrder.of(history.series().stream().map(Series::key).toList());
        List<Series> all = history.series().stream()
                .sorted(Comparator.comparing(
                                (Series series) -> series.findings().stream().noneMatch(HistoryFinding::isChange))
                        .thenComparing(Series::key, order))
                .toList();
        List<Series> lines =
                all.stream().filter(series -> series.points().size() > 1).toList();
        int drawn =
                Math.min(lines.size(), Math.max(1, MAX_POINTS / history.runs().size()));
        List<String> lead = new ArrayList<>();
        lead.add(HtmlNumbers.count(history.runs().size(), "run") + ", from "
                + history.runs().getFirst().label() + " to "
                + history.runs().getLast().label() + ". " + summary(history));
        if (drawn < lines.size()) {
            lead.add("The first " + drawn + " of " + lines.size() + " series have a chart, those with changes first.");
        }
        return new Section(
                ID,
                "History",
                lead,
                List.of(new Figure(lines.stream().limit(drawn).map(this::chart).toList())),
                List.of(stepTable(all), endsTable(all)));
    }

    private static String summary(History history) {
        return String.join(" ", new HistoryOutput(history).summary());
    }

    private static Tone tone(HistoryFinding.FindingType kind) {
        return switch (kind) {
            case REGRESSED -> Tone.BAD;
            case IMPROVED -> Tone.GOOD;
            case JUMP_WORSE, MISSING -> Tone.WARN;
            case JUMP_BETTER, TOO_SHORT, NONE -> Tone.QUIET;
        };
    }

    private Chart chart(Series series) {
        List<SeriesPoint> points = series.points();
        List<Point> scores = IntStream.range(0, points.size())
                .mapToObj(i -> {
                    SeriesPoint point = points.get(i);
                    String jdk = point.jdk().isEmpty() ? "" : "JDK " + point.jdk();
                    return Point.of(
                            i,
                            point.mean(),
                            "",
                            RowNames.join(HtmlNumbers.withInterval(point.mean(), series.unit()), jdk));
                })
                .toList();
        List<Mark> marks = series.findings().stream()
                .filter(change -> change.kind().isStep() || change.kind().isJump())
                .map(change -> new Mark(
                        change.index() - 1,
                        change.index(),
                        (change.kind().isJump() ? "jump " : "") + NumberText.percentChange(change.ratio())))
                .toList();
        String whiskers = points.stream().anyMatch(point -> point.mean().hasInterval())
                ? "95% intervals over forks"
                : ReportedRun.NO_INTERVALS;
        String device = history.runs()
                .get(points.getLast().run())
                .environment()
                .map(ReportedRun::device)
                .orElse("");
        return Chart.of(
                        ChartType.LINES,
                        RowNames.join(names.full(series.key()), device(series)),
                        RowNames.join(whiskers, device),
                        ReportedRun.axisTitle(series.unit(), series.higherIsBetter()),
                        List.of(new Trace("", "series-0", scores)))
                .along("run", points.stream().map(SeriesPoint::label).toList())
                .marked(marks, "");
    }

    private Grid stepTable(List<Series> all) {
        List<SeriesFinding> changes = Series.findingsOf(all).stream()
                .filter(line -> line.finding().isChange())
                .toList();
        return names.table(changes, SeriesFinding::key)
                .text("Device", line -> device(line.series()))
                .column("Verdict", line -> verdict(line.finding().kind()))
                .column("Change", line -> change(line.finding().ratio()))
                .text("Between", line -> line.finding().between(" → "))
                .column("Median before", line -> HtmlNumbers.cell(line.finding().before()))
                .column("Median after", line -> HtmlNumbers.cell(line.finding().after()))
                .text("Unit", line -> line.series().unit())
                .grid("Changes");
    }

    private static Cell verdict(HistoryFinding.FindingType kind) {
        return Cell.text(kind.word().toLowerCase(Locale.ROOT)).with(tone(kind));
    }

    private static Cell change(double ratio) {
        return Cell.number(ratio, NumberText.percentChange(ratio));
    }

    private Grid endsTable(List<Series> all) {
        return names.table(all, Series::key)
                .text("Device", this::device)
                .number("Runs", series -> series.points().size())
                .column("First", series -> end(series.first()))
                .column("Last", series -> end(series.last()))
                .text("Unit", Series::unit)
                .text("Found", series -> HistoryOutput.findings(series).toLowerCase(Locale.ROOT))
                .grid("Every series");
    }

    private static Cell end(SeriesPoint point) {
        return Cell.number(point.mean().value(), HtmlNumbers.score(point.mean().value()), point.label());
    }

    private String device(Series series) {
        return severalDevices ? series.device() : "";
    }
}
