package dev.verbsbench.bench.fork;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.ScalarResult;

/** One iteration's secondary metrics, joined over the benchmark's threads. */
public final class Metrics {
    private static final double BYTES_PER_GIGABIT = 1e9 / Byte.SIZE;
    private static final double BYTES_PER_MEBIBYTE = 1 << 20;

    private record Name(String label, String unit, AggregationPolicy policy, boolean sparse) {}

    private final Map<Name, DoubleSummaryStatistics> values = new LinkedHashMap<>();

    private final List<Result<?>> samples = new ArrayList<>();
    private final OptionalDouble opsPerSecond;
    private final @Nullable TimeUnit sampleUnit;

    /** For metrics that owe nothing to JMH's own result. */
    Metrics() {
        opsPerSecond = OptionalDouble.empty();
        sampleUnit = null;
    }

    Metrics(IterationResult iteration) {
        BenchmarkParams row = iteration.getBenchmarkParams();
        double unitsPerSecond = 1e9 / row.getTimeUnit().toNanos(1);
        double scale = unitsPerSecond * iteration.getParams().getBatchSize();
        opsPerSecond = switch (row.getMode()) {
            case Throughput ->
                OptionalDouble.of(scale * iteration.getPrimaryResult().getScore());
            case AverageTime ->
                OptionalDouble.of(
                        scale * row.getThreads() / iteration.getPrimaryResult().getScore());
            default -> OptionalDouble.empty();
        };
        sampleUnit = row.getMode() == Mode.SampleTime ? row.getTimeUnit() : null;
    }

    /** JMH's score as a rate of all threads together, in the modes that give one. */
    public OptionalDouble opsPerSecond() {
        return opsPerSecond;
    }

    /** Adds that rate as messages and bytes a second, where an op is a message of {@code size} bytes. */
    public void bandwidth(long size) {
        opsPerSecond.ifPresent(rate -> {
            mean("rate", rate, "messages/s");
            mean("bandwidth", rate * size / BYTES_PER_GIGABIT, "Gbit/s");
            mean("bandwidth.mib", rate * size / BYTES_PER_MEBIBYTE, "MiB/s");
        });
    }

    /** In sample mode these become the row's result, and must not change any more. */
    public synchronized void everyOperation(Samples times) {
        if (sampleUnit != null) {
            samples.add(times.toResult(sampleUnit));
        }
    }

    public void add(String label, double value, String unit, AggregationPolicy policy) {
        add(new Name(label, unit, policy, false), value);
    }

    /** A mean that other forks of the row may lack. */
    void ofSomeForks(String label, double value, String unit) {
        add(new Name(label, unit, AggregationPolicy.AVG, true), value);
    }

    private synchronized void add(Name name, double value) {
        values.computeIfAbsent(name, _ -> new DoubleSummaryStatistics()).accept(value);
    }

    public void mean(String label, double value, String unit) {
        add(label, value, unit, AggregationPolicy.AVG);
    }

    synchronized List<Result<?>> results() {
        List<Result<?>> results = new ArrayList<>(samples);
        values.forEach((name, seen) -> {
            double value = switch (name.policy()) {
                case MIN -> seen.getMin();
                case MAX -> seen.getMax();
                case SUM -> seen.getSum();
                case AVG -> seen.getAverage();
            };
            results.add(
                    name.sparse()
                            ? new SparseResult(name.label(), name.unit(), value)
                            : new ScalarResult(name.label(), value, name.unit(), name.policy()));
        });
        return results;
    }
}
