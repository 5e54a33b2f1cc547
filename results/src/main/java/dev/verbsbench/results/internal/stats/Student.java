package dev.verbsbench.results.internal.stats;

import org.apache.commons.math3.distribution.TDistribution;

/** Student's t distribution. */
final class Student {
    /** Enough for the twelve digits that files carry. */
    private static final double QUANTILE_ACCURACY = 1e-13;

    private Student() {}

    /** How many standard errors a 95% interval reaches to either side. */
    static double critical(double degreesOfFreedom) {
        return distribution(degreesOfFreedom).inverseCumulativeProbability(0.975);
    }

    static double twoSidedP(double t, double degreesOfFreedom) {
        return Double.isInfinite(t) ? 0 : 2 * distribution(degreesOfFreedom).cumulativeProbability(-Math.abs(t));
    }

    /** Without a random generator, which would cost more to seed than the rest of a row's statistics. */
    private static TDistribution distribution(double degreesOfFreedom) {
        return new TDistribution(null, degreesOfFreedom, QUANTILE_ACCURACY);
    }
}
