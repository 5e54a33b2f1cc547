package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.Outcome;
import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.compare.Cause;
import dev.verbsbench.results.internal.compare.Change;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.compare.Saving;
import dev.verbsbench.results.internal.compare.Sides;
import dev.verbsbench.results.internal.compare.Thresholds;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.stats.Welch;
import dev.verbsbench.results.internal.table.Cell;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Table;
import dev.verbsbench.results.internal.table.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A comparison as the regression CSV, as JSON, for a terminal and for a pull request. */
public final class ComparisonOutput {
    /** GitHub refuses a comment of more than 65,536 characters. */
    private static final int MARKDOWN_ROWS = 100;

    private final Comparison comparison;
    private final OutcomeText outcome;

    public ComparisonOutput(Comparison comparison) {
        this.comparison = comparison;
        this.outcome = new OutcomeText(comparison);
    }

    private Table<Change> data() {
        Table<Change> table = RowColumns.full(comparison.changes(), Change::key)
                .text("base_jdk", Change::baseJdk)
                .text("new_jdk", Change::newJdk)
                .text("device", Change::device)
                .text("metric", Change::metric)
                .text("unit", Change::unit)
                .number("base", change -> change.effect().baseValue())
                .number("new", change -> change.effect().newValue())
                .number("ratio", change -> change.ratio().value())
                .number("ratio_low", change -> change.ratio().low())
                .number("ratio_high", change -> change.ratio().high())
                .number("p", change -> change.effect().p())
                .number("p_adjusted", Change::pAdjusted)
                .text("verdict", change -> change.verdict().name())
                .number("difference", change -> change.difference().value())
                .number("difference_low", change -> change.difference().low())
                .number("difference_high", change -> change.difference().high())
                .number("base_forks", change -> NumberText.known(change.effect().baseForks()))
                .number("new_forks", change -> NumberText.known(change.effect().newForks()))
                .number("forks_needed", change -> NumberText.known(change.forksNeeded()))
                .number("threshold", Change::threshold)
                .text("better", change -> change.higherIsBetter() ? "higher" : "lower")
                .column("gated", change -> Cell.exact(change.gated()))
                .text("flags", change -> Notes.labels(change.flags()))
                .text("note", Change::note)
                .text("gate", change -> change.gated() ? outcome(change).name() : "");
        RowColumns.withRanks(table, Change::key);
        return comparison.sides().namesBindings() ? withSavings(table) : table;
    }

    private Table<Change> withSavings(Table<Change> table) {
        return table.text("base_binding", _ -> comparison.sides().base().binding())
                .text("new_binding", _ -> comparison.sides().next().binding())
                .number("base_ns", ofSaving(Saving::baseNs))
                .number("new_ns", ofSaving(Saving::newNs))
                .number("saved_ns", ofSaving(saving -> saving.savedNs().value()))
                .number("saved_ns_low", ofSaving(saving -> saving.savedNs().low()))
                .number("saved_ns_high", ofSaving(saving -> saving.savedNs().high()))
                .number("saved_instructions", ofSaving(Saving::savedInstructions))
                .column(
                        "same_forks",
                        change -> comparison
                                .savingOf(change)
                                .map(saving -> Cell.exact(saving.sameForks()))
                                .orElse(Cell.EMPTY));
    }

    private ToDoubleFunction<Change> ofSaving(ToDoubleFunction<Saving> figure) {
        return change -> comparison.savingOf(change).map(figure::applyAsDouble).orElse(Double.NaN);
    }

    /** Whether the table has one line of savings for each row, and not one for each metric. */
    private boolean showsSavings() {
        return !comparison.savings().isEmpty() && !comparison.policy().allMetrics();
    }

    public String csv() {
        return data().csv();
    }

