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

    /** One side's estimate with its standard error, and the number of forks that it rests on. */
    public record Side(double value, double error, double degreesOfFreedom, int forks) {
        private static Side meanOf(double[] values) {
            int forks = values.length;
            return new Side(StatUtils.mean(values), Math.sqrt(StatUtils.variance(values) / forks), forks - 1, forks);
        }
    }

    public static Welch test(double[] first, double[] second) {
        return test(Side.meanOf(first), Side.meanOf(second));
    }

    public static Welch test(Side first, Side second) {
        double difference = second.value - first.value;
        double firstSquare = first.error * first.error;
        double secondSquare = second.error * second.error;
        double squaredError = firstSquare + secondSquare;
        if (squaredError == 0) {
            // Every fork agrees, as with bytes allocated: the difference is exact, and t would be 0/0.
            return new Welch(new Estimate(difference, difference, difference), difference == 0 ? 1 : 0, 0);
        }
        double share = firstSquare / squaredError;
        double degreesOfFreedom =
                1 / (share * share / first.degreesOfFreedom + (1 - share) * (1 - share) / second.degreesOfFreedom);
        double error = Math.sqrt(squaredError);
        return new Welch(
                Estimate.around(difference, error, degreesOfFreedom),
                Student.twoSidedP(difference / error, degreesOfFreedom),
                firstSquare * first.forks + secondSquare * second.forks);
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
