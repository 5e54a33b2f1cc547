package dev.verbsbench.results.internal.compare;

import java.util.Optional;

/**
 * Tells slower code from a slower machine, for one row or for a suite. docs/statistics.md gives the rules.
 *
 * @param score the change of the time itself
 * @param twin the change of the C twins' time, as a logarithm
 * @param busy which side's machine was busy, in words, or empty
 */
record Attribution(Shift score, double twin, double threshold, String busy) {

    /** Whether the twin's change is most of the score's, or all but the threshold of it. */
    boolean isShared() {
        double direction = Math.signum(score.size());
        double along = direction * twin;
        double size = Math.abs(score.size());
        return along > 0 && (along > size / 2 || (along > edge() && size - along <= edge()));
    }

    /** For a time without a ratio to C, where {@link #twin} may be that of the other rows. */
    Optional<Reason> ofUnpaired() {
        if (!busy.isEmpty()) {
            return reason(Cause.BUSY_MACHINE, busy + ", and there is no ratio to C to compare");
        }
        if (!score.regressed() && !score.suspect()) {
            return Optional.empty();
        }
        if (isShared()) {
            return reason(Cause.SHARED_WITH_C, "slower machine or driver: C twins " + Shift.percent(twin));
        }
        return score.regressed() ? reason(Cause.REGRESSION, "") : reason(Cause.SUSPECT, "looks much worse");
    }

    /**
     * For a time that was measured beside its own twin.
     *
     * @param ratio the change of the ratio to C
     * @param spread how large a change the machine makes by itself, as a logarithm
     * @param steady whether the twins keep their speed from fork to fork
     */
    Optional<Reason> ofPaired(Shift ratio, double spread, boolean steady) {
        String evidence = evidence(ratio);
        // A twin that leaves a slow mode raises the ratio too, so on an unsteady machine the score must agree.
        if ((ratio.regressed() && (steady || score.size() > Math.max(edge(), ratio.size() / 2)))
                || (score.regressed() && busy.isEmpty() && !isShared())) {
            return reason(Cause.REGRESSION, "slower code: " + evidence);
        }
        if (ratio.regressed() || ratio.suspect()) {
            return reason(Cause.SUSPECT, "looks worse beside C: " + evidence);
        }
        if (isShared()) {
            return score.suspect() && score.size() > spread
                    ? reason(
                            busy.isEmpty() ? Cause.SHARED_WITH_C : Cause.BUSY_MACHINE,
                            "slower machine or driver: " + evidence)
                    : Optional.empty();
        }
        if (!score.regressed() && !score.suspect()) {
            return Optional.empty();
        }
        return busy.isEmpty()
                ? reason(Cause.SUSPECT, "looks much worse: " + evidence)
                : reason(Cause.BUSY_MACHINE, "looks worse, but " + busy + ": " + evidence);
    }

    String evidence(Shift ratio) {
        return "ratio to C " + Shift.percent(ratio.size()) + ", C twin " + Shift.percent(twin);
    }

    private double edge() {
        return Math.log1p(threshold);
    }

    private static Optional<Reason> reason(Cause cause, String text) {
        return Optional.of(new Reason(cause, text));
    }
}
