package dev.verbsbench.results.internal.stats;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.Run;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The value of each metric of a run, for the outputs that list metrics by name. It is the mean over forks, except that
 * instruction counts, and the paired times of a row that has {@link PairedTimes}, are those of the overhead table.
 */
public final class RunEstimates {
    private final Run run;
    private final Map<Row.Identity, Overhead> overheads = new HashMap<>();

    public RunEstimates(Run run) {
        this.run = run;
    }

    /** Takes one of the run's rows, and one of that row's metrics. */
    public Estimate of(Row row, Metric metric) {
        Optional<Estimate> estimate = switch (metric.name()) {
            case Metric.PAIRED_RATIO -> overhead(row).map(Overhead::ratio);
            case Metric.PAIRED_OVERHEAD -> overhead(row).map(Overhead::overheadNs);
            case Metric.PAIRED_BINDING -> overhead(row).map(Overhead::nsPerOp);
            case Metric.PAIRED_C -> overhead(row).map(Overhead::cNsPerOp).map(Estimate::point);
            case Metric.PAIRED_INSTRUCTIONS ->
                Instructions.of(row).map(Instructions::binding).map(Estimate::point);
            case Metric.PAIRED_C_INSTRUCTIONS ->
                Instructions.of(row).map(Instructions::twin).map(Estimate::point);
            default -> Optional.empty();
        };
        return estimate.orElseGet(() -> Estimate.mean(metric));
    }

    /** Estimates on first use, because a history of another metric needs none of this. */
    private Optional<Overhead> overhead(Row row) {
        if (overheads.isEmpty() && row.isPaired()) {
            Overhead.of(run.rows()).forEach(each -> overheads.put(each.row().identity(), each));
        }
        return Optional.ofNullable(overheads.get(row.identity()))
                .filter(overhead -> overhead.times().isPresent());
    }
}
