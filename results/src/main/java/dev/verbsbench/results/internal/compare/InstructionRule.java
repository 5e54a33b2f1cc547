package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.stats.Instructions;
import dev.verbsbench.results.internal.table.NumberText;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Optional;

/** Judges instruction counts. They are exact, so there is no statistical test, and load plays no part. */
record InstructionRule(RowPair rows, Instructions base, Instructions next) {
    /** Two compilations of the same code may differ by this many instructions. */
    private static final double JIT_NOISE = 2;

    /** Present if both sides have counts. */
    static Optional<InstructionRule> of(RowPair rows) {
        return rows.base()
                .flatMap(Instructions::of)
                .flatMap(base ->
                        rows.next().flatMap(Instructions::of).map(next -> new InstructionRule(rows, base, next)));
    }

    /** C's own count compares only on one CPU model, because libraries choose their code by the CPU. */
    boolean twinRose(double threshold) {
        return !rows.differsInCpu() && twinRise() > Math.max(JIT_NOISE, threshold * base.twin());
    }

    /** Takes a change that names one of the two counts, and gives it its values, verdict and cause. */
    Change judge(Change blank) {
        boolean ofTwin = blank.metric().equals(Metric.PAIRED_C_INSTRUCTIONS);
        double before = ofTwin ? base.twin() : base.binding();
        double after = ofTwin ? next.twin() : next.binding();
        DoubleSummaryStatistics baseForks = forks(rows.base().orElseThrow(), blank.metric());
        DoubleSummaryStatistics newForks = forks(rows.next().orElseThrow(), blank.metric());
        Change change =
                blank.withEffect(Effect.untested(before, after, (int) baseForks.getCount(), (int) newForks.getCount()));
        if (ofTwin && rows.differsInCpu()) {
            return blank.with(Verdict.INCOMPARABLE, "C's counts on different CPU models");
        }
        double expected = before + (rows.differsInCpu() ? twinRise() : 0);
        double rise = after - expected;
        double edge = change.threshold() * before;
        String basis = rows.differsInCpu()
                ? "on another CPU model, added to C's: " + count(base.added()) + " -> " + count(next.added())
                : "";
        if (Math.abs(rise) <= edge) {
            return change.with(Verdict.EQUIVALENT, basis);
        }
        boolean inEveryFork = (rise > 0 ? rise - (baseForks.getMax() - before) : expected - newForks.getMax()) > edge;
        boolean replicated =
                Math.min(baseForks.getCount(), newForks.getCount()) > 1 && baseForks.getMin() == baseForks.getMax();
        if (Math.abs(rise) <= JIT_NOISE && !(inEveryFork && replicated)) {
            return change.with(Verdict.EQUIVALENT, "within what the JIT varies by itself");
        }
        if (rise < 0) {
            return change.with(Verdict.IMPROVED, basis);
        }
        if (!inEveryFork) {
            return change.heldFor(
                    new Reason(Cause.SUSPECT, "more instructions, but some of the base's forks had as many"));
        }
        // Now and then a whole fork is compiled worse.
        return change.heldFor(
                newForks.getCount() == 1 && baseForks.getCount() > 1
                        ? new Reason(Cause.SUSPECT, "more instructions, but only one fork was counted")
                        : new Reason(Cause.REGRESSION, attribution(rise, basis)));
    }

    private String attribution(double rise, String basis) {
        if (!basis.isEmpty()) {
            return "slower code: " + basis;
        }
        return (twinRise() > rise / 2 ? "slower driver or device library: " : "slower code: ")
                + NumberText.signed(count(rise)) + " instructions, C twin " + NumberText.signed(count(twinRise()));
    }

    private double twinRise() {
        return next.twin() - base.twin();
    }

    private static String count(double instructions) {
        return NumberText.fixed(instructions, 1).replaceFirst("\\.0$", "");
    }

    private static DoubleSummaryStatistics forks(Row row, String metric) {
        return Arrays.stream(row.metric(metric).orElseThrow().forkMeans())
                .filter(Double::isFinite)
                .summaryStatistics();
    }
}
