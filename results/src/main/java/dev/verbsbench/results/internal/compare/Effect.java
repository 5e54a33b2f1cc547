package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.stats.Welch;
import java.util.Optional;
import org.apache.commons.math3.stat.StatUtils;

/**
 * The size of a change. Positive metrics are tested on the log scale: their two values are geometric means of the
 * forks, and the ratio has the interval. Metrics that can be zero are tested as they are, and the difference has it.
 *
 * @param test absent if a side has fewer than two forks
 */
public record Effect(
        double baseValue, double newValue, int baseForks, int newForks, boolean logScale, Optional<Welch> test) {
    /** JMH's allocation profiler reports fractions of a byte that are the harness's own. */
    private static final double BYTES_NOISE = 0.5;

    private static final String BYTES = "B/op";

    /** Takes two metrics in the same unit. */
    static Effect between(Metric base, Metric next) {
        double[] first = base.forkMeans();
        double[] second = next.forkMeans();
        if (first.length == 0 || second.length == 0) {
            // For counters JMH's score is a sum, so it must not be set against a mean of forks.
            boolean scores = !Double.isNaN(base.score() + next.score());
            return new Effect(
                    scores ? base.score() : base.mean(),
                    scores ? next.score() : next.mean(),
                    first.length,
                    second.length,
                    false,
                    Optional.empty());
        }
        if (first.length < 2 || second.length < 2) {
            return new Effect(base.mean(), next.mean(), first.length, second.length, false, Optional.empty());
        }
        boolean canBeZero = base.unit().equals(BYTES)
                || base.name().equals(Metric.PAIRED_OVERHEAD)
                || StatUtils.min(first) <= 0
                || StatUtils.min(second) <= 0;
        return canBeZero
                ? new Effect(
                        base.mean(),
                        next.mean(),
                        first.length,
                        second.length,
                        false,
                        Optional.of(Welch.test(first, second)))
                : new Effect(
                        StatUtils.geometricMean(first),
                        StatUtils.geometricMean(second),
                        first.length,
                        second.length,
                        true,
                        Optional.of(Welch.test(Estimate.logs(first), Estimate.logs(second))));
    }

    /** Two values that are judged as they are, without an interval or a p. */
    static Effect untested(double base, double next, int baseForks, int newForks) {
        boolean logScale = base > 0 && next > 0;
        Estimate shift = Estimate.point(logScale ? Math.log(next / base) : next - base);
        return new Effect(base, next, baseForks, newForks, logScale, Optional.of(new Welch(shift, Double.NaN, 0)));
    }

    /** Where only one side can be shown. */
    static Effect oneSided(Optional<Metric> base, Optional<Metric> next) {
        return new Effect(
                base.map(Metric::mean).orElse(Double.NaN),
                next.map(Metric::mean).orElse(Double.NaN),
                base.map(metric -> metric.forks().size()).orElse(0),
                next.map(metric -> metric.forks().size()).orElse(0),
                false,
                Optional.empty());
    }

    /** The smallest absolute change that counts in this unit, whatever the threshold. */
    public static double noiseFloor(String unit) {
        return unit.equals(BYTES) ? BYTES_NOISE : 0;
    }

    /** New over base; NaN if the base is not positive. */
    public Estimate ratio() {
        if (logScale) {
            return test.orElseThrow().difference().exp();
        }
        return Estimate.point(baseValue > 0 && newValue >= 0 ? newValue / baseValue : Double.NaN);
    }

    /** New less base. */
    public Estimate difference() {
        return test.filter(_ -> !logScale).map(Welch::difference).orElse(Estimate.point(newValue - baseValue));
    }

    public double p() {
        return test.map(Welch::p).orElse(Double.NaN);
    }

    /** The threshold's upper edge, on the scale of the test. */
    double upperEdge(double threshold, String unit) {
        return logScale ? Math.log1p(threshold) : Math.max(threshold * Math.abs(baseValue), noiseFloor(unit));
    }

    /** The lower edge: a threshold of 5% allows ratios from 0.95 to 1.05. */
    double lowerEdge(double threshold, String unit) {
        return logScale ? Math.log1p(-Math.min(threshold, 1)) : -upperEdge(threshold, unit);
    }
}
