package dev.verbsbench.results.internal.stats;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/**
 * What a binding adds to C, from a row whose forks alternated the two. Times are nanoseconds per operation. They all
 * follow from the ratio and one time of C, so they agree with each other.
 *
 * @param times absent for a row of an earlier pairing method, or without per-fork data
 * @param ratio the binding's time over C's: that of {@code times}, or else the geometric mean over forks
 * @param cNsPerOp the median of the twins' times in all bindings of this benchmark
 */
public record Overhead(Row row, Optional<PairedTimes> times, Estimate ratio, double cNsPerOp) {
    /** The paired ones among the rows. */
    public static List<Overhead> of(List<Row> rows) {
        List<Overhead> separate =
                rows.stream().filter(Row::isPaired).map(Overhead::withOwnTwin).toList();
        Map<Row.Identity, Double> twins = separate.stream()
                .collect(Collectors.groupingBy(
                        Overhead::line, Collectors.collectingAndThen(Collectors.toList(), Overhead::medianTwin)));
        return separate.stream()
                .map(each ->
                        new Overhead(each.row, each.times, each.ratio, twins.getOrDefault(each.line(), Double.NaN)))
                .toList();
    }

    public RowKey key() {
        return row.key();
    }

    /** The disturbed ones too; 0 without per-fork data. */
    public int forks() {
        return row.metric(Metric.PAIRED_RATIO).orElseThrow().forks().size();
    }

    public Estimate nsPerOp() {
        return ratio.map(each -> each * cNsPerOp);
    }

    public Estimate overheadNs() {
        return ratio.map(each -> (each - 1) * cNsPerOp);
    }

    public Optional<Instructions> instructions() {
        return Instructions.of(row);
    }

    /** The times, if some forks were in a slow mode. */
    public Optional<PairedTimes> slowMode() {
        return times.filter(paired -> paired.slowForks() > 0);
    }

    public double bytesPerOp() {
        return row.mean(Metric.PAIRED_ALLOC);
    }

    /** The allocation of the fork that allocated most. */
    public double maxBytesPerOp() {
        return row.metric(Metric.PAIRED_ALLOC)
                .map(bytes -> StatUtils.max(bytes.forkMeans()))
                .orElse(Double.NaN);
    }

    /** What the bindings of one benchmark share. */
    public Row.Identity line() {
        return new Row.Identity(key().withoutBinding(), row.device());
    }

    private static Overhead withOwnTwin(Row row) {
        Optional<PairedTimes> times = PairedTimes.of(row);
        return new Overhead(
                row,
                times,
                times.map(PairedTimes::ratio)
                        .orElseGet(() -> Estimate.geometricMean(
                                row.metric(Metric.PAIRED_RATIO).orElseThrow())),
                times.map(PairedTimes::twinNs)
                        .or(() -> row.metric(Metric.PAIRED_C)
                                .flatMap(twin -> twin.in("ns/op"))
                                .map(Metric::mean))
                        .orElse(Double.NaN));
    }

    private static double medianTwin(List<Overhead> line) {
        return new Median()
                .evaluate(line.stream().mapToDouble(Overhead::cNsPerOp).toArray());
    }
}
