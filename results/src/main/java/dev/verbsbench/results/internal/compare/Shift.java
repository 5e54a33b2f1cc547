package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.stats.Student;
import java.util.List;
import java.util.Locale;
import org.apache.commons.math3.stat.StatUtils;

/**
 * How much worse a row or a suite has become, and how sure that is.
 *
 * @param size the logarithm of new cost over base cost, so that above 0 is worse for a throughput too
 * @param regressed whether it is significantly worse, by more than the threshold
 * @param suspect whether it looks much worse, significantly or not
 */
record Shift(double size, boolean regressed, boolean suspect) {
    /** A row that is this much worse is suspect at an uncorrected p below {@link Judge#ALPHA}. */
    static final double MUCH_WORSE = 0.25;

    /** A row that is this much worse is suspect whatever its p. */
    private static final double FAR_WORSE = 0.75;

    private static final double SUITE_ALPHA = 0.01;

    /** Takes a change that was judged. */
    static Shift of(Change change) {
        return new Shift(
                change.logCost(),
                change.verdict() == Verdict.REGRESSED,
                change.isWorseBy(change.threshold())
                        && (change.isWorseBy(FAR_WORSE)
                                || (change.isWorseBy(MUCH_WORSE)
                                        && change.effect().p() < Judge.ALPHA)));
    }

    /** The mean of several rows, tested by how well they agree. One bad row among steady ones is not significant. */
    static Shift ofSuite(List<Change> changes, double threshold) {
        double[] sizes = changes.stream().mapToDouble(Change::logCost).toArray();
        double mean = StatUtils.mean(sizes);
        boolean regressed = mean > Math.log1p(threshold) && Student.pOfZeroMean(sizes) < SUITE_ALPHA;
        return new Shift(mean, regressed, regressed && mean > Math.log1p(MUCH_WORSE));
    }

    /** Such as {@code +12%}. */
    static String percent(double size) {
        return String.format(Locale.ROOT, "%+d%%", Math.round(100 * Math.expm1(size)));
    }
}
