package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.internal.history.Finding;
import dev.verbsbench.results.internal.history.History;
import dev.verbsbench.results.internal.history.Series;
import dev.verbsbench.results.internal.output.HistoryOutput;
import dev.verbsbench.results.internal.output.Numbers;
import dev.verbsbench.results.internal.report.Chart.Kind;
import dev.verbsbench.results.internal.report.Chart.Mark;
import dev.verbsbench.results.internal.report.Chart.Point;
import dev.verbsbench.results.internal.report.Chart.Trace;
import dev.verbsbench.results.internal.report.Page.Banner;
import dev.verbsbench.results.internal.report.Page.Figure;
import dev.verbsbench.results.internal.report.Page.Section;
import dev.verbsbench.results.internal.report.Table.Cell;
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
    private final Names names;
    private final boolean severalDevices;

    private HistorySection(History history) {
        this.history = history;
        this.names = new Names(history.series().stream().map(Series::key).toList());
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
        List<Series> all = history.series().stream()
                .sorted(Comparator.comparing(
                                (Series series) -> series.findings().stream().noneMatch(Finding::isChange))
                        .thenComparing(Series::key, Groups.KEY_ORDER))
                .toList();
        List<Series> lines =
                all.stream().filter(series -> series.points().size() > 1).toList();
        int drawn =
                Math.min(lines.size(), Math.max(1, MAX_POINTS / history.runs().size()));
        List<String> lead = new ArrayList<>();
        lead.add(Digits.count(history.runs().size(), "run") + ", from "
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

    private static Tone tone(Finding.Kind kind) {
        return switch (kind) {
            case REGRESSED -> Tone.BAD;
            case IMPROVED -> Tone.GOOD;
            case JUMP_WORSE, MISSING -> Tone.WARN;
            case JUMP_BETTER, TOO_SHORT, NONE -> Tone.QUIET;
        };
    }

    private Chart chart(Series series) {
        List<Series.Point> points = series.points();
        List<Point> scores = IntStream.range(0, points.size())
                .mapToObj(i -> {
                    Series.Point point = points.get(i);
                    String jdk = point.jdk().isEmpty() ? "" : "JDK " + point.jdk();
                    return Point.of(
                            i, point.mean(), "", Names.join(Digits.withInterval(point.mean(), series.unit()), jdk));
                })
                .toList();
        List<Mark> marks = series.findings().stream()
                .filter(change -> change.kind().isStep() || change.kind().isJump())
                .map(change -> new Mark(
                        change.index() - 1,
                        change.index(),
                        (change.kind().isJump() ? "jump " : "") + Numbers.percentChange(change.ratio())))
                .toList();
        String whiskers = points.stream().anyMatch(point -> point.mean().hasInterval())
                ? "95% intervals over forks"
                : Subject.NO_INTERVALS;
        String device = history.runs()
                .get(points.getLast().run())
                .environment()
                .map(Subject::device)
                .orElse("");
        return Chart.of(
                        Kind.LINES,
                        Names.join(names.full(series.key()), severalDevices ? series.device() : ""),
                        Names.join(whiskers, device),
                        Subject.axisTitle(series.unit(), series.higherIsBetter()),
                        List.of(new Trace("", "series-0", scores)))
                .along("run", points.stream().map(Series.Point::label).toList())
                .marked(marks, "");
    }

    private Table stepTable(List<Series> all) {
        List<List<Cell>> rows = all.stream()
                .flatMap(series -> series.findings().stream()
                        .filter(Finding::isChange)
                        .map(step -> names.cells(
                                series.key(),
                                device(series),
                                Cell.text(step.kind().word().toLowerCase(Locale.ROOT))
                                        .with(tone(step.kind())),
                                Cell.number(step.ratio(), Numbers.percentChange(step.ratio())),
                                Cell.text(step.fromLabel() + " → " + step.toLabel()),
                                Digits.cell(step.before()),
                                Digits.cell(step.after()),
                                Cell.text(series.unit()))))
                .toList();
        return Table.of(
                "Changes",
                Names.headings("Device", "Verdict", "Change", "Between", "Median before", "Median after", "Unit"),
                rows);
    }

    private Table endsTable(List<Series> all) {
        List<List<Cell>> rows = all.stream()
                .map(series -> names.cells(
                        series.key(),
                        device(series),
                        Cell.number(
                                series.points().size(),
                                Integer.toString(series.points().size())),
                        end(series.points().getFirst()),
                        end(series.points().getLast()),
                        Cell.text(series.unit()),
                        Cell.text(HistoryOutput.findings(series).toLowerCase(Locale.ROOT))))
                .toList();
        return Table.of("Every series", Names.headings("Device", "Runs", "First", "Last", "Unit", "Found"), rows);
    }

    private static Cell end(Series.Point point) {
        return Cell.number(point.mean().value(), Digits.score(point.mean().value()), point.label());
    }

    private Cell device(Series series) {
        return Cell.text(severalDevices ? series.device() : "");
    }
}
