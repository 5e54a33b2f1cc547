package dev.verbsbench.bench.fork;

import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.Aggregator;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.ResultRole;
import org.openjdk.jmh.util.ListStatistics;

/** A secondary metric that only some forks have. JMH would average a plain one with zeros for the other forks. */
final class SparseResult extends Result<SparseResult> {
    private static final long serialVersionUID = 1L;

    SparseResult(String label, String unit, double... values) {
        super(ResultRole.SECONDARY, label, new ListStatistics(values), unit, AggregationPolicy.AVG);
    }

    @Override
    protected Aggregator<SparseResult> getThreadAggregator() {
        return this::mean;
    }

    @Override
    protected Aggregator<SparseResult> getIterationAggregator() {
        return this::mean;
    }

    @Override
    protected @Nullable SparseResult getZeroResult() {
        return null;
    }

    private SparseResult mean(Collection<SparseResult> results) {
        return new SparseResult(
                label, unit, results.stream().mapToDouble(Result::getScore).toArray());
    }
}
