package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.internal.findings.Findings;
import dev.verbsbench.results.internal.findings.Sweep;
import dev.verbsbench.results.internal.model.Groups;
import dev.verbsbench.results.internal.report.Chart.ChartType;
import dev.verbsbench.results.internal.report.Chart.Point;
import dev.verbsbench.results.internal.report.Chart.Trace;
import dev.verbsbench.results.internal.report.Page.Figure;
import dev.verbsbench.results.internal.report.Page.Section;
import dev.verbsbench.results.internal.stats.Overhead;
import dev.verbsbench.results.internal.stats.OverheadLine;
import dev.verbsbench.results.internal.table.Grid;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The findings, and what each binding adds to every verb in one chart. */
final class OverviewSection {
    /** With more lines than this, each benchmark is shown at its first setting only. */
    private static final int MOST_LINES = 12;

    private OverviewSection() {}

    static Section of(ReportedRun report, Findings findings) {
        List<Overhead> overheads = report.rows().stream()
                .flatMap(row -> report.costs().overhead(row).stream())
                .toList();
        List<Chart> charts = Groups.by(overheads, overhead -> overhead.key().jdk()).stream()
                .sorted(Comparator.comparingInt(ofJdk -> -ofJdk.size()))
                .map(ofJdk -> chart(ofJdk, report))
                .filter(chart -> chart.categories().size() > 1)
                .toList();
        return new Section(
                "overview",
                "Overview",
                findings.answers().isEmpty() ? List.of() : List.of(findings.heading()),
                findings.answers(),
                List.of(new Figure(charts)),
                List.of(),
                List.of());
    }

    /** The answer of every binding, JDK and setting, of which the overview gives the most common. */
    static Section sweeps(ReportedRun report, Findings findings) {
        Grid table = report.names()
                .table(findings.sweeps(), Sweep::key)
                .text("Finding", Sweep::statement)
                .text("Evidence", Sweep::figures)
                .grid(RowNames.join("Every sweep", report.device()));
        List<String> lead = List.of(
                "Each binding, JDK and setting is a sweep of its own. The overview gives the finding that most of a benchmark's sweeps share.");
        return new Section("sweeps", "Findings by binding", lead, List.of(), List.of(table));
    }

    /** Takes the overheads of one JDK. */
    private static Chart chart(List<Overhead> overheads, ReportedRun report) {
        List<OverheadLine> all = OverheadLine.of(overheads, List.of());
        List<OverheadLine> lines = all.size() <= MOST_LINES
                ? all
                : Groups.by(all, line -> line.key().benchmark()).stream()
                        .map(List::getFirst)
                        .toList();
        Map<String, List<Point>> points = new LinkedHashMap<>();
        for (String binding : OverheadLine.withoutTwin(OverheadLine.columns(overheads, report.bindings()))) {
            List<Point> bars = new ArrayList<>();
            for (int i = 0; i < lines.size(); i++) {
                int at = i;
                lines.get(i).in(binding).ifPresent(overhead -> bars.add(OverheadSection.point(at, overhead)));
            }
            points.put(binding, bars);
        }
        String jdk = overheads.getFirst().key().jdk();
        List<String> names = lines.stream()
                .map(line -> report.names().benchmark(line.key()) + "\n"
                        + RowNames.join(
                                report.names().settings(line.key()),
                                "C: " + HtmlNumbers.plain(line.cNsPerOp()) + " ns"))
                .toList();
        return Chart.of(
                        ChartType.BARS,
                        RowNames.join("What each binding adds to C", jdk.isEmpty() ? "" : "JDK " + jdk),
                        report.costCaption(overheads.stream().map(Overhead::row).toList()),
                        OverheadSection.AXIS,
                        Trace.coloured(points, report.bindings()))
                .along("", names)
                .cuttingLongBars();
    }
}
