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
        double quartile = lowerQuartile(values);
        return Arrays.stream(values)
                .filter(value -> Math.abs(value - quartile) <= width)
                .average()
                .orElse(quartile);
    }

    /** Values above this are in a slow mode. */
    double limit(double[] values) {
        return lowerQuartile(values) + width;
    }

    /** By the bootstrap, with a fixed seed, so that the same values always give the same error. */
    double standardError(double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        int n = sorted.length;
        SplittableRandom random = new SplittableRandom(1);
        double[] centres = IntStream.range(0, RESAMPLES)
                .mapToDouble(_ ->
                        centre(random.ints(n, 0, n).mapToDouble(i -> sorted[i]).toArray()))
                .toArray();
        return Math.sqrt(StatUtils.variance(centres) * n / (n - 1));
    }

    /** Harrell and Davis's estimate, which weighs all values and so does not jump from one to the next. */
    private static double lowerQuartile(double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        double[] weights = WEIGHTS.computeIfAbsent(sorted.length, UsualMode::weights);
        return IntStream.range(0, sorted.length)
                .mapToDouble(i -> weights[i] * sorted[i])
                .sum();
    }

    private static double[] weights(int n) {
        double[] below = IntStream.rangeClosed(0, n)
                .mapToDouble(i ->
                        i == n ? 1 : Beta.regularizedBeta((double) i / n, QUARTILE * (n + 1), (1 - QUARTILE) * (n + 1)))
                .toArray();
        return IntStream.range(0, n).mapToDouble(i -> below[i + 1] - below[i]).toArray();
    }
}
