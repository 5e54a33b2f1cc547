package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.stats.PairedTimes;
import dev.verbsbench.results.internal.stats.Welch;
import java.util.Arrays;
import java.util.Optional;
import org.apache.commons.math3.stat.StatUtils;

/** Judges C's own time, to find a slowdown that C shares and that the ratio to C therefore hides. */
record TwinRule(PairedSides sides) {
    /** The binding calls the same driver. If it shows less of C's slowdown than this, only the twin's loop is slower. */
    private static final double SHARED = 0.5;

    private static final double CLEARLY_SHARED = 0.75;

    /** Takes a change that names {@code paired.c}, and gives it its values, verdict and cause. */
    Change judge(Change blank, boolean countRose) {
        PairedTimes base = sides.base();
        PairedTimes next = sides.next();
        if (Math.min(base.forks(), next.forks()) < 2) {
            return blank.withEffect(new Effect(
                            base.twinNs(), next.twinNs(), base.forks(), next.forks(), false, Optional.empty()))
                    .heldFor(new Reason(Cause.UNREPLICATED, "one fork; run with -f 5"));
        }
        Welch test = Welch.test(logTime(sides.baseRow(), base), logTime(sides.newRow(), next));
        Change change = Judge.decide(
                blank.withEffect(
                        new Effect(base.twinNs(), next.twinNs(), base.forks(), next.forks(), true, Optional.of(test))),
                test.p(),
                1);
        RowPair rows = sides.rows();
        boolean otherDriver = rows.differsInDriver();
        double limit = otherDriver ? change.threshold() : Math.max(change.threshold(), Shift.MUCH_WORSE);
        if (!change.isWorseBy(limit)) {
            return change.verdict() == Verdict.REGRESSED
                    ? change.with(Verdict.INCONCLUSIVE, "slower machine or driver")
                    : change;
        }
        if (!countRose && sides.sharedPart() < SHARED) {
            return change.with(Verdict.INCONCLUSIVE, "only C got slower");
        }
        if (!rows.busy().isEmpty()) {
            return change.heldFor(new Reason(Cause.BUSY_MACHINE, "C itself is slower, but " + rows.busy()));
        }
        if (rows.differsInCpu()) {
            return change.heldFor(new Reason(Cause.SHARED_WITH_C, "slower machine: C runs on another CPU model"))
                    .needing(0);
        }
        if (countRose) {
            return change.heldFor(
                    new Reason(Cause.REGRESSION, "slower driver or device library: C runs more instructions"));
        }
        String what = otherDriver ? "slower driver" : "slower machine or driver";
        // A shared machine can be in its slow state for a whole run, so time alone never blames an unchanged driver.
        boolean clear = otherDriver
                && change.verdict() == Verdict.REGRESSED
                && isInEveryFork(limit)
                && sides.sharedPart() > CLEARLY_SHARED;
        return clear
                ? change.heldFor(new Reason(Cause.REGRESSION, what + ": C itself is slower in every fork"))
                : change.heldFor(new Reason(Cause.SHARED_WITH_C, what + ": C itself looks slower"))
                        .needing(2 * next.forks());
    }

    /** The machine has slow states of its own, so even the fastest new fork must be slower than most of the base's. */
    private boolean isInEveryFork(double limit) {
        double[] before = TwinTimes.forks(sides.baseRow());
        double[] after = TwinTimes.forks(sides.newRow());
        return Math.min(before.length, after.length) >= Change.SAFE_FORKS
                && StatUtils.min(after)
                        > Math.max(
                                StatUtils.percentile(before, 75), sides.base().twinNs() * (1 + limit / 2));
    }

    /** The error is that of the undisturbed forks, which are the fastest, and of at least two. */
    private static Welch.Side logTime(Row row, PairedTimes times) {
        double[] logs = Arrays.stream(Estimate.logs(TwinTimes.forks(row)))
                .sorted()
                .limit(Math.max(2, times.forks() - times.disturbedForks()))
                .toArray();
        return new Welch.Side(
                Math.log(times.twinNs()),
                Math.sqrt(StatUtils.variance(logs) / logs.length),
                logs.length - 1,
                times.forks());
    }
}
