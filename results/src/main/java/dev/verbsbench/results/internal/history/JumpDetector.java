package dev.verbsbench.results.internal.history;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/**
 * Finds large changes that the {@link StepDetector} cannot confirm. A permutation test goes by the number of runs on
 * each side, so no size of change lets it see one that only a few runs have shown.
 */
public final class JumpDetector {
    /** With fewer points the scatter of a series is not known well enough. */
    private static final int MIN_FOR_SCATTER = 8;

    private static final double DEVIATIONS = 6;

    /** The median distance between two normal draws, in standard deviations. */
    private static final double MEDIAN_DISTANCE = 0.954;

    private final double threshold;
    private final double floor;
    private final DoubleUnaryOperator scale;
    private final double far;

    private JumpDetector(double[] values, double threshold, double floor) {
        this.threshold = threshold;
        this.floor = floor;
        boolean logs = floor == 0 && StatUtils.min(values) > 0;
        scale = logs ? Math::log : value -> value;
        // Distances between neighbours are hardly moved by the changes themselves.
        double[] distances = IntStream.range(1, values.length)
                .mapToDouble(i -> distance(values[i - 1], values[i]))
                .toArray();
        double scattered = values.length < MIN_FOR_SCATTER
                ? Double.POSITIVE_INFINITY
                : DEVIATIONS * new Median().evaluate(distances) / MEDIAN_DISTANCE;
        far = logs ? Math.min(scattered, Math.log(2)) : scattered;
    }

    /**
     * The points at which the series leaves its level, other than for one run in its middle. Their p is NaN.
     *
     * @param steps the indexes at which a new level is known to start
     */
    public static List<StepDetector.LevelChange> find(
            double[] values, Set<Integer> steps, double threshold, double floor) {
        JumpDetector detector = new JumpDetector(values, threshold, floor);
        List<Integer> starts = new ArrayList<>();
        List<List<Double>> levels = new ArrayList<>();
        for (int i = 0; i < values.length; i++) {
            if (i > 0 && !steps.contains(i)) {
                double level = median(levels.getLast());
                double side = detector.side(level, values[i]);
                if (side == 0) {
                    levels.getLast().add(values[i]);
                    continue;
                }
                if (i + 1 < values.length && detector.side(level, values[i + 1]) != side) {
                    continue;
                }
            }
            starts.add(i);
            levels.add(new ArrayList<>(List.of(values[i])));
        }
        return IntStream.range(1, starts.size())
                .filter(i -> !steps.contains(starts.get(i)))
                .mapToObj(i -> new StepDetector.LevelChange(
                        starts.get(i), median(levels.get(i - 1)), median(levels.get(i)), Double.NaN))
                .toList();
    }

    /** 1 for a value far above the level, -1 for one far below, and otherwise 0. */
    private double side(double level, double value) {
        double change = Math.abs(value - level);
        boolean matters = change > Math.max(threshold * Math.abs(level), floor);
        boolean standsOut = Double.isInfinite(far)
                ? change >= Math.min(Math.abs(level), Math.abs(value))
                : distance(level, value) >= far * (1 - 1e-9);
        return matters && standsOut ? Math.signum(value - level) : 0;
    }

    private double distance(double from, double to) {
        return Math.abs(scale.applyAsDouble(to) - scale.applyAsDouble(from));
    }

    private static double median(List<Double> values) {
        return new Median()
                .evaluate(values.stream().mapToDouble(Double::doubleValue).toArray());
    }
}
