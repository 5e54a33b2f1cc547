package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.compare.Change;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.compare.JdkVerdicts;
import dev.verbsbench.results.internal.compare.Policy;
import dev.verbsbench.results.internal.compare.Sides;
import dev.verbsbench.results.internal.model.Groups;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.output.Notes;
import dev.verbsbench.results.internal.output.OutcomeText;
import dev.verbsbench.results.internal.output.SavingsTable;
import dev.verbsbench.results.internal.report.Chart.ChartType;
import dev.verbsbench.results.internal.report.Chart.Mark;
import dev.verbsbench.results.internal.report.Chart.Point;
import dev.verbsbench.results.internal.report.Chart.Trace;
import dev.verbsbench.results.internal.report.Page.Banner;
import dev.verbsbench.results.internal.report.Page.Figure;
import dev.verbsbench.results.internal.report.Page.Section;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.stats.Welch;
import dev.verbsbench.results.internal.table.Cell;
import dev.verbsbench.results.internal.table.Grid;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Tone;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Verdicts: of the run against a baseline run, and of each JDK against the baseline JDK. */
final class ChangeSections {
    private static final String REGRESSIONS = "regressions";
    private static final String JDKS = "jdks";

    private ChangeSections() {}

    static Banner banner(Comparison comparison) {
        OutcomeText outcome = new OutcomeText(comparison);
        Tone tone = switch (comparison.outcome()) {
            case PASSED -> Tone.GOOD;
            case REGRESSED -> Tone.BAD;
            case UNDECIDED -> Tone.WARN;
        };
        List<String> lines = new ArrayList<>(outcome.reasons());
        outcome.nextSteps().forEach(step -> lines.add("Next: " + step));
        String text = against(comparison) + ": " + tally(comparison.gated());
        return new Banner(tone, outcome.headline() + ".", text, REGRESSIONS, lines);
    }

    private static String against(Comparison comparison) {
        Sides sides = comparison.sides();
        if (!sides.namesBindings()) {
            return "Against " + comparison.base().label();
        }
        boolean oneRun = comparison.base().source().equals(comparison.next().source());
        return sides.next().describe() + " against " + sides.base().describe()
                + (oneRun ? "" : " in " + comparison.base().label());
    }

    static Section againstBaseline(ReportedRun report, Comparison comparison) {
        Run base = comparison.base();
        String cost = NumberText.percentChange(comparison.geometricMeanCost());
        String about = RowNames.join(
                comparison.sides().base().jdk().isEmpty() || !comparison.sides().namesBindings() ? jdks(base) : "",
                base.environment().map(ReportedRun::device).orElse(""));
        List<String> lead = new ArrayList<>();
        lead.add(against(comparison) + (about.isEmpty() ? "" : " (" + about + ")") + ": "
                + tally(comparison.gated())
                + (cost.isEmpty() ? "" : " Geometric mean of the change in cost: " + cost + "."));
        lead.addAll(Notes.oneSided(comparison.oneSided()));
        if (!comparison.savings().isEmpty()) {
            lead.add("A change counts beyond "
                    + percent(comparison.policy().thresholds().overall()) + " of the time"
                    + (comparison.judgesInstructions()
                            ? " or " + percent(comparison.policy().thresholds().instructions()) + " of the instructions"
                            : "")
                    + (comparison.policy().thresholds().rules().isEmpty() ? ". " : ", or its row's own threshold. ")
                    + String.join(" ", SavingsTable.notes(comparison)));
            return savings(report, comparison, lead);
        }
        lead.add(rule(comparison.policy()));
        if (comparison.choosesMeasures()) {
            lead.add("A row that was timed beside C is judged on its instructions, which count beyond "
                    + percent(comparison.policy().thresholds().instructions())
                    + ", on its paired time and on its allocation. The table names the measure that decided.");
        }
        boolean named = comparison.choosesMeasures()
                || comparison.gated().stream()
                        .anyMatch(change -> !change.metric().equals(Metric.PRIMARY));
        return section(REGRESSIONS, "Regressions", lead, comparison.gated(), named, against(comparison), report);
    }

