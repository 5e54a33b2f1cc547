package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.compare.Effect;
import dev.verbsbench.results.internal.model.Groups;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.output.Notes;
import dev.verbsbench.results.internal.report.Chart.ChartType;
import dev.verbsbench.results.internal.report.Chart.Point;
import dev.verbsbench.results.internal.report.Chart.Trace;
import dev.verbsbench.results.internal.report.Page.Figure;
import dev.verbsbench.results.internal.report.Page.Section;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.stats.Overhead;
import dev.verbsbench.results.internal.stats.OverheadLine;
import dev.verbsbench.results.internal.stats.PairedTimes;
import dev.verbsbench.results.internal.table.Cell;
import dev.verbsbench.results.internal.table.Grid;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Table;
import dev.verbsbench.results.internal.table.Text;
import dev.verbsbench.results.internal.table.Tone;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What each binding adds to C, by benchmark and JDK. */
final class OverheadSection {
    static final String AXIS = "ns/op added to C (lower is better)";

    private final ReportedRun report;
    private final List<Overhead> overheads;
    private final List<String> jdks;

    private OverheadSection(ReportedRun report) {
        this.report = report;
        this.jdks = report.run().jdksFromBaseline();
        this.overheads = Overhead.of(report.rows());
    }

    static Section of(ReportedRun report) {
        return new OverheadSection(report).section();
    }

    private Section section() {
        List<OverheadLine> lines = OverheadLine.of(overheads, jdks);
        List<Chart> charts = Groups.by(lines, OverheadLine::withoutJdk).stream()
                .map(this::chart)
                .toList();
        List<String> lead = new ArrayList<>();
        lead.add(
                "What each binding adds to the same loop in C. Every fork alternates the two. The added time is the ratio, less 1, times C's time. "
                        + (hasIntervals()
                                ? "A grey cell shows no measurable difference from C."
                                : "There are too few forks for intervals, so do not rank close figures."));
        if (overheads.stream().anyMatch(overhead -> overhead.times().isPresent())) {
            lead.add(
                    "A ratio leaves out disturbed forks, in which C itself was slow. It describes the faster forks; a cell says how many others were in a slow mode, and their ratio.");
        }
        lead.addAll(Notes.uncounted(report.run()));
        return new Section("overhead", "Binding overhead", lead, List.of(new Figure(charts)), List.of(table(lines)));
    }

    private boolean hasIntervals() {
        return overheads.stream().anyMatch(overhead -> overhead.overheadNs().hasInterval());
    }

    /** Takes the lines of one benchmark, one for each JDK. */
    private Chart chart(List<OverheadLine> lines) {
        List<Overhead> all =
                lines.stream().flatMap(line -> line.overheads().stream()).toList();
        List<String> bindings = OverheadLine.withoutTwin(OverheadLine.columns(all, report.bindings()));
        List<Trace> traces = lines.stream().map(line -> trace(line, bindings)).toList();
        var twins = lines.stream().mapToDouble(OverheadLine::cNsPerOp).summaryStatistics();
        String cost = Stream.of(twins.getMin(), twins.getMax())
                .map(HtmlNumbers::plain)
                .distinct()
                .collect(Collectors.joining(" to "));
        String title = report.names().full(lines.getFirst().key().withJdk(""));
        String caption = report.costCaption(all.stream().map(Overhead::row).toList());
        String subtitle = RowNames.join(cost.isEmpty() ? "" : "C itself takes " + cost + " ns/op", caption);
        return Chart.of(ChartType.BARS, title, subtitle, AXIS, traces)
                .along("", bindings.stream().map(OverheadSection::heading).toList());
    }

    private Trace trace(OverheadLine line, List<String> bindings) {
        List<Point> points = new ArrayList<>();
        for (String binding : bindings) {
            line.in(binding).ifPresent(overhead -> points.add(point(bindings.indexOf(binding), overhead)));
        }
        String jdk = line.key().jdk();
        return new Trace(jdk.isEmpty() ? "" : "JDK " + jdk, "series-" + jdks.indexOf(jdk) % Chart.MAX_SERIES, points);
    }

    static Point point(int at, Overhead overhead) {
        Estimate added = overhead.overheadNs();
        String label = RowNames.join(
                added(added.value()) + " ns", times(overhead.ratio().value()) + "×");
        String note = Text.join(
                "\n",
                HtmlNumbers.withInterval(added, "ns/op"),
                ratio(overhead),
                instructions(overhead),
                allocation(overhead),
                slowMode(overhead),
                disturbed(overhead));
        return Point.of(at, added, label, note);
    }

