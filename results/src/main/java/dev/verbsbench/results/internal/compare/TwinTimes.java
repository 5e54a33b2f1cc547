package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;

/**
 * What the C twins of all rows say about the machine's speed. Both values are logarithms, and 0 without twins.
 *
 * @param shift the median change of the twins' times from the base to the new side
 * @param spread how far the speed moves within one run: the upper quartile, over rows, of slowest fork over fastest
 */
record TwinTimes(double shift, double spread) {
    private static final double STEADY = Math.log(1.1);

    /** Takes rows that {@link RowPair#hasTwins have twins}. */
    static TwinTimes of(List<RowPair> pairs) {
        if (pairs.isEmpty()) {
            return new TwinTimes(0, 0);
        }
        double[] shifts = pairs.stream().mapToDouble(TwinTimes::shiftOf).toArray();
        double[] spreads = pairs.stream()
                .flatMap(pair -> Stream.concat(pair.base().stream(), pair.next().stream()))
                .map(TwinTimes::forks)
                .mapToDouble(forks -> Math.log(StatUtils.max(forks) / StatUtils.min(forks)))
                .toArray();
        return new TwinTimes(StatUtils.percentile(shifts, 50), StatUtils.percentile(spreads, 75));
    }

    static double shiftOf(RowPair pair) {
        return PairedSides.of(pair)
                .filter(_ -> !pair.any().isLatencyOrBandwidth())
                .map(PairedSides::twinShift)
                .orElseGet(() -> shiftOfMeans(pair));
    }

    private static double shiftOfMeans(RowPair pair) {
        Row base = pair.base().orElseThrow();
        Row next = pair.next().orElseThrow();
        double twin = Math.log(StatUtils.geometricMean(forks(next)) / StatUtils.geometricMean(forks(base)));
        // From method 3 on, paired times leave out the machine's slow state, and scores do not.
        double disturbance = scoreOverPairedTime(next) - scoreOverPairedTime(base);
        return pair.differsInPairing() && next.sharesForks() && disturbance > 0 ? twin + disturbance : twin;
    }

    /** As a logarithm; NaN if the score is no time. */
    private static double scoreOverPairedTime(Row row) {
        double score = row.primary().in("ns/op").map(Metric::mean).orElse(Double.NaN);
        return Math.log(score / row.mean(Metric.PAIRED_BINDING));
    }

    /** In nanoseconds; empty for a row without a twin. */
    static double[] forks(Row row) {
        return row.metric(Metric.PAIRED_C)
                .flatMap(twin -> twin.in("ns/op"))
                .map(Metric::forkMeans)
                .orElse(new double[0]);
    }

    boolean isSteady() {
        return spread < STEADY;
    }
}
