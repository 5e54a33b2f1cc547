package dev.verbsbench.results.internal.stats;

import org.apache.commons.math3.stat.StatUtils;

/**
 * Welch's test of two samples with at least two values each.
 *
 * @param difference the second mean less the first
 * @param p two-sided
 * @param summedVariance the two samples' variances, added
 */
public record Welch(Estimate difference, double p, double summedVariance) {
    /** More forks than this are not worth suggesting. */
    public static final int MAX_FORKS = 1000;

    /** The normal quantile that gives a repeat run four chances in five. */
    private static final double POWER_MARGIN = 0.8416;

    public static Welch test(double[] first, double[] second) {
        double difference = StatUtils.mean(second) - StatUtils.mean(first);
        double firstVariance = StatUtils.variance(first);
        double secondVariance = StatUtils.variance(second);
        double squaredError = firstVariance / first.length + secondVariance / second.length;
        if (squaredError == 0) {
            // Every fork agrees, as with bytes allocated: the difference is exact, and t would be 0/0.
            return new Welch(new Estimate(difference, difference, difference), difference == 0 ? 1 : 0, 0);
        }
        double share = firstVariance / first.length / squaredError;
        double degreesOfFreedom =
                1 / (share * share / (first.length - 1) + (1 - share) * (1 - share) / (second.length - 1));
        double error = Math.sqrt(squaredError);
        return new Welch(
                Estimate.around(difference, error, degreesOfFreedom),
                Student.twoSidedP(difference / error, degreesOfFreedom),
                firstVariance + secondVariance);
    }

    /**
     * The forks per side with which this much spread would let a distance show at the level alpha, four times in five.
     * More than {@link #MAX_FORKS} if that many would not do.
     */
    public int forksToResolve(double distance, double alpha) {
        int tooFew = 1;
        int enough = MAX_FORKS + 1;
        while (enough - tooFew > 1) {
            int forks = (tooFew + enough) / 2;
            double t = distance / Math.sqrt(summedVariance / forks) - POWER_MARGIN;
            if (t > 0 && Student.twoSidedP(t, 2.0 * forks - 2) < alpha) {
                enough = forks;
            } else {
                tooFew = forks;
            }
        }
        return enough;
    }
}
