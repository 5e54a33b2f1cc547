package dev.verbsbench.results.internal.stats;

import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;

/** Student's t distribution. */
public final class Student {
    /** Enough for the twelve digits that files carry. */
    private static final double QUANTILE_ACCURACY = 1e-13;

    private Student() {}

    /** How many standard errors a 95% interval reaches to either side. */
    static double critical(double degreesOfFreedom) {
        return distribution(degreesOfFreedom).inverseCumulativeProbability(0.975);
    }

    /** The two-sided p of the hypothesis that two or more values scatter around 0. */
    public static double pOfZeroMean(double[] values) {
        double t = StatUtils.mean(values) / Math.sqrt(StatUtils.variance(values) / values.length);
        return Double.isNaN(t) ? 1 : twoSidedP(t, values.length - 1);
    }

    static double twoSidedP(double t, double degreesOfFreedom) {
        return Double.isInfinite(t) ? 0 : 2 * distribution(degreesOfFreedom).cumulativeProbability(-Math.abs(t));
    }

    /** Without a random generator, which would cost more to seed than the rest of a row's statistics. */
    private static TDistribution distribution(double degreesOfFreedom) {
        return new TDistribution(null, degreesOfFreedom, QUANTILE_ACCURACY);
    }
}