    public String json() {
        double cost = comparison.geometricMeanCost();
        Map<String, @Nullable Object> document = new LinkedHashMap<>();
        document.put("base", comparison.base().label());
        document.put("new", comparison.next().label());
        document.put("outcome", comparison.outcome().name());
        document.put("exit_status", comparison.outcome().exitStatus());
        document.put("reasons", outcome.reasons());
        document.put("next_steps", outcome.nextSteps());
        document.put("geometric_mean_cost", Double.isFinite(cost) ? NumberText.exact(cost) : null);
        document.put("warnings", comparison.warnings());
        document.put("rows", data().objects());
        return Text.json(document);
    }

    /** The outcome comes first, and its first line again last, since a long table scrolls it away. */
    public String table() {
        List<String> lines = new ArrayList<>(notes());
        lines.add(totals());
        lines.add(outcome.headline());
        if (showsSavings()) {
            return outcome.wrapped()
                    + Text.wrapped(comparison.warnings().stream()
                            .map(warning -> "warning: " + warning)
                            .toList())
                    + "\n" + Text.wrapped(List.of(sides())) + new SavingsTable(comparison.savings()).plain()
                    + Text.wrapped(lines);
        }
        return outcome.plain() + Notes.warnings(comparison.warnings()) + "\n" + Text.lines(List.of(sides()))
                + columns(comparison.changes()).plain() + Text.lines(lines);
    }

    /** What needs attention comes first, and the rest is folded away. */
    public String markdown() {
        List<String> notes = new ArrayList<>(comparison.warnings());
        notes.addAll(notes());
        return outcome.markdown() + "\n" + Text.markdown(sides() + ". " + totals()) + "\n"
                + (showsSavings() && comparison.savings().size() <= MARKDOWN_ROWS
                        ? markdownRows(comparison.changes())
                        : markdownByUrgency())
                + Text.bullets(notes.subList(0, Math.min(notes.size(), MARKDOWN_ROWS)));
    }

    private String markdownByUrgency() {
        Map<Boolean, List<Change>> urgent = comparison.changes().stream()
                .sorted(Comparator.comparing((Change change) -> !change.gated())
                        .thenComparingInt(change -> Change.BY_URGENCY.indexOf(change.verdict())))
                .collect(Collectors.partitioningBy(change -> change.cause().isPresent()
                        || Change.BY_URGENCY.indexOf(change.verdict())
                                <= Change.BY_URGENCY.indexOf(Verdict.INCOMPARABLE)));
        List<Change> others = urgent.getOrDefault(false, List.of());
        return markdownRows(urgent.getOrDefault(true, List.of()))
                + (others.isEmpty()
                        ? ""
                        : "\n<details><summary>Other rows: " + others.size() + "</summary>\n" + markdownRows(others)
                                + "\n</details>\n");
    }

    private String markdownRows(List<Change> changes) {
        int left = changes.size() - MARKDOWN_ROWS;
        return changes.isEmpty()
                ? ""
                : "\n" + markdownTable(changes.stream().limit(MARKDOWN_ROWS).toList())
                        + (left > 0 ? "\nAnd " + left + " more; `--format csv` has them all.\n" : "");
    }

    private String markdownTable(List<Change> changes) {
        return showsSavings()
                ? new SavingsTable(changes.stream()
                                .flatMap(change -> comparison.savingOf(change).stream())
                                .toList())
                        .markdown()
                : columns(changes).markdown();
    }

    private Table<Change> columns(List<Change> changes) {
        boolean severalJdks = severalJdks(comparison);
        return RowColumns.brief(changes, Change::key)
                .text("jdk", change -> severalJdks ? change.key().jdk() : "")
                .varying("device", Change::device)
                .text("metric", change -> measure(comparison, change))
                .number("base", 4, change -> change.effect().baseValue())
                .number("new", 4, change -> change.effect().newValue())
                .text("unit", Change::unit)
                .right("change", ComparisonOutput::size)
                .right("95% interval", ComparisonOutput::interval)
                .right("p (Holm)", change -> NumberText.probability(change.pAdjusted()))
                .text("verdict", change -> change.verdict() + (change.gated() ? "" : " (not gated)"))
                .text("note", ComparisonOutput::remarks);
    }

