package dev.verbsbench.results.internal.stats;

import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.commons.math3.special.Beta;
import org.apache.commons.math3.stat.StatUtils;

/**
 * The centre of values of which some lie in other modes: the mean of those within {@code width} of the lower quartile.
 * Unlike a low quantile, it is not biased where there is only noise. Unlike a median, it does not jump between two close modes.
 */
record UsualMode(double width) {
    private static final int RESAMPLES = 200;
    private static final double QUARTILE = 0.25;
    private static final Map<Integer, double[]> WEIGHTS = new ConcurrentHashMap<>();

    double centre(double[] values) {
        return centreOfSorted(sorted(values));
    }

    /** Values above this are in a slow mode. */
    double limit(double[] values) {
        return lowerQuartile(sorted(values)) + width;
    }

    /** By the bootstrap, with a fixed seed, so that the same values always give the same error. */
    double standardError(double[] values) {
        double[] sorted = sorted(values);
        int n = sorted.length;
        SplittableRandom random = new SplittableRandom(1);
        double[] drawn = new double[n];
        double[] centres = new double[RESAMPLES];
        for (int resample = 0; resample < RESAMPLES; resample++) {
            Arrays.setAll(drawn, _ -> sorted[random.nextInt(n)]);
            Arrays.sort(drawn);
            centres[resample] = centreOfSorted(drawn);
        }
        return Math.sqrt(StatUtils.variance(centres) * n / (n - 1));
    }

    /** Plain loops, because the bootstrap runs this for every row of every table. */
    private double centreOfSorted(double[] sorted) {
        double quartile = lowerQuartile(sorted);
        double sum = 0;
        int count = 0;
        for (double value : sorted) {
            if (Math.abs(value - quartile) <= width) {
                sum += value - sorted[0];
                count++;
            }
        }
        return count == 0 ? quartile : sorted[0] + sum / count;
    }

    /** Harrell and Davis's estimate, which weighs all values and so does not jump from one to the next. */
    private static double lowerQuartile(double[] sorted) {
        double[] weights = WEIGHTS.computeIfAbsent(sorted.length, UsualMode::weights);
        double sum = 0;
        for (int i = 0; i < sorted.length; i++) {
            sum += weights[i] * sorted[i];
        }
        return sum;
    }

    private static double[] sorted(double[] values) {
        double[] copy = values.clone();
        Arrays.sort(copy);
        return copy;
    }

    private static double[] weights(int n) {
        double[] below = IntStream.rangeClosed(0, n)
                .mapToDouble(i ->
                        i == n ? 1 : Beta.regularizedBeta((double) i / n, QUARTILE * (n + 1), (1 - QUARTILE) * (n + 1)))
                .toArray();
        return IntStream.range(0, n).mapToDouble(i -> below[i + 1] - below[i]).toArray();
    }
}
