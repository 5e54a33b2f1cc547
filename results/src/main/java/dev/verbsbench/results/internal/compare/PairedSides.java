package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.stats.Instructions;
import dev.verbsbench.results.internal.stats.PairedTimes;
import dev.verbsbench.results.internal.stats.SameForks;
import dev.verbsbench.results.internal.stats.Welch;
import java.util.Optional;

/** The paired times of a row on both sides of a comparison. */
record PairedSides(RowPair rows, PairedTimes base, PairedTimes next) {
    /** Twins that differ by more than this met the machine in different states, and the ratio depends on the state. */
    static final double SAME_STATE = 1.10;

    /** Present if both sides were paired by the same method, 3 or later, and have their forks. */
    static Optional<PairedSides> of(RowPair rows) {
        if (!rows.isWhole() || rows.differsInPairing()) {
            return Optional.empty();
        }
        return PairedTimes.of(rows.base().orElseThrow())
                .flatMap(base ->
                        PairedTimes.of(rows.next().orElseThrow()).map(next -> new PairedSides(rows, base, next)));
    }

    Row baseRow() {
        return rows.base().orElseThrow();
    }

    Row newRow() {
        return rows.next().orElseThrow();
    }

    /** The change of the ratio to C; absent if a side has too few undisturbed forks for an error. */
    Optional<Effect> ratio() {
        return SameForks.test(baseRow(), base, newRow(), next)
                .or(() -> Double.isNaN(base.logError() + next.logError())
                        ? Optional.empty()
                        : Optional.of(Welch.test(logRatio(base), logRatio(next))))
                .map(test -> new Effect(
                        base.ratio().value(),
                        next.ratio().value(),
                        base.forks(),
                        next.forks(),
                        true,
                        Optional.of(test)));
    }

    private static Welch.Side logRatio(PairedTimes times) {
        return new Welch.Side(
                Math.log(times.ratio().value()), times.logError(), times.degreesOfFreedom(), times.forks());
    }

    /** The change of C's time, as a logarithm. */
    double twinShift() {
        return Math.log(next.twinNs() / base.twinNs());
    }

    /** The change of the binding's own time, as a logarithm. */
    double timeShift() {
        return twinShift() + Math.log(next.ratio().value() / base.ratio().value());
    }

    /** How much of the change in C's nanoseconds the binding's time shows too, as a fraction. */
    double sharedPart() {
        return (next.ratio().value() * next.twinNs() - base.ratio().value() * base.twinNs())
                / (next.twinNs() - base.twinNs());
    }

    boolean inSameState() {
        return Math.abs(twinShift()) <= Math.log(SAME_STATE);
    }

    /** As after an upgrade of the driver. */
    boolean twinRunsFewerInstructions() {
        return twinInstructions(newRow()) < twinInstructions(baseRow());
    }

    private static double twinInstructions(Row row) {
        return Instructions.of(row).map(Instructions::twin).orElse(Double.NaN);
    }

    PairedSides reversed() {
        return new PairedSides(new RowPair(rows.next(), rows.base()), next, base);
    }

    /** Whether the added nanoseconds grew, beyond what a slower twin explains, by this fraction of the row's time. */
    boolean addsMore(double fraction) {
        return next.ratio().value() > (1 + fraction) * explained(base.ratio().value());
    }

    /** Whether they grew beyond that even between the nearest ends of the two intervals. */
    boolean clearlyAddsMore() {
        return next.ratio().low() > explained(base.ratio().high());
    }

    /** The new ratio if the added time grows with a slower twin, and does not shrink with a faster one. A binding that is faster than C does not contain C's work, so its whole time stays. */
    private double explained(double baseRatio) {
        double speedUp = Math.max(1, base.twinNs() / next.twinNs());
        return baseRatio < 1 ? baseRatio * speedUp : 1 + (baseRatio - 1) * speedUp;
    }
}
