package dev.verbsbench.results.internal.stats;

import dev.verbsbench.results.internal.model.Metric;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import org.apache.commons.math3.stat.StatUtils;

/** A value with its 95% interval, whose ends are NaN if there were fewer than two forks. */
public record Estimate(double value, double low, double high) {
    public static final Estimate NONE = point(Double.NaN);

    public static Estimate point(double value) {
        return new Estimate(value, Double.NaN, Double.NaN);
    }

    /** The mean of the fork means with Student's interval, or JMH's bare score where there are no forks. */
    public static Estimate mean(Metric metric) {
        return metric.forks().isEmpty() ? point(metric.score()) : mean(metric.forkMeans());
    }

    /** The geometric mean of the fork means, as suits a ratio. Falls back to the plain mean unless all are positive. */
    public static Estimate geometricMean(Metric metric) {
        double[] means = metric.forkMeans();
        return StatUtils.min(means) > 0 ? mean(logs(means)).exp() : mean(metric);
    }

    public boolean hasInterval() {
        return !Double.isNaN(low);
    }

    public double halfWidth() {
        return (high - low) / 2;
    }

    /** Takes an estimate back from the log scale. */
    public Estimate exp() {
        return map(Math::exp);
    }

    /** Takes a function that never falls. */
    public Estimate map(DoubleUnaryOperator function) {
        return new Estimate(function.applyAsDouble(value), function.applyAsDouble(low), function.applyAsDouble(high));
    }

    public static double[] logs(double[] values) {
        return Arrays.stream(values).map(Math::log).toArray();
    }

    static Estimate around(double value, double standardError, double degreesOfFreedom) {
        double halfWidth = standardError == 0 ? 0 : standardError * Student.critical(degreesOfFreedom);
        return new Estimate(value, value - halfWidth, value + halfWidth);
    }

    private static Estimate mean(double[] values) {
        double mean = StatUtils.mean(values);
        return values.length < 2
                ? point(mean)
                : around(mean, Math.sqrt(StatUtils.variance(values) / values.length), values.length - 1);
    }
}
