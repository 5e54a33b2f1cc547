package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.compare.Change;
import dev.verbsbench.results.internal.compare.CostVerdicts;
import dev.verbsbench.results.internal.findings.SizeSweep;
import dev.verbsbench.results.internal.model.Environment;
import dev.verbsbench.results.internal.model.Groups;
import dev.verbsbench.results.internal.report.Chart.ChartType;
import dev.verbsbench.results.internal.report.Chart.Mark;
import dev.verbsbench.results.internal.report.Chart.Trace;
import dev.verbsbench.results.internal.report.Page.Section;
import dev.verbsbench.results.internal.table.Grid;
import dev.verbsbench.results.internal.table.NumberText;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Two ways to do the same thing, and the size at which the cheaper of the two changes.
 *
 * @param usual the name of the way that the other is judged against
 */
record CrossoverSections(ReportedRun report, String usual, String other) {
    static Section inline(ReportedRun report) {
        return new CrossoverSections(report, "non-inline", "Inline")
                .section("inline", SizeSweep.ofInline(report.rows(), new CostVerdicts(report.costs())));
    }

    static Section registering(ReportedRun report) {
        return new CrossoverSections(report, "copying", "Registering")
                .section("registering", SizeSweep.ofRegistering(report.rows(), new CostVerdicts(report.costs())));
    }

    private Section section(String id, List<SizeSweep> all) {
        List<SizeSweep> sweeps =
                all.stream().filter(sweep -> isCurve(sweep) || isJudged(sweep)).toList();
        List<List<Chart>> frames = Groups.by(sweeps, sweep -> sweep.key().benchmark()).stream()
                .map(same -> same.stream()
                        .filter(CrossoverSections::isCurve)
                        .map(this::chart)
                        .toList())
                .toList();
        if (isEmulated()) {
            return new Section(
                    id,
                    other + " against " + usual,
                    List.of("The times of an emulated device decide nothing, so no crossover is named."),
                    CurveSections.figures(frames),
                    List.of());
        }
        Grid table = report.names()
                .table(sweeps, SizeSweep::key)
                .text("Crossover", CrossoverSections::finding)
                .text(other + " cheaper at", sweep -> bytes(sweep.sizes(Verdict.IMPROVED)))
                .text(other + " dearer at", sweep -> bytes(sweep.sizes(Verdict.REGRESSED)))
                .text("Equivalent at", sweep -> bytes(sweep.sizes(Verdict.EQUIVALENT)))
                .text("Undecided at", sweep -> bytes(sweep.sizes(Verdict.INCONCLUSIVE, Verdict.UNREPLICATED)))
                .grid(RowNames.join("Where " + other.toLowerCase(Locale.ROOT) + " pays", report.device()));
        return new Section(
                id,
                other + " against " + usual,
                List.of("The two are compared at each size by the rule for regressions. A crossover is named only where"
                        + " one of them is significantly cheaper below it, and the other above it."),
                CurveSections.figures(frames),
                List.of(table));
    }

    private boolean isEmulated() {
        return report.run().environments().stream().anyMatch(Environment::isEmulated);
    }

    /** Two noisy curves cross anywhere, so this needs a significant win for each, on either side of the band. */
    private static Optional<Mark> crossover(SizeSweep sweep) {
        List<Double> cheaper = sweep.sizes(Verdict.IMPROVED);
        List<Double> dearer = sweep.sizes(Verdict.REGRESSED);
        return gap(cheaper, dearer).or(() -> gap(dearer, cheaper));
    }

    private static Optional<Mark> gap(List<Double> below, List<Double> above) {
        return below.isEmpty() || above.isEmpty() || below.getLast() > above.getFirst()
                ? Optional.empty()
                : Optional.of(new Mark(below.getLast(), above.getFirst(), "crossover"));
    }

    private static boolean isCurve(SizeSweep sweep) {
        return sweep.usual().size() > 1 || sweep.other().size() > 1;
    }

    private static boolean isJudged(SizeSweep sweep) {
        return sweep.changes().stream().anyMatch(Change::judged);
    }

    private static String finding(SizeSweep sweep) {
        if (!isCurve(sweep)) {
            return "one size only";
        }
        return crossover(sweep)
                .map(band -> "between " + bytes(List.of(band.from())) + " and " + bytes(List.of(band.to())))
                .orElse(isJudged(sweep) ? "none shown" : "too few forks to tell");
    }

    private Chart chart(SizeSweep sweep) {
        CurveSections curves = new CurveSections(report);
        List<Trace> traces = List.of(
                new Trace(other.toLowerCase(Locale.ROOT), "series-6", curves.curve(sweep.other(), SizeSweep.SIZE)),
                new Trace(usual, "muted", curves.curve(sweep.usual(), SizeSweep.SIZE)));
        Chart chart = Chart.of(
                        ChartType.LINES,
                        report.names().full(sweep.key()),
                        report.costCaption(sweep.rows()),
                        ReportedRun.axisTitle(sweep.usual().getFirst()),
                        traces)
                .along("size (bytes)", List.of());
        return isEmulated()
                ? chart
                : chart.marked(crossover(sweep).stream().toList(), "Crossover: " + finding(sweep) + ".");
    }

    private static String bytes(List<Double> sizes) {
        return sizes.isEmpty()
                ? ""
                : sizes.stream().map(size -> NumberText.fixed(size, 0)).collect(Collectors.joining(", ", "", " B"));
    }
}
