package dev.verbsbench.results.internal.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.math3.stat.StatUtils;

/**
 * One quantity that a row measured.
 *
 * @param name {@link #PRIMARY}, or a secondary metric's name without the middle dot that older JMH put before it
 * @param score the score as JMH gave it, which for counters such as {@code gc.count} is a sum
 * @param forks empty if the input has no per-fork data
 * @param percentiles what sample mode printed, by percent, for inputs without histograms
 */
public record Metric(String name, String unit, double score, List<Fork> forks, Map<Double, Double> percentiles) {
    public static final String PRIMARY = "primary";
    public static final String PAIRED_PREFIX = "paired.";
    public static final String PAIRED_RATIO = "paired.ratio";
    public static final String PAIRED_OVERHEAD = "paired.overhead";
    public static final String PAIRED_BINDING = "paired.binding";
    public static final String PAIRED_C = "paired.c";
    public static final String PAIRED_ALLOC = "paired.alloc";
    public static final String PAIRED_METHOD = "paired.method";
    public static final String PAIRED_INSTRUCTIONS = "paired.instructions";
    public static final String PAIRED_C_INSTRUCTIONS = "paired.instructions.c";

    /** Followed by a binding's name: that binding's time in the forks of another binding's row. */
    public static final String PAIRED_WITH = "paired.with.";

    public static final String BANDWIDTH = "bandwidth";
    public static final String BANDWIDTH_MIB = "bandwidth.mib";
    public static final String BANDWIDTH_PEAK = "bandwidth.peak";
    public static final String RATE = "rate";
    public static final String CPU = "cpu";

    /** perftest's CPU_Util, which is of the whole machine where {@link #CPU} is of one core. */
    public static final String MACHINE_CPU = "cpu.machine";

    /** The percentiles that are metrics of their own in sample mode. */
    public static final List<Double> PERCENTS = List.of(50.0, 99.0, 99.9, 99.99);

    private static final List<String> PERCENTILE_NAMES = List.of("p50", "p99", "p999", "p9999");

    public Metric {
        forks = List.copyOf(forks);
        percentiles = Map.copyOf(percentiles);
    }

    public Metric(String name, String unit, double score, List<Fork> forks) {
        this(name, unit, score, forks, Map.of());
    }

    public boolean isPrimary() {
        return name.equals(PRIMARY);
    }

    /** The name for a table, which is empty for the primary score. */
    public static String label(String name) {
        return name.equals(PRIMARY) ? "" : name;
    }

    public boolean isPaired() {
        return name.startsWith(PAIRED_PREFIX);
    }

    /** Whether the metric is about the time between two completions. */
    public boolean isGap() {
        return name.startsWith("gap.");
    }

    public static boolean isInstructionCount(String name) {
        return name.equals(PAIRED_INSTRUCTIONS) || name.equals(PAIRED_C_INSTRUCTIONS);
    }

    /** Whether the metric is one of the times that a fork takes in the same rounds, which are matched by their position. */
    public static boolean isPairedTime(String name) {
        return name.equals(PAIRED_BINDING) || name.equals(PAIRED_C) || name.startsWith(PAIRED_WITH);
    }

    /** Whether {@link #PAIRED_C} is named after this binding, which is then the one that all are paired with. */
    public static boolean isTwin(String binding) {
        return PAIRED_C.equals(PAIRED_PREFIX + binding);
    }

    /** Whether it is the twin, or is named as a variant of it: with the twin's name and a hyphen first. */
    public static boolean isWrittenInC(String binding) {
        return isTwin(binding.replaceFirst("-.*", ""));
    }

    /** Takes one of {@link #PERCENTS}. */
    public static String percentileName(double percent) {
        return PERCENTILE_NAMES.get(PERCENTS.indexOf(percent));
    }

    /** The metric that a user means: tables write p99.9 where the CSV has p999. */
    public static String named(String typed) {
        return typed.equals("p99.9") || typed.equals("p99.99") ? typed.replace(".", "") : typed;
    }

    public boolean isPercentile() {
        return PERCENTILE_NAMES.contains(name);
    }

    /** Over the samples of all forks, or as printed. NaN if there are too few samples for it. */
    public double percentile(double percent) {
        Histogram samples = histogram();
        return Histogram.resolves(samples.count(), percent)
                ? samples.percentile(percent)
                : percentiles.getOrDefault(percent, Double.NaN);
    }

    public double[] forkMeans() {
        return forks.stream().mapToDouble(Fork::mean).toArray();
    }

    /** The mean of the fork means, or JMH's score where there are none. */
    public double mean() {
        return forks.isEmpty() ? score : StatUtils.mean(forkMeans());
    }

    /** The samples of all forks together; empty outside sample mode. */
    public Histogram histogram() {
        return Histogram.merge(forks.stream().map(Fork::histogram).toList());
    }

    /** The same metric in another unit, if the units convert. */
    public Optional<Metric> in(String otherUnit) {
        if (unit.equals(otherUnit)) {
            return Optional.of(this);
        }
        double factor = Units.factor(unit, otherUnit);
        if (Double.isNaN(factor)) {
            return Optional.empty();
        }
        Map<Double, Double> scaled = new HashMap<>(percentiles);
        scaled.replaceAll((percent, value) -> value * factor);
        return Optional.of(new Metric(
                name,
                otherUnit,
                score * factor,
                forks.stream().map(fork -> fork.scaled(factor)).toList(),
                scaled));
    }
}
