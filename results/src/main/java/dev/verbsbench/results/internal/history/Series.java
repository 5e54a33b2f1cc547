package dev.verbsbench.results.internal.history;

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
 * @param findings in the order of the runs; never empty
 */
public record Series(
        RowKey key,
        String device,
        String metric,
        String unit,
        boolean higherIsBetter,
        List<SeriesPoint> points,
        List<HistoryFinding> findings) {
    /** With fewer points no step can reach the significance asked of it, short of a split in the very middle. */
    public static final int MIN_POINTS = 15;

    /**
     * One run's result.
     *
     * @param run the run's position in the history, from 0
     */
    public record SeriesPoint(int run, String label, Optional<Instant> time, String jdk, int forks, Estimate mean) {}

    /** A finding with the series that it is about: a line of the tables of findings. */
    public record SeriesFinding(Series series, HistoryFinding finding) {
        public RowKey key() {
            return series.key();
        }
    }

    public static List<SeriesFinding> findingsOf(List<Series> all) {
        return all.stream()
                .flatMap(series -> series.findings.stream().map(finding -> new SeriesFinding(series, finding)))
                .toList();
    }

    public SeriesPoint first() {
        return points.getFirst();
    }

    public SeriesPoint last() {
        return points.getLast();
    }

    public boolean tooShort() {
        return points.size() < MIN_POINTS;
    }
}
