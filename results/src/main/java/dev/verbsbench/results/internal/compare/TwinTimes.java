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
        double median = StatUtils.percentile(shifts, 50);
        // The twins' times of two methods differ by several percent. The scores of C's own rows are taken as the
        // others' are.
        double ofScores = pairs.stream()
                .filter(pair -> pair.isOfC() && pair.differsInPairing())
                .mapToDouble(pair -> Math.log(
                        score(pair.next().orElseThrow()) / score(pair.base().orElseThrow())))
                .filter(Double::isFinite)
                .average()
                .orElse(median);
        return new TwinTimes(Math.max(median, ofScores), StatUtils.percentile(spreads, 75));
    }

    /** The machine's change of speed for one row. */
    double shiftFor(RowPair pair) {
        if (!pair.hasTwins()) {
            return shift;
        }
        return pair.differsInPairing() ? Math.max(shiftOf(pair), shift) : shiftOf(pair);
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
        return Math.log(score(row) / row.mean(Metric.PAIRED_BINDING));
    }

    private static double score(Row row) {
        return row.primary().in("ns/op").map(Metric::mean).orElse(Double.NaN);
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
