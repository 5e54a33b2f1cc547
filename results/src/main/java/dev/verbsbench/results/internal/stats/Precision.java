package dev.verbsbench.results.internal.stats;

import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import java.util.List;
import java.util.Optional;

/** Whether a row's interval is as narrow as was asked. */
public final class Precision {
    /** A few forks often agree by chance, and stopping then would give narrow intervals that do not cover. */
    private static final int FEWEST_SAMPLES = 8;

    private static final int FEWEST_FORKS = 5;

    private Precision() {}

    /** The rows whose ratio to C, or whose score where that is the result, has a half-width above that fraction. The
     * ratio of the binding {@code twin} to itself needs no precision. */
    public static List<RowKey> rowsShortOf(Run run, double fraction, String twin) {
        return run.rows().stream()
                .filter(row -> !isWithin(row, fraction, twin))
                .map(Row::key)
                .toList();
    }

    private static boolean isWithin(Row row, double fraction, String twin) {
        Optional<PairedTimes> paired = PairedTimes.of(row);
        boolean ratio = paired.filter(_ -> !row.key().binding().equals(twin))
                .map(times ->
                        times.forks() - times.disturbedForks() >= FEWEST_SAMPLES && isWithin(times.ratio(), fraction))
                .orElse(true);
        boolean score =
                row.primary().forks().size() >= FEWEST_FORKS && isWithin(Estimate.mean(row.primary()), fraction);
        return ratio && (score || (paired.isPresent() && !row.isLatencyOrBandwidth()));
    }

    private static boolean isWithin(Estimate estimate, double fraction) {
        return estimate.halfWidth() <= fraction * Math.abs(estimate.value());
    }
}
