package dev.verbsbench.results.internal.stats;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import java.util.List;
import java.util.Optional;

/** Whether a row's interval is as narrow as was asked. */
public final class Precision {
    /** A few forks often agree by chance, and stopping then would give narrow intervals that do not cover. */
    private static final int FEWEST_SAMPLES = 9;

    private static final int FEWEST_FORKS = 5;

    private Precision() {}

    /**
     * The rows whose ratio to C, or whose score where that is the result, has a half-width above that fraction or too few
     * forks. The ratio of the binding {@code twin} to itself needs no precision.
     */
    public static List<RowKey> rowsShortOf(Run run, double fraction, String twin) {
        return run.rows().stream()
                .filter(row -> hasTooFewForks(row, twin) || halfWidth(row, twin) > fraction)
                .map(Row::key)
                .toList();
    }

    /** The rows with such a half-width, however many forks they have. */
    public static List<RowKey> rowsWiderThan(Run run, double fraction, String twin) {
        return run.rows().stream()
                .filter(row -> halfWidth(row, twin) > fraction)
                .map(Row::key)
                .toList();
    }

    private static boolean hasTooFewForks(Row row, String twin) {
        return ratio(row, twin)
                        .filter(times -> times.forks() - times.disturbedForks() < FEWEST_SAMPLES)
                        .isPresent()
                || (scoreIsResult(row) && row.primary().forks().size() < FEWEST_FORKS);
    }

    private static double halfWidth(Row row, String twin) {
        return Math.max(
                ratio(row, twin).map(times -> relative(times.ratio())).orElse(0.0),
                scoreIsResult(row) ? relative(Estimate.mean(row.primary())) : 0);
    }

    private static Optional<PairedTimes> ratio(Row row, String twin) {
        return row.key().binding().equals(twin) ? Optional.empty() : PairedTimes.of(row);
    }

    private static boolean scoreIsResult(Row row) {
        return row.isLatencyOrBandwidth() || row.metric(Metric.PAIRED_RATIO).isEmpty();
    }

    private static double relative(Estimate estimate) {
        return estimate.halfWidth() / Math.abs(estimate.value());
    }
}