    /** Two bindings, with the figures of {@code compare}. */
    private static Section savings(ReportedRun report, Comparison comparison, List<String> lead) {
        RowNames names =
                new RowNames(comparison.gated().stream().map(Change::key).toList());
        Grid table = names.table(
                        comparison.savings(), saving -> saving.change().key().withoutBinding())
                .column("Verdict", saving -> verdict(saving.change().verdict()))
                .column(
                        "ns saved",
                        saving -> Cell.number(
                                saving.savedNs().value(),
                                SavingsTable.nanoseconds(saving.savedNs().value()),
                                SavingsTable.interval(saving)))
                .column(
                        "Instructions saved",
                        saving -> Cell.number(saving.savedInstructions(), SavingsTable.instructions(saving)))
                .column("Base ns", saving -> HtmlNumbers.cell(saving.baseNs()))
                .column("New ns", saving -> HtmlNumbers.cell(saving.newNs()))
                .text("Decided on", saving -> SavingsTable.measure(saving.change()))
                .column("Remarks", saving -> remarks(saving.change()))
                .grid(RowNames.join("Saved per operation, with 95% intervals", report.device()));
        return new Section(REGRESSIONS, "Verdicts", lead, List.of(), List.of(table));
    }

    static Section againstBaselineJdk(ReportedRun report) {
        JdkVerdicts verdicts = report.jdkVerdicts();
        List<Change> changes = List.copyOf(verdicts.changes().values());
        String against = "Against JDK " + verdicts.baselineJdk();
        List<String> lead = List.of(
                against + ": " + tally(changes),
                rule(Policy.DEFAULT) + " Rows that were paired with C are judged on their ratio to C.");
        return section(JDKS, "JDKs", lead, changes, false, against, report);
    }

    private static String jdks(Run run) {
        String jdks = String.join(", ", run.jdks());
        return jdks.isEmpty() ? "" : "JDK " + jdks;
    }

    private static String rule(Policy policy) {
        return "A change counts when it is beyond "
                + percent(policy.thresholds().overall())
                + (policy.thresholds().rules().isEmpty() ? "" : ", or its row's own threshold,")
                + " and significant over forks (Welch's test, Holm's correction)."
                + " Rows tested on a ratio show geometric means, or the estimate from their undisturbed forks.";
    }

    private static String percent(double fraction) {
        return NumberText.fixed(100 * fraction, 2).replaceAll("\\.?0+$", "") + "%";
    }

    private static String tally(List<Change> changes) {
        return changes.isEmpty()
                ? "no rows."
                : Groups.by(worstFirst(changes), Change::verdict).stream()
                        .map(same -> same.size() + " " + word(same.getFirst().verdict()))
                        .collect(Collectors.joining(", ", "", "."));
    }

    private static List<Change> worstFirst(List<Change> changes) {
        return changes.stream()
                .sorted(Comparator.comparingInt((Change change) -> Change.BY_URGENCY.indexOf(change.verdict()))
                        .thenComparingDouble(
                                change -> -Math.abs(Math.log(change.ratio().value()))))
                .toList();
    }

    /** {@code named} says whether the table names each row's metric. */
    private static Section section(
            String id,
            String title,
            List<String> lead,
            List<Change> changes,
            boolean named,
            String against,
            ReportedRun report) {
        List<Change> sorted = worstFirst(changes);
        RowNames names = new RowNames(Stream.concat(
                        report.rows().stream().map(Row::key), changes.stream().map(Change::key))
                .toList());
        List<Change> drawn = sorted.stream()
                .filter(change -> change.verdict() != Verdict.INCOMPARABLE && !absolute(change))
                .toList();
        List<Chart> charts = Chart.paged(against, drawn, (heading, part) -> chart(heading, part, names, report))
                .toList();
        Grid table = names.table(sorted, Change::key)
                .text("Metric", change -> named ? change.metric() : "")
                .column("Verdict", change -> verdict(change.verdict()))
                .column("Change", ChangeSections::size)
                .column("Base", change -> HtmlNumbers.cell(change.effect().baseValue()))
                .column("New", change -> HtmlNumbers.cell(change.effect().newValue()))
                .text("Unit", ChangeSections::unit)
                .column("p (Holm)", change -> probability(change.pAdjusted()))
                .column("Remarks", ChangeSections::remarks)
                .grid("Every row, by verdict and size of change");
        return new Section(id, title, lead, List.of(new Figure(charts)), List.of(table));
    }

