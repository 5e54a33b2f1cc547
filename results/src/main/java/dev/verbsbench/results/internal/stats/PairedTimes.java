package dev.verbsbench.results.internal.stats;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.math3.special.Beta;
import org.apache.commons.math3.stat.StatUtils;

/**
 * A binding's time beside its C twin's, estimated from many short forks.
 *
 * @param ratio the binding's time over C's, whose interval has NaN ends with too few forks
 * @param logError the standard error of the ratio's logarithm; NaN with too few forks
 * @param degreesOfFreedom those of {@code logError}
 * @param twinNs C's time when undisturbed
 * @param forks all forks, the disturbed ones too
 * @param disturbedForks those left out because the twin was slow
 * @param slowForks the undisturbed forks in a slow mode
 * @param slowRatio their typical ratio; NaN without any
 */
public record PairedTimes(
        Estimate ratio,
        double logError,
        double degreesOfFreedom,
        double twinNs,
        int forks,
        int disturbedForks,
        int slowForks,
        double slowRatio) {
    private static final double QUARTILE = 0.25;
    private static final double DISTURBED = 1.10;
    private static final double SLOW = 1.05;
    private static final int MIN_FORKS = 3;

    /** Present for a row of pairing method 3 or later, if the input has its forks. */
    public static Optional<PairedTimes> of(Row row) {
        double[] binding = nanoseconds(row, Metric.PAIRED_BINDING);
        double[] twin = nanoseconds(row, Metric.PAIRED_C);
        boolean usable = row.sharesForks()
                && row.metric(Metric.PAIRED_RATIO).isPresent()
                && binding.length == twin.length
                && StatUtils.min(binding) > 0
                && StatUtils.min(twin) > 0;
        return usable ? Optional.of(of(binding, twin)) : Optional.empty();
    }

    /** Takes one positive value for each fork, of which there is at least one. */
    public static PairedTimes of(double[] bindingNs, double[] twinNs) {
        double limit = DISTURBED * StatUtils.percentile(twinNs, 100 * QUARTILE);
        int[] kept = IntStream.range(0, twinNs.length)
                .filter(i -> twinNs[i] <= limit)
                .toArray();
        double[] logs = Arrays.stream(kept)
                .mapToDouble(i -> Math.log(bindingNs[i] / twinNs[i]))
                .sorted()
                .toArray();
        double log = lowerQuartile(logs);
        double error = logs.length < MIN_FORKS ? Double.NaN : jackknifeError(logs);
        double[] slow =
                Arrays.stream(logs).filter(each -> each > log + Math.log(SLOW)).toArray();
        return new PairedTimes(
                (Double.isNaN(error) ? Estimate.point(log) : Estimate.around(log, error, logs.length - 1)).exp(),
                error,
                logs.length - 1,
                median(Arrays.stream(kept).mapToDouble(i -> twinNs[i]).toArray()),
                twinNs.length,
                twinNs.length - kept.length,
                slow.length,
                Math.exp(median(slow)));
    }

    private static double[] nanoseconds(Row row, String name) {
        return row.metric(name)
                .flatMap(metric -> metric.in("ns/op"))
                .map(Metric::forkMeans)
                .orElse(new double[0]);
    }

    private static double median(double[] values) {
        return StatUtils.percentile(values, 50);
    }

    /** Harrell and Davis's estimate. */
    private static double lowerQuartile(double[] sorted) {
        int n = sorted.length;
        double sum = 0;
        double below = 0;
        for (int i = 1; i <= n; i++) {
            double upTo =
                    i == n ? 1 : Beta.regularizedBeta((double) i / n, QUARTILE * (n + 1), (1 - QUARTILE) * (n + 1));
            sum += (upTo - below) * sorted[i - 1];
            below = upTo;
        }
        return sum;
    }

    private static double jackknifeError(double[] sorted) {
        int n = sorted.length;
        double[] estimates = IntStream.range(0, n)
                .mapToDouble(out -> lowerQuartile(IntStream.range(0, n)
                        .filter(i -> i != out)
                        .mapToDouble(i -> sorted[i])
                        .toArray()))
                .toArray();
        return Math.sqrt((n - 1) * StatUtils.populationVariance(estimates));
    }
}
