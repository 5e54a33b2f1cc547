package dev.verbsbench.results.internal.stats;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import java.util.List;
import java.util.Set;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/**
 * One metric of one row, reduced. The median, the deviation and the extremes are those of the fork means; the
 * percentiles are those of single operations, which only sample mode measures.
 */
public record Summary(
        Row row,
        Metric metric,
        Estimate mean,
        double median,
        double stddev,
        double min,
        double max,
        double p50,
        double p99,
        double p999,
        double p9999,
        Set<Flag> flags) {

    /** Leaves room for the rounding of a console log. */
    private static final double SAME_SCORE = 0.02;

    /** Every metric of every row, in the order of the input. */
    public static List<Summary> of(Run run) {
        RunEstimates estimates = new RunEstimates(run);
        return run.rows().stream()
                .flatMap(row -> row.metrics().stream().map(metric -> of(row, metric, estimates.of(row, metric))))
                .toList();
    }

    /** Takes a metric that is not paired. */
    public static Summary of(Row row, Metric metric) {
        return of(row, metric, Estimate.mean(metric));
    }

    private static Summary of(Row row, Metric metric, Estimate mean) {
        double[] means = metric.forkMeans();
        return new Summary(
                row,
                metric,
                mean,
                new Median().evaluate(means),
                means.length < 2 ? Double.NaN : Math.sqrt(StatUtils.variance(means)),
                StatUtils.min(means),
                StatUtils.max(means),
                metric.percentile(50),
                metric.percentile(99),
                metric.percentile(99.9),
                metric.percentile(99.99),
                Flag.of(row, metric));
    }

    public RowKey key() {
        return row.key();
    }

    /** 0 if the input has no per-fork data. */
    public int forks() {
        return metric.forks().size();
    }

    /** Whether JMH reduced this secondary metric in another way, as it sums counters and takes the largest of maxima. */
    public boolean scoreIsNoMean() {
        return !metric.isPrimary() && Math.abs(metric.score() / mean.value() - 1) > SAME_SCORE;
    }
}
