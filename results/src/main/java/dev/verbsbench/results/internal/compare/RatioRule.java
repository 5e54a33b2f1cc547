package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.stats.PairedTimes;

/** Judges a row's paired time. The ratio to C rises too when only C gets faster, so the nanoseconds must agree with it. */
final class RatioRule {
    private RatioRule() {}

    /** Takes the tested change of the ratio. */
    static Change judge(Change ratio, PairedSides sides) {
        if (lacksUndisturbedForks(sides.base()) || lacksUndisturbedForks(sides.next())) {
            return ratio.heldFor(new Reason(Cause.UNREPLICATED, "too few forks were undisturbed"))
                    .needing(
                            lacksUndisturbedForks(sides.base())
                                    ? 0
                                    : 2 * sides.next().forks());
        }
        String twin = "C twin " + Shift.percent(sides.twinShift());
        if (ratio.verdict() == Verdict.IMPROVED && !nanosecondsAgree(sides.reversed(), ratio.threshold())) {
            return ratio.with(Verdict.INCONCLUSIVE, "slower machine or driver: " + twin);
        }
        if (!ratio.isWorseBy(ratio.threshold())) {
            return ratio;
        }
        if (!nanosecondsAgree(sides, ratio.threshold())) {
            return ratio.with(Verdict.INCONCLUSIVE, "faster machine or driver: " + twin);
        }
        return ratio.heldFor(
                ratio.verdict() == Verdict.REGRESSED && (sides.inSameState() || sides.clearlyAddsMore())
                        ? new Reason(Cause.REGRESSION, "slower code: " + twin)
                        : new Reason(Cause.SUSPECT, "looks worse beside C: " + twin));
    }

    private static boolean nanosecondsAgree(PairedSides sides, double threshold) {
        return sides.addsMore(threshold) || (sides.inSameState() && sides.timeShift() > 0);
    }

    private static boolean lacksUndisturbedForks(PairedTimes times) {
        return Double.isNaN(times.logError()) && times.disturbedForks() > 0;
    }
}
