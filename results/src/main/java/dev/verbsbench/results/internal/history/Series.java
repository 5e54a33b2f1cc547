package dev.verbsbench.results.internal.history;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.stats.Estimate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One metric of one benchmark through many runs.
 *
 * @param key its JDK is empty if every run has just one, so that an upgrade shows as a step
 * @param unit that of the first point, to which the others are converted
 */
public record Series(
        RowKey key,
        String device,
        String metric,
        String unit,
        boolean higherIsBetter,
        List<Point> points,
        List<Step> steps) {
    /** With fewer points no step can reach the significance asked of it, short of a split in the very middle. */
    public static final int MIN_POINTS = 15;

    /**
     * One run's result.
     *
     * @param run the run's position in the history, from 0
     */
    public record Point(int run, String label, Optional<Instant> time, String jdk, int forks, Estimate mean) {}

    /**
     * A lasting change of level.
     *
     * @param index that of the first point at the new level
     * @param before the median of the points since the previous step
     * @param after the median of the points up to the next step
     * @param verdict REGRESSED or IMPROVED
     */
    public record Step(
            int index, String fromLabel, String toLabel, double before, double after, double p, Verdict verdict) {
        /** After over before; NaN if that is not positive. */
        public double ratio() {
            return before > 0 ? after / before : Double.NaN;
        }
    }

    public boolean tooShort() {
        return points.size() < MIN_POINTS;
    }
}
