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
        if (ratio.verdict() == Verdict.IMPROVED && !isFaster(sides, ratio.threshold())) {
            return ratio.with(Verdict.INCONCLUSIVE, "the time did not fall with the ratio: " + twin);
        }
        if (!ratio.isWorseBy(ratio.threshold())) {
            return ratio;
        }
        if (!nanosecondsAgree(sides, ratio.threshold())) {
            return ratio.with(Verdict.INCONCLUSIVE, "faster machine or driver: " + twin);
        }
        // A very short twin has fast modes of its own, which add nanoseconds to a row whose time has not changed.
        double time = sides.timeShift();
        boolean twinFaster = (!sides.inSameState() || sides.twinRunsFewerInstructions()) && sides.twinShift() < 0;
        boolean sameTime = Math.abs(time) <= Math.log(PairedSides.SAME_STATE);
        if (twinFaster && sameTime && time <= Math.log1p(ratio.threshold())) {
            return ratio.with(Verdict.INCONCLUSIVE, "only C got faster: " + twin);
        }
        // With less work to do, a twin that takes the same time has met a slower machine.
        boolean sameMachine = sides.inSameState() && !sides.twinRunsFewerInstructions();
        boolean confirmed = sameMachine || (sides.clearlyAddsMore() && time > 0 && !sameTime);
        return ratio.heldFor(
                ratio.verdict() == Verdict.REGRESSED && confirmed
                        ? new Reason(Cause.REGRESSION, "slower code: " + twin)
                        : new Reason(Cause.SUSPECT, "looks worse beside C: " + twin));
    }

    private static boolean isFaster(PairedSides sides, double threshold) {
        return nanosecondsAgree(sides.reversed(), threshold) && sides.timeShift() < -Math.log1p(threshold);
    }

    private static boolean nanosecondsAgree(PairedSides sides, double threshold) {
        return sides.addsMore(threshold) || (sides.inSameState() && sides.timeShift() > 0);
    }

    private static boolean lacksUndisturbedForks(PairedTimes times) {
        return Double.isNaN(times.logError()) && times.disturbedForks() > 0;
    }
}