    /** What the change alone would make of the gate. */
    static Outcome outcome(Change change) {
        return change.cause().map(Cause::outcome).orElse(Outcome.PASSED);
    }

    /** The primary score goes unnamed only where no other measure could have decided. */
    static String measure(Comparison comparison, Change change) {
        return comparison.choosesMeasures() ? change.metric() : Metric.label(change.metric());
    }

    static String size(Change change) {
        Estimate difference = change.difference();
        return difference.hasInterval() || Double.isNaN(change.ratio().value())
                ? absolute(difference.value())
                : NumberText.percentChange(change.ratio().value());
    }

    static String interval(Change change) {
        Estimate difference = change.difference();
        if (difference.hasInterval()) {
            return absolute(difference.low()) + " to " + absolute(difference.high());
        }
        Estimate ratio = change.ratio();
        return ratio.hasInterval()
                ? NumberText.percentChange(ratio.low()) + " to " + NumberText.percentChange(ratio.high())
                : "";
    }

    static String remarks(Change change) {
        String forks = change.forksNeeded() > Welch.MAX_FORKS
                ? "needs over " + Welch.MAX_FORKS + " forks"
                : "needs about " + change.forksNeeded() + " forks";
        return Text.join(", ", change.note(), change.forksNeeded() > 0 ? forks : "", Notes.labels(change.flags()));
    }

    private static String absolute(double difference) {
        return NumberText.signed(NumberText.significant(difference, 3));
    }

    static boolean severalJdks(Comparison comparison) {
        return comparison.base().jdks().size() > 1 || comparison.next().jdks().size() > 1;
    }

    private String sides() {
        boolean sameLabel = comparison.base().label().equals(comparison.next().label());
        return "Base " + side(comparison.base(), comparison.sides().base(), sameLabel) + ", new "
                + side(comparison.next(), comparison.sides().next(), sameLabel)
                + ", threshold "
                + NumberText.exact(100 * comparison.policy().thresholds().overall()) + "%" + instructionThreshold()
                + (comparison.policy().thresholds().rules().isEmpty() ? "" : " with exceptions");
    }

    private String instructionThreshold() {
        Thresholds thresholds = comparison.policy().thresholds();
        boolean counted = (comparison.choosesMeasures() && comparison.judgesInstructions())
                || comparison.gated().stream().anyMatch(Change::isCount);
        return counted && thresholds.instructions() != thresholds.overall()
                ? " (instructions " + NumberText.exact(100 * thresholds.instructions()) + "%)"
                : "";
    }

    private static String side(Run run, Sides.Side side, boolean bySource) {
        String jdks = String.join(", ", run.jdks());
        return Text.join(" in ", side.binding(), bySource ? run.source() : run.label())
                + (jdks.isEmpty() ? "" : " (JDK " + jdks + ")");
    }

    private String totals() {
        String counts = Change.BY_URGENCY.stream()
                .filter(verdict -> comparison.count(verdict) > 0)
                .map(verdict -> comparison.count(verdict) + " " + verdict.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", "));
        String cost = NumberText.percentChange(comparison.geometricMeanCost());
        return (counts.isEmpty() ? "No rows" : counts)
                + (cost.isEmpty() ? "." : "; geometric mean of cost " + cost + ".");
    }

    private List<String> notes() {
        List<String> notes = new ArrayList<>(Notes.devicesOfSides(comparison.base(), comparison.next()));
        if (showsSavings()) {
            notes.addAll(0, SavingsTable.notes(comparison));
        }
        notes.addAll(Notes.oneSided(comparison.oneSided()));
        if (comparison.unselected() > 0) {
            notes.add("Not compared: " + NumberText.counted(comparison.unselected(), "row")
                    + " of the base that the new run did not select.");
        }
        if (!showsSavings()) {
            notes.addAll(Notes.legend(comparison.changes().stream().map(Change::flags)));
        }
        return notes;
    }
}
