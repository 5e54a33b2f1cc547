package dev.verbsbench.results.internal.model;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The times that sample mode recorded: distinct values in rising order, each with its count. */
public final class Histogram {
    public static final Histogram EMPTY = of(Map.of());

    private final double[] values;
    private final long[] cumulative;

    private Histogram(double[] values, long[] cumulative) {
        this.values = values;
        this.cumulative = cumulative;
    }

    /** Takes a positive count for each value. */
    public static Histogram of(Map<Double, Long> counts) {
        double[] values = counts.keySet().stream()
                .mapToDouble(Double::doubleValue)
                .sorted()
                .toArray();
        long[] cumulative = new long[values.length];
        long total = 0;
        for (int i = 0; i < values.length; i++) {
            total += counts.getOrDefault(values[i], 0L);
            cumulative[i] = total;
        }
        return new Histogram(values, cumulative);
    }

    public static Histogram merge(List<Histogram> parts) {
        Map<Double, Long> counts = new HashMap<>();
        for (Histogram part : parts) {
            for (int i = 0; i < part.values.length; i++) {
                counts.merge(part.values[i], part.countAt(i), Long::sum);
            }
        }
        return counts.isEmpty() ? EMPTY : of(counts);
    }

    /** The number of samples. */
    public long count() {
        return values.length == 0 ? 0 : cumulative[values.length - 1];
    }

    public double mean() {
        double sum = 0;
        for (int i = 0; i < values.length; i++) {
            sum += values[i] * (double) countAt(i);
        }
        return sum / (double) count();
    }

    /** The percentile, from 0 to 100, interpolated as JMH does. NaN if there are no samples. */
    public double percentile(double percent) {
        if (values.length == 0) {
            return Double.NaN;
        }
        double position = percent * (double) (count() + 1) / 100;
        long rank = (long) position;
        return valueAt(rank) + (valueAt(rank + 1) - valueAt(rank)) * (position - (double) rank);
    }

    /** Whether so many samples reach the percentile: p99.9 of fewer than 1,000 is just their maximum. */
    public static boolean resolves(long samples, double percent) {
        return (double) samples * (100 - percent) >= 100 - 1e-6;
    }

    Histogram scaled(double factor) {
        return values.length == 0
                ? this
                : new Histogram(
                        Arrays.stream(values).map(value -> value * factor).toArray(), cumulative);
    }

    private long countAt(int index) {
        return cumulative[index] - (index == 0 ? 0 : cumulative[index - 1]);
    }

    private double valueAt(long rank) {
        int found = Arrays.binarySearch(cumulative, rank);
        return values[Math.min(found >= 0 ? found : -found - 1, values.length - 1)];
    }
}