    private Grid table(List<OverheadLine> lines) {
        Table<OverheadLine> table = report.names()
                .table(lines, OverheadLine::key)
                .column("C itself", line -> Cell.number(line.cNsPerOp(), HtmlNumbers.plain(line.cNsPerOp()) + " ns"));
        for (String binding : OverheadLine.columns(overheads, report.bindings())) {
            table.column(
                    heading(binding), line -> line.in(binding).map(this::cell).orElse(Cell.EMPTY));
        }
        return table.grid("Nanoseconds added per operation, ratio to C and any bytes allocated"
                + (hasIntervals() ? ", with 95% intervals" : ""));
    }

    private static String heading(String binding) {
        if (Metric.isTwin(binding)) {
            return "C against C";
        }
        return binding.isEmpty() ? "overhead" : binding;
    }

    private Cell cell(Overhead overhead) {
        String verdict = report.jdkVerdicts()
                .of(overhead.row())
                .filter(change -> change.verdict() == Verdict.REGRESSED || change.verdict() == Verdict.IMPROVED)
                .map(change -> ChangeSections.word(change.verdict()) + " vs " + change.baseJdk())
                .orElse("");
        Estimate added = overhead.overheadNs();
        boolean likeC = overhead.ratio().low() <= 1 && overhead.ratio().high() >= 1;
        String margin = added.hasInterval() ? " ± " + margin(added) : "";
        return Cell.number(
                        added.value(),
                        added(added.value()) + margin,
                        ratio(overhead),
                        instructions(overhead),
                        allocation(overhead),
                        slowMode(overhead),
                        disturbed(overhead),
                        verdict)
                .with(likeC ? Tone.QUIET : heat(overhead.ratio().value()));
    }

    private static Tone heat(double ratio) {
        if (ratio >= 3) {
            return Tone.HEAT_3;
        }
        if (ratio >= 1.5) {
            return Tone.HEAT_2;
        }
        return ratio >= 1.1 ? Tone.HEAT_1 : Tone.HEAT_0;
    }

    private static int decimals(double value) {
        if (Math.abs(value) < 10) {
            return 2;
        }
        return Math.abs(value) < 100 ? 1 : 0;
    }

    /** Never rounded to zero, which would claim an exact figure. */
    private static String margin(Estimate added) {
        String margin = HtmlNumbers.fixed(added.halfWidth(), decimals(added.value()));
        return margin.matches("[0.]+") ? NumberText.significant(added.halfWidth(), 1) : margin;
    }

    private static String times(double ratio) {
        return HtmlNumbers.fixed(ratio, decimals(ratio));
    }

    private static String added(double nanoseconds) {
        return NumberText.signed(HtmlNumbers.fixed(nanoseconds, decimals(nanoseconds)));
    }

    private static String ratio(Overhead overhead) {
        Estimate ratio = overhead.ratio();
        return times(ratio.value()) + "×"
                + (ratio.hasInterval() ? " (" + times(ratio.low()) + "–" + times(ratio.high()) + ")" : "");
    }

    private static String instructions(Overhead overhead) {
        return overhead.instructions()
                .map(counts -> NumberText.signed(NumberText.count(counts.added())) + " instructions on C's "
                        + NumberText.count(counts.twin()))
                .orElse("");
    }

    private static String slowMode(Overhead overhead) {
        return overhead.slowMode()
                .map(slow -> "slow in " + slow.slowForks() + " of " + (slow.forks() - slow.disturbedForks())
                        + " forks: " + times(slow.slowRatio()) + "×")
                .orElse("");
    }

    private static String disturbed(Overhead overhead) {
        return overhead.times()
                .map(PairedTimes::disturbedForks)
                .filter(forks -> forks > 0)
                .map(forks -> HtmlNumbers.count(forks, "disturbed fork") + " left out")
                .orElse("");
    }

    /** One fork that allocates is worth knowing of, even where the mean hides it. */
    private static String allocation(Overhead overhead) {
        double floor = Effect.noiseFloor("B/op");
        double mean = overhead.bytesPerOp();
        double most = overhead.maxBytesPerOp();
        if (most >= floor && most > 1.1 * mean) {
            return "up to " + HtmlNumbers.plain(most) + " B/op";
        }
        return mean >= floor ? HtmlNumbers.plain(mean) + " B/op" : "";
    }
}
