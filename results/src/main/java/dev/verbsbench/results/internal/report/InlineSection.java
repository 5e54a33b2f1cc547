package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.compare.Change;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.model.Groups;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.report.Chart.ChartType;
import dev.verbsbench.results.internal.report.Chart.Mark;
import dev.verbsbench.results.internal.report.Chart.Trace;
import dev.verbsbench.results.internal.report.Page.Section;
import dev.verbsbench.results.internal.table.Grid;
import dev.verbsbench.results.internal.table.NumberText;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rows that differ in the parameter {@code inline}, and the size at which the cheaper of the two changes. */
final class InlineSection {
    private static final String INLINE = "inline";
    private static final String SIZE = "size";

    private InlineSection() {}

    /** One benchmark's two curves, with the verdict on inline against non-inline at each size. */
    private record Sweep(RowKey key, List<Row> plain, List<Row> inline, List<Change> changes) {

        static Sweep of(Run run, List<Row> rows) {
            List<Row> plain = side(rows, "false");
            List<Row> inline = side(rows, "true");
            List<Change> changes = Comparison.ofScores(run.withRows(plain), run.withRows(inline));
            return new Sweep(sweepKey(rows.getFirst()), plain, inline, changes);
        }

        /** The rows of one side, without the parameter that would keep them from matching the other's. */
        private static List<Row> side(List<Row> rows, String inline) {
            return rows.stream()
                    .filter(row -> inline.equals(row.key().params().get(INLINE)))
                    .map(row ->
                            new Row(row.key().without(INLINE), row.device(), row.vm(), row.metrics(), row.cutShort()))
                    .toList();
        }

        List<Double> sizes(Verdict... verdicts) {
            return changes.stream()
                    .filter(change -> List.of(verdicts).contains(change.verdict()))
                    .map(change -> change.row().key().number(SIZE))
                    .sorted()
                    .toList();
        }

        /** Two noisy curves cross anywhere, so this needs a significant win for each, on either side of the band. */
        Optional<Mark> crossover() {
            List<Double> cheaper = sizes(Verdict.IMPROVED);
            List<Double> dearer = sizes(Verdict.REGRESSED);
            return gap(cheaper, dearer).or(() -> gap(dearer, cheaper));
        }

        private static Optional<Mark> gap(List<Double> below, List<Double> above) {
            return below.isEmpty() || above.isEmpty() || below.getLast() > above.getFirst()
                    ? Optional.empty()
                    : Optional.of(new Mark(below.getLast(), above.getFirst(), "crossover"));
        }

        boolean isCurve() {
            return plain.size() > 1 || inline.size() > 1;
        }

        boolean judged() {
            return changes.stream().anyMatch(Change::judged);
        }

        String finding() {
            if (!isCurve()) {
                return "one size only";
            }
            return crossover()
                    .map(band -> "between " + bytes(List.of(band.from())) + " and " + bytes(List.of(band.to())))
                    .orElse(judged() ? "none shown" : "too few forks to tell");
        }
    }

    static Section of(ReportedRun report) {
        List<Row> rows = report.rows().stream()
                .filter(row -> row.key().params().containsKey(INLINE)
                        && !Double.isNaN(row.key().number(SIZE)))
                .toList();
        List<Sweep> sweeps = Groups.by(
                        rows, row -> List.of(sweepKey(row), row.primary().unit()))
                .stream()
                .map(group -> Sweep.of(report.run(), group))
                .filter(sweep -> !sweep.plain().isEmpty() && !sweep.inline().isEmpty())
                .filter(sweep -> sweep.isCurve() || sweep.judged())
                .toList();
        List<List<Chart>> frames = Groups.by(sweeps, sweep -> sweep.key().benchmark()).stream()
                .map(same -> same.stream()
                        .filter(Sweep::isCurve)
                        .map(sweep -> chart(sweep, report))
                        .toList())
                .toList();
        Grid table = report.names()
                .table(sweeps, Sweep::key)
                .text("Crossover", Sweep::finding)
                .text("Inline cheaper at", sweep -> bytes(sweep.sizes(Verdict.IMPROVED)))
                .text("Inline dearer at", sweep -> bytes(sweep.sizes(Verdict.REGRESSED)))
                .text("Equivalent at", sweep -> bytes(sweep.sizes(Verdict.EQUIVALENT)))
                .text("Undecided at", sweep -> bytes(sweep.sizes(Verdict.INCONCLUSIVE, Verdict.UNREPLICATED)))
                .grid("Where inline pays");
        return new Section(
                "inline",
                "Inline against non-inline",
                List.of("The two are compared at each size by the rule for regressions. A crossover is named only where"
                        + " one of them is significantly cheaper below it, and the other above it."),
                CurveSections.figures(frames),
                List.of(table));
    }

    private static RowKey sweepKey(Row row) {
        return row.key().without(INLINE).without(SIZE);
    }

    private static Chart chart(Sweep sweep, ReportedRun report) {
        List<Trace> traces = List.of(
                new Trace("inline", "series-6", CurveSections.curve(sweep.inline(), SIZE)),
                new Trace("non-inline", "muted", CurveSections.curve(sweep.plain(), SIZE)));
        return Chart.of(
                        ChartType.LINES,
                        report.names().full(sweep.key()),
                        report.caption(Stream.concat(sweep.plain().stream(), sweep.inline().stream())
                                .toList()),
                        ReportedRun.axisTitle(sweep.plain().getFirst()),
                        traces)
                .along("size (bytes)", List.of())
                .marked(sweep.crossover().stream().toList(), "Crossover: " + sweep.finding() + ".");
    }

    private static String bytes(List<Double> sizes) {
        return sizes.isEmpty()
                ? ""
                : sizes.stream().map(size -> NumberText.fixed(size, 0)).collect(Collectors.joining(", ", "", " B"));
    }
}
