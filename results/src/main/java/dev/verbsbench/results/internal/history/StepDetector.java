package dev.verbsbench.results.internal.history;

import dev.verbsbench.results.internal.stats.Estimate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/**
 * Finds steps by binary segmentation with a seeded permutation test. The test looks at windows as well as at single
 * splits, because a regression that was later reverted leaves the two halves of every split much alike.
 */
public final class StepDetector {
    private static final double ALPHA = 0.001;
    private static final int PERMUTATIONS = 9999;

    /** If so many shuffles all fall short, the rest would almost never change the answer. */
    private static final int CLEAR_AFTER = 2999;

    private static final long SEED = 1;
    private static final int MIN_LEVEL = 2;
    private static final int MIN_WINDOW = 5;

    /** A step before the point at an index, between two medians. */
    public record LevelChange(int index, double before, double after, double p) {}

    private StepDetector() {}

    /** The steps that exceed both the relative threshold and the absolute floor. */
    public static List<LevelChange> find(double[] values, double threshold, double floor) {
        double lowest = StatUtils.min(values);
        boolean tooFlat = lowest > 0 && StatUtils.max(values) - lowest <= Math.max(threshold * lowest, floor);
        if (values.length < Series.MIN_POINTS || tooFlat) {
            return List.of();
        }
        NavigableMap<Integer, Double> cuts = new TreeMap<>();
        split(floor == 0 && lowest > 0 ? Estimate.logs(values) : values, 0, values.length, cuts);
        ToDoubleFunction<LevelChange> excess = shift ->
                Math.abs(shift.after() - shift.before()) - Math.max(threshold * Math.abs(shift.before()), floor);
        while (true) {
            // Dropping a small step changes its neighbours' levels, so they go one at a time.
            List<LevelChange> shifts = shifts(values, cuts);
            Optional<LevelChange> smallest = shifts.stream()
                    .min(Comparator.comparingDouble(excess))
                    .filter(shift -> excess.applyAsDouble(shift) <= 0);
            if (smallest.isEmpty()) {
                return shifts;
            }
            cuts.remove(smallest.get().index());
        }
    }

    private static List<LevelChange> shifts(double[] values, NavigableMap<Integer, Double> cuts) {
        List<LevelChange> shifts = new ArrayList<>();
        cuts.forEach((index, p) -> {
            int from = Objects.requireNonNullElse(cuts.lowerKey(index), 0);
            int to = Objects.requireNonNullElse(cuts.higherKey(index), values.length);
            shifts.add(new LevelChange(
                    index,
                    new Median().evaluate(values, from, index - from),
                    new Median().evaluate(values, index, to - index),
                    p));
        });
        return shifts;
    }

    private static void split(double[] values, int from, int to, Map<Integer, Double> cuts) {
        if (to - from < 2 * MIN_LEVEL) {
            return;
        }
        double mean = StatUtils.mean(values, from, to - from);
        double[] centred =
                Arrays.stream(values, from, to).map(value -> value - mean).toArray();
        double p = permutationP(centred.clone());
        if (p <= ALPHA) {
            double[] sums = sums(centred, new double[centred.length + 1]);
            int cut = from
                    + IntStream.rangeClosed(MIN_LEVEL, centred.length - MIN_LEVEL)
                            .boxed()
                            .max(Comparator.comparingDouble(length -> contrast(sums, 0, length)))
                            .orElseThrow();
            cuts.put(cut, p);
            split(values, from, cut, cuts);
            split(values, cut, to, cuts);
        }
    }

    /** Gives up, with 1, as soon as the level is out of reach: for most series after a few dozen shuffles. */
    private static double permutationP(double[] values) {
        double[] sums = new double[values.length + 1];
        // The margin keeps rounding from breaking the tie with a shuffle that only reorders the points of a level.
        double observed = largestContrast(sums(values, sums)) * (1 - 1e-9);
        SplittableRandom random = new SplittableRandom(SEED);
        int asLarge = 1;
        for (int round = 0; round < PERMUTATIONS; round++) {
            if (round == CLEAR_AFTER && asLarge == 1) {
                return 1 / (round + 1.0);
            }
            for (int i = values.length - 1; i > 0; i--) {
                int other = random.nextInt(i + 1);
                double kept = values[i];
                values[i] = values[other];
                values[other] = kept;
            }
            if (largestContrast(sums(values, sums)) >= observed && ++asLarge > ALPHA * (PERMUTATIONS + 1)) {
                return 1;
            }
        }
        return asLarge / (PERMUTATIONS + 1.0);
    }

    private static double largestContrast(double[] sums) {
        int points = sums.length - 1;
        double largest = 0;
        for (int length = MIN_LEVEL; length <= points - MIN_LEVEL; length++) {
            largest = Math.max(largest, contrast(sums, 0, length));
        }
        // Window lengths grow by half each time, which keeps a shuffle at n log n.
        for (int length = MIN_WINDOW; length <= points - MIN_WINDOW; length += length / 2) {
            for (int start = 1; start + length < points; start++) {
                largest = Math.max(largest, contrast(sums, start, length));
            }
        }
        return largest;
    }

    /** In proportion to the variance explained by giving a window of centred values a level of its own. */
    private static double contrast(double[] sums, int start, int length) {
        double sum = sums[start + length] - sums[start];
        return sum * sum / ((double) length * (sums.length - 1 - length));
    }

    private static double[] sums(double[] values, double[] into) {
        for (int i = 0; i < values.length; i++) {
            into[i + 1] = into[i] + values[i];
        }
        return into;
    }
}
