package dev.verbsbench.results.internal.stats;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.Units;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.math3.stat.StatUtils;

/**
 * The one time per operation that findings and the report give a row. For a paired row it is that of the overhead table,
 * since JMH's score comes from a few forks of the row's own and can rank the bindings differently. Otherwise it is the score,
 * and so it is for a latency or bandwidth row, as in its own table and in the gate.
 */
public final class Costs {
    private static final String NANOSECONDS = "ns/op";

    private final Map<Row.Identity, Overhead> overheads = new HashMap<>();

    /** Takes all rows of a run. */
    public Costs(List<Row> rows) {
        Overhead.of(rows).stream()
                .filter(overhead ->
                        overhead.nsPerOp().value() > 0 && !overhead.row().isLatencyOrBandwidth())
                .forEach(overhead -> overheads.put(overhead.row().identity(), overhead));
    }

    /** Present if the row's time is the paired one. */
    public Optional<Overhead> overhead(Row row) {
        return Optional.ofNullable(overheads.get(row.identity()));
    }

    /** In the unit of the row's score. A paired row has the interval of its ratio to C. */
    public Estimate score(Row row) {
        String unit = row.primary().unit();
        return overhead(row)
                .map(Overhead::nsPerOp)
                .map(time -> Units.isRate(unit)
                        ? new Estimate(1 / time.value(), 1 / time.high(), 1 / time.low())
                                .map(rate -> rate * Units.factor("ops/ns", unit))
                        : time.map(each -> each * Units.factor(NANOSECONDS, unit)))
                .orElseGet(() -> Estimate.mean(row.primary()));
    }

    /** NaN if the score is no time and no rate. */
    public double nanoseconds(Row row) {
        String unit = row.primary().unit();
        double score = score(row).value();
        return Units.isRate(unit)
                ? 1 / (score * Units.factor(unit, "ops/ns"))
                : score * Units.factor(unit, NANOSECONDS);
    }

    /** How many forks the time rests on. */
    public int forks(Row row) {
        return overhead(row).map(Overhead::forks).orElse(row.primary().forks().size());
    }

    /** The logarithm of the time, for a test against a row of other forks. The error includes that of C's own time. */
    public Optional<Welch.Side> logTime(Row row) {
        Optional<PairedTimes> times = overhead(row).flatMap(Overhead::times);
        int usable = forks(row) - times.map(PairedTimes::disturbedForks).orElse(0);
        double error = overhead(row).isEmpty()
                ? logError(row.primary(), usable)
                : Math.hypot(
                        times.map(PairedTimes::logError)
                                .filter(Double::isFinite)
                                .orElseGet(() -> logError(row, Metric.PAIRED_RATIO, forks(row))),
                        twinError(row, usable));
        double log = Math.log(nanoseconds(row));
        return usable < 2 || !Double.isFinite(log + error)
                ? Optional.empty()
                : Optional.of(new Welch.Side(log, error, usable - 1, forks(row)));
    }

    /** C has speeds of its own, and its median can land on either. So the gap to its lower quartile counts as error too. */
    private double twinError(Row row, int undisturbed) {
        double[] fastest = SharedForks.forks(row, Metric.PAIRED_C).stream()
                .mapToDouble(fork -> StatUtils.min(fork.iterations()))
                .toArray();
        double gap = Math.log(overhead(row).orElseThrow().cNsPerOp() / StatUtils.percentile(fastest, 25));
        return Math.hypot(logError(row, Metric.PAIRED_C, undisturbed), gap / 2);
    }

    private static double logError(Row row, String metric, int lowest) {
        return row.metric(metric).map(found -> logError(found, lowest)).orElse(Double.NaN);
    }

    /** The standard error over so many of the lowest forks. */
    private static double logError(Metric metric, int lowest) {
        double[] logs = Arrays.stream(Estimate.logs(metric.forkMeans()))
                .sorted()
                .limit(lowest)
                .toArray();
        return Math.sqrt(StatUtils.variance(logs) / logs.length);
    }
}
