package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.stats.Flag;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How one metric moved between two rows.
 *
 * @param unit the base's unit, to which the new values are converted
 * @param gated whether the verdict counts towards the exit status
 * @param threshold as a fraction
 * @param forksNeeded for an INCONCLUSIVE change, about how many forks a side would settle it; otherwise 0
 * @param note what the verdict rests on, or why there is none; may be empty
 * @param cause why a gated change keeps the gate from passing
 */
public record Change(
        RowPair rows,
        String metric,
        String unit,
        boolean higherIsBetter,
        boolean gated,
        double threshold,
        Effect effect,
        double pAdjusted,
        Verdict verdict,
        int forksNeeded,
        Set<Flag> flags,
        String note,
        Optional<Cause> cause) {

    /** What to tell the reader of a change that {@link #needsConfirming}. */
    public static final String CONFIRM =
            "with fewer than 5 forks a side, a regression can be chance; confirm it with -f 5";

    /** The order in which a reader wants the verdicts. */
    public static final List<Verdict> BY_URGENCY = List.of(
            Verdict.REGRESSED,
            Verdict.IMPROVED,
            Verdict.MISSING,
            Verdict.INCOMPARABLE,
            Verdict.INCONCLUSIVE,
            Verdict.UNREPLICATED,
            Verdict.ADDED,
            Verdict.EQUIVALENT);

    /** Below this, forks that settle into one of two speeds raise false alarms; docs/statistics.md has the rates. */
    static final int SAFE_FORKS = 5;

    /** A change of this metric that has no values and no verdict yet. */
    static Change blank(RowPair rows, Metric metric, boolean gated, double threshold) {
        boolean cutShort =
                Stream.concat(rows.base().stream(), rows.next().stream()).anyMatch(Row::cutShort);
        return new Change(
                rows,
                metric.name(),
                metric.unit(),
                rows.any().higherIsBetter(metric),
                gated,
                threshold,
                Effect.oneSided(Optional.empty(), Optional.empty()),
                Double.NaN,
                Verdict.INCONCLUSIVE,
                0,
                cutShort ? Set.of(Flag.CUT_SHORT) : Set.of(),
                "",
                Optional.empty());
    }

    /** Absent if the verdict is ADDED for the whole row. */
    public Optional<Row> baseRow() {
        return rows.base();
    }

    /** Absent if the verdict is MISSING for the whole row. */
    public Optional<Row> newRow() {
        return rows.next();
    }

    /** The new row, or the base's if there is none. */
    public Row row() {
        return rows.any();
    }

    public RowKey key() {
        return row().key();
    }

    public String baseJdk() {
        return baseRow().map(row -> row.key().jdk()).orElse("");
    }

    public String newJdk() {
        return newRow().map(row -> row.key().jdk()).orElse("");
    }

    /** The device, or both if they differ. */
    public String device() {
        return Stream.concat(baseRow().stream(), newRow().stream())
                .map(Row::device)
                .filter(name -> !name.isEmpty())
                .distinct()
                .collect(Collectors.joining(" -> "));
    }

    /** New over base. */
    public Estimate ratio() {
        return verdict == Verdict.INCOMPARABLE ? Estimate.NONE : effect.ratio();
    }

    /** New less base. */
    public Estimate difference() {
        return verdict == Verdict.INCOMPARABLE ? Estimate.NONE : effect.difference();
    }

    public boolean needsConfirming() {
        return verdict == Verdict.REGRESSED
                && !isCount()
                && Math.min(effect.baseForks(), effect.newForks()) < SAFE_FORKS;
    }

    /** Whether more forks of the new row could settle what keeps it from passing. */
    boolean needsForks() {
        if (rows.isOfC() && !row().sharesForks() && metric.startsWith(Metric.PAIRED_PREFIX)) {
            // It was judged on its siblings' forks, to which its own add nothing.
            return false;
        }
        return switch (cause.orElse(Cause.REGRESSION)) {
            case SUSPECT -> true;
            case SHARED_WITH_C, STRICT -> forksNeeded > 0;
            case UNREPLICATED -> forksNeeded > 0 || (effect.baseForks() > 1 && effect.newForks() == 1);
            default -> false;
        };
    }

    /** On either side. */
    boolean hasTooManyDisturbedForks() {
        return judged() && cause.equals(Optional.of(Cause.UNREPLICATED));
    }

    /** Whether C's own time decided, and not the binding's. */
    public boolean isOfTwinTime() {
        return metric.equals(Metric.PAIRED_C);
    }

    /** Whether there were forks enough for a test. */
    public boolean judged() {
        return effect.test().isPresent();
    }

    /** Whether the metric is a count of instructions. */
    public boolean isCount() {
        return Metric.isInstructionCount(metric);
    }

    /** The logarithm of the ratio, turned so that above 0 is worse. */
    public double logCost() {
        return Math.log(ratio().value()) * (higherIsBetter ? -1 : 1);
    }

    /** Whether the estimate is worse than the base by more than this fraction. */
    boolean isWorseBy(double fraction) {
        double shift = effect.test().orElseThrow().difference().value();
        return (higherIsBetter ? -shift : shift) > effect.upperEdge(fraction, unit);
    }

    /** Whether the value follows the machine's speed, unlike a ratio to C or a count for each operation. */
    boolean isTime() {
        return !metric.equals(Metric.PAIRED_RATIO) && !Set.of("B/op", "#/op").contains(unit);
    }

    /** The same change as the cause of a gate that does not pass. Only a regression is called one, and only a cleared row is called cleared. */
    Change heldFor(Reason reason) {
        Verdict held = reason.cause() == Cause.REGRESSION ? Verdict.REGRESSED : Verdict.INCONCLUSIVE;
        boolean keep = !judged() || reason.cause() == Cause.STRICT;
        return with(
                keep ? verdict : held,
                reason.text(),
                Optional.of(reason.cause()).filter(_ -> gated));
    }

    Change withEffect(Effect other) {
        return new Change(
                rows,
                metric,
                unit,
                higherIsBetter,
                gated,
                threshold,
                other,
                pAdjusted,
                verdict,
                forksNeeded,
                flags,
                note,
                cause);
    }

    Change needing(int forks) {
        return new Change(
                rows,
                metric,
                unit,
                higherIsBetter,
                gated,
                threshold,
                effect,
                pAdjusted,
                verdict,
                forks,
                flags,
                note,
                cause);
    }

    Change with(Verdict other, String why) {
        return with(other, why, cause);
    }

    private Change with(Verdict other, String why, Optional<Cause> held) {
        boolean moreForksHelp = other == Verdict.INCONCLUSIVE && !held.equals(Optional.of(Cause.BUSY_MACHINE));
        return new Change(
                rows,
                metric,
                unit,
                higherIsBetter,
                gated,
                threshold,
                effect,
                pAdjusted,
                other,
                moreForksHelp ? forksNeeded : 0,
                flags,
                why,
                held);
    }
}
