package dev.verbsbench.bench.internal.fork;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.ScalarResult;

/** One iteration's secondary metrics, joined over the benchmark's threads. */
public final class Metrics {
    private record Name(String label, String unit, AggregationPolicy policy) {}

    private final Map<Name, DoubleSummaryStatistics> values = new LinkedHashMap<>();

    public synchronized void add(String label, double value, String unit, AggregationPolicy policy) {
        values.computeIfAbsent(new Name(label, unit, policy), _ -> new DoubleSummaryStatistics())
                .accept(value);
    }

    public void mean(String label, double value, String unit) {
        add(label, value, unit, AggregationPolicy.AVG);
    }

    synchronized List<ScalarResult> results() {
        List<ScalarResult> results = new ArrayList<>();
        values.forEach((name, seen) -> {
            double value = switch (name.policy()) {
                case MIN -> seen.getMin();
                case MAX -> seen.getMax();
                case SUM -> seen.getSum();
                case AVG -> seen.getAverage();
            };
            results.add(new ScalarResult(name.label(), value, name.unit(), name.policy()));
        });
        return results;
    }
}
