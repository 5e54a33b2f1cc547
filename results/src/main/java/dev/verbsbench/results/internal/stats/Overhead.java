package dev.verbsbench.results.internal.stats;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import java.util.List;
import java.util.Optional;
import org.apache.commons.math3.stat.StatUtils;

/**
 * What a binding adds to C, from a row whose forks alternated the two. Times are nanoseconds per operation.
 *
 * @param ratio the binding's time over C's: the geometric mean over forks
 * @param maxBytesPerOp the allocation of the fork that allocated most
 */
public record Overhead(
        Row row,
        int forks,
        double nsPerOp,
        double cNsPerOp,
        Estimate overheadNs,
        Estimate ratio,
        double bytesPerOp,
        double maxBytesPerOp) {

    public RowKey key() {
        return row.key();
    }

    /** The paired ones among the rows. */
    public static List<Overhead> of(List<Row> rows) {
        return rows.stream().flatMap(row -> of(row).stream()).toList();
    }

    /** Empty if the row was not paired. */
    private static Optional<Overhead> of(Row row) {
        Optional<Metric> allocation = row.metric(Metric.PAIRED_ALLOC);
        return row.metric(Metric.PAIRED_RATIO)
                .filter(ratio -> !Double.isNaN(ratio.mean()))
                .map(ratio -> new Overhead(
                        row,
                        ratio.forks().size(),
                        nanoseconds(row, Metric.PAIRED_BINDING).value(),
                        nanoseconds(row, Metric.PAIRED_C).value(),
                        nanoseconds(row, Metric.PAIRED_OVERHEAD),
                        Estimate.geometricMean(ratio),
                        allocation.map(Metric::mean).orElse(Double.NaN),
                        allocation
                                .map(bytes -> StatUtils.max(bytes.forkMeans()))
                                .orElse(Double.NaN)));
    }

    private static Estimate nanoseconds(Row row, String name) {
        return row.metric(name)
                .flatMap(metric -> metric.in("ns/op"))
                .map(Estimate::mean)
                .orElse(Estimate.NONE);
    }
}
