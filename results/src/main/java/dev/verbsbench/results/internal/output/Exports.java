package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.RoundTrip;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.model.Units;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.stats.RunEstimates;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A run as input for tools that track benchmarks. Their own JMH readers lose the direction or the parameters. */
public final class Exports {
    private static final String TIME = "ns/op";
    private static final double NANOSECONDS = 1e9;

    private interface Tracker {
        void accept(String name, Metric metric, Estimate value);
    }

    private Exports() {}

    /**
     * For github-action-benchmark's {@code customSmallerIsBetter}. One file has one direction there, so a throughput
     * becomes its time per operation.
     */
    public static String githubActionBenchmark(Run run) {
        List<Map<String, Object>> entries = new ArrayList<>();
        forEachTracked(run, (name, metric, mean) -> {
            Optional<String> inverse = inverseUnit(metric);
            boolean rate = inverse.isPresent();
            double value = rate ? NANOSECONDS / mean.value() : mean.value();
            if (Double.isFinite(value)) {
                Map<String, Object> entry = new LinkedHashMap<>();
                entry.put("name", metric.isPrimary() ? name : name + " " + metric.name());
                entry.put("unit", inverse.orElse(metric.unit()));
                entry.put("value", NumberText.exact(value));
                if (mean.hasInterval()) {
                    entry.put(
                            "range",
                            "+- " + NumberText.significant(mean.halfWidth() * (rate ? value / mean.value() : 1), 3));
                }
                entry.put(
                        "extra",
                        "smaller is better"
                                + (rate
                                        ? "; the inverse of " + NumberText.significant(mean.value(), 6) + " "
                                                + metric.unit()
                                        : ""));
                entries.add(entry);
            }
        });
        return Text.json(entries);
    }

    /** Bencher Metric Format, in the units of its measures: nanoseconds for latency, operations a second for throughput. */
    public static String bencher(Run run) {
        Map<String, Map<String, Object>> benchmarks = new LinkedHashMap<>();
        forEachTracked(run, (name, metric, mean) -> {
            Map<String, Object> values = new LinkedHashMap<>();
            values.put("value", NumberText.exact(mean.value()));
            if (mean.hasInterval()) {
                values.put("lower_value", NumberText.exact(mean.low()));
                values.put("upper_value", NumberText.exact(mean.high()));
            }
            String primaryMeasure = Units.isRate(metric.unit()) ? "throughput" : "latency";
            benchmarks
                    .computeIfAbsent(name, _ -> new LinkedHashMap<>())
                    .put(metric.isPrimary() ? primaryMeasure : metric.name().replace('.', '-'), values);
        });
        return Text.json(benchmarks);
    }

    /** A name that tells the row from every other of its run, and stays the same from run to run. */
    static String name(Row row, boolean withJdk) {
        RowKey key = row.key();
        return Text.join(
                " ",
                key.benchmark(),
                key.paramsText(),
                key.binding().isEmpty() ? "" : "binding=" + key.binding(),
                key.mode().label(),
                key.threads() > 1 ? "threads=" + key.threads() : "",
                withJdk ? "jdk=" + key.jdk() : "",
                row.device().isEmpty() ? "" : "device=" + row.device(),
                key.pair().isPresent() ? "pair=" + key.pair().ranks() : "");
    }

    /** For a tracked metric of which more is better, all of which are per second. */
    private static Optional<String> inverseUnit(Metric metric) {
        return switch (metric.name()) {
            case Metric.BANDWIDTH -> Optional.of("ns/Gbit");
            case Metric.RATE -> Optional.of("ns/message");
            default -> Optional.of(TIME).filter(_ -> Units.isRate(metric.unit()));
        };
    }

    /** Neither tool converts units, so a change of JMH's time unit must not reach them. */
    private static void forEachTracked(Run run, Tracker action) {
        boolean severalJdks = run.jdks().size() > 1;
        RunEstimates estimates = new RunEstimates(run);
        for (Row row : run.rows()) {
            for (Metric metric : row.metrics()) {
                boolean tracked = Set.of(Metric.PRIMARY, Metric.PAIRED_RATIO, Metric.PAIRED_INSTRUCTIONS, "p50", "p99")
                                .contains(metric.name())
                        || metric.unit().equals("B/op")
                        || (metric.isPercentile() && RoundTrip.of(row.key()).isPresent())
                        || (row.bandwidth().isPresent()
                                && Set.of(Metric.BANDWIDTH, Metric.RATE).contains(metric.name()));
                if (tracked && !Double.isNaN(metric.mean())) {
                    Metric converted =
                            metric.in(TIME).or(() -> metric.in("ops/s")).orElse(metric);
                    action.accept(name(row, severalJdks), converted, estimates.of(row, converted));
                }
            }
        }
    }
}