    private static Chart chart(String title, List<Change> changes, RowNames names, ReportedRun report) {
        Map<Verdict, List<Point>> points = new LinkedHashMap<>();
        for (int i = 0; i < changes.size(); i++) {
            Change change = changes.get(i);
            Estimate ratio = change.ratio();
            String size = NumberText.percentChange(ratio.value());
            points.computeIfAbsent(change.verdict(), _ -> new ArrayList<>())
                    .add(Point.of(
                            i,
                            new Estimate(100 * (ratio.value() - 1), 100 * (ratio.low() - 1), 100 * (ratio.high() - 1)),
                            size,
                            HtmlNumbers.score(change.effect().baseValue()) + " → "
                                    + HtmlNumbers.score(change.effect().newValue()) + " " + unit(change) + "\n"
                                    + RowNames.join(size, HtmlNumbers.interval(ratio, NumberText::percentChange))));
        }
        List<Trace> traces = points.entrySet().stream()
                .map(entry -> new Trace(word(entry.getKey()), colour(entry.getKey()), entry.getValue()))
                .toList();
        boolean band = Groups.by(changes, Change::threshold).size() == 1;
        double threshold = band ? 100 * changes.getFirst().threshold() : 0;
        String axis = Groups.by(changes, Change::higherIsBetter).size() > 1
                ? "% change (higher is better only for throughput)"
                : ReportedRun.axisTitle(
                        changes.stream().allMatch(change -> change.metric().equals(Metric.PAIRED_RATIO))
                                ? "% change of the ratio to C"
                                : "% change",
                        changes.getFirst().higherIsBetter());
        String whiskers =
                changes.stream().anyMatch(Change::judged) ? "95% intervals over forks" : ReportedRun.NO_INTERVALS;
        return Chart.of(
                        ChartType.DOTS,
                        title,
                        RowNames.join(whiskers, band ? "the band is the threshold" : "", report.device()),
                        axis,
                        traces)
                .along(
                        "",
                        changes.stream()
                                .map(change -> RowNames.join(
                                        names.full(change.key()),
                                        Groups.by(changes, Change::metric).size() > 1 && !isOwnPairedTime(change)
                                                ? change.metric()
                                                : ""))
                                .toList())
                .marked(List.of(new Mark(-threshold, threshold, ""), new Mark(0, 0, "")), "");
    }

    /** The usual measure needs no name in a chart, where it would crowd out the binding's on a narrow screen. */
    private static boolean isOwnPairedTime(Change change) {
        return change.metric().equals(Metric.isTwin(change.key().binding()) ? Metric.PAIRED_C : Metric.PAIRED_RATIO);
    }

    private static Cell probability(double p) {
        return Cell.number(p, NumberText.probability(p).replace("<", "< "));
    }

    private static Cell remarks(Change change) {
        List<String> remarks = new ArrayList<>(List.of(change.note()));
        if (change.forksNeeded() > 0) {
            int forks = change.forksNeeded();
            remarks.add((forks > Welch.MAX_FORKS ? "over " + Welch.MAX_FORKS : "about " + forks) + " forks to settle");
        }
        if (change.needsConfirming()) {
            remarks.add(Change.CONFIRM);
        }
        change.flags().forEach(flag -> remarks.add(flag.label()));
        return Cell.text(RowNames.join(remarks.toArray(String[]::new))).with(Tone.QUIET);
    }

    /** A metric that can be zero was tested on its difference, not on its ratio. */
    private static boolean absolute(Change change) {
        return change.effect().difference().hasInterval()
                || !Double.isFinite(change.ratio().value());
    }

    private static Cell size(Change change) {
        if (change.verdict() == Verdict.INCOMPARABLE) {
            return Cell.EMPTY;
        }
        Estimate size = absolute(change) ? change.effect().difference() : change.ratio();
        DoubleFunction<String> format =
                absolute(change) ? value -> NumberText.signed(HtmlNumbers.plain(value)) : NumberText::percentChange;
        return Cell.number(size.value(), format.apply(size.value()), HtmlNumbers.interval(size, format));
    }

    private static String unit(Change change) {
        return change.metric().equals(Metric.PAIRED_RATIO) ? "× C" : change.unit();
    }

    static Cell verdict(Verdict verdict) {
        return Cell.text(word(verdict))
                .with(
                        switch (verdict) {
                            case REGRESSED -> Tone.BAD;
                            case IMPROVED -> Tone.GOOD;
                            case EQUIVALENT, ADDED -> Tone.QUIET;
                            default -> Tone.WARN;
                        });
    }

    private static String colour(Verdict verdict) {
        return switch (verdict) {
            case REGRESSED -> "bad";
            case IMPROVED -> "good";
            case EQUIVALENT -> "muted";
            default -> "series-1";
        };
    }

    static String word(Verdict verdict) {
        return verdict.name().toLowerCase(Locale.ROOT);
    }
}
