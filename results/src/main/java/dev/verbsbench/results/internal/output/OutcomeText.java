package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.compare.Cause;
import dev.verbsbench.results.internal.compare.Change;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.compare.Reason;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A gate's outcome in words, with its reasons and next steps. Every format opens with these. */
public final class OutcomeText {
    /** For each cause. The table that follows has every row. */
    private static final int ROWS_NAMED = 10;

    private final Comparison comparison;

    public OutcomeText(Comparison comparison) {
        this.comparison = comparison;
    }

    /** Such as {@code REGRESSED: 2 of 30 rows got worse}. */
    public String headline() {
        return comparison.outcome() + ": " + summary();
    }

    public String summary() {
        int gated = comparison.gated().size();
        long held = comparison.gated().stream()
                .filter(change -> ComparisonOutput.outcome(change) == comparison.outcome())
                .count();
        long judged = comparison.gated().stream().filter(Change::judged).count();
        String rows = held + " of " + NumberText.counted(gated, "row");
        return switch (comparison.outcome()) {
            case PASSED -> NumberText.counted(judged, "row") + " judged, and none looks much worse";
            case REGRESSED -> held > 0 ? rows + " got worse" : "the suite got worse as a whole";
            case UNDECIDED -> held > 0 ? rows + " could not be cleared" : "the new run could not be cleared";
        };
    }

    /** What caused the outcome, most urgent first, with at most {@link #ROWS_NAMED} rows for each cause. */
    public List<String> reasons() {

        List<String> lines = new ArrayList<>();
        for (Cause cause : comparison.causes()) {
            comparison.reasons().stream()
                    .filter(reason -> reason.cause() == cause)
                    .map(Reason::text)
                    .forEach(lines::add);
            List<Change> rows = comparison.changes().stream()
                    .filter(change -> change.cause().filter(cause::equals).isPresent())
                    .sorted(Comparator.comparingDouble(change -> -change.logCost()))
                    .toList();
            rows.stream().limit(ROWS_NAMED).map(this::line).forEach(lines::add);
            if (rows.size() > ROWS_NAMED) {
                lines.add("and " + (rows.size() - ROWS_NAMED) + " more like these");
            }
        }
        return lines;
    }

    public List<String> nextSteps() {
        return comparison.causes().stream()
                .map(cause -> comparison.sides().namesBindings() ? betweenBindings(cause) : cause.nextStep())
                .toList();
    }

    private String betweenBindings(Cause cause) {
        return switch (cause) {
            case REGRESSION -> afterRegression();
            case SKIPPED ->
                "Remove the cause of the skip or, if the new binding is not meant to have these verbs, pass --allow-partial.";
            default -> cause.nextStep();
        };
    }

    private String afterRegression() {
        List<Change> worse = comparison.gated().stream()
                .filter(change -> change.verdict() == Verdict.REGRESSED)
                .toList();
        boolean ofC = worse.stream().anyMatch(Change::isOfTwinTime);
        boolean ofBinding = !worse.stream().allMatch(Change::isOfTwinTime)
                || comparison.reasons().stream().anyMatch(reason -> reason.cause() == Cause.REGRESSION);
        return Text.join(
                " ",
                ofBinding ? "The new binding costs more. If that is acceptable, raise --threshold." : "",
                ofC ? "C itself is slower on the new side, so look at the machine and the driver." : "");
    }

    /** For a terminal. */
    public String plain() {
        return Text.lines(lines(reasons()));
    }

    /** The same above a table of savings, whose lines it keeps as short. */
    String wrapped() {
        return Text.wrapped(lines(reasons()));
    }

    private List<String> lines(List<String> reasons) {
        return Stream.of(
                        Stream.of(headline()),
                        reasons.stream().map(reason -> "  " + reason),
                        nextSteps().stream().map(step -> "Next: " + step))
                .flatMap(lines -> lines)
                .toList();
    }

    String markdown() {
        return "### Benchmarks " + headline() + "\n" + Text.bullets(reasons())
                + nextSteps().stream()
                        .map(step -> "\n**Next:** " + Text.markdown(step) + "\n")
                        .collect(Collectors.joining());
    }

    private String line(Change change) {
        String interval = ComparisonOutput.interval(change);
        String size = change.judged()
                ? ComparisonOutput.size(change) + (interval.isEmpty() ? "" : " (" + interval + ")")
                : "";
        return name(change) + ": "
                + Text.join(
                        "; ", size, change.verdict().name().toLowerCase(Locale.ROOT), ComparisonOutput.remarks(change));
    }

    private String name(Change change) {
        RowKey key = change.key();
        boolean severalModes = comparison.changes().stream()
                .map(Change::key)
                .anyMatch(other -> other.benchmark().equals(key.benchmark()) && other.mode() != key.mode());
        return Text.join(
                " ",
                key.shortName(),
                key.binding(),
                key.paramsText(),
                severalModes ? key.mode().label() : "",
                key.threads() > 1 ? key.threads() + " threads" : "",
                comparison.base().hasOneJdk() && comparison.next().hasOneJdk() ? "" : "JDK " + key.jdk(),
                key.pair().label(),
                ComparisonOutput.measure(comparison, change));
    }
}
