package dev.verbsbench.results.internal.stats;

import java.util.Comparator;
import java.util.stream.IntStream;

/** Holm's step-down correction, which bounds the chance of any false alarm in a family of tests. */
public final class Holm {
    private Holm() {}

    /** The adjusted p-values, in the order given. */
    public static double[] adjust(double[] p) {
        int[] rising = IntStream.range(0, p.length)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> p[i]))
                .mapToInt(Integer::intValue)
                .toArray();
        double[] adjusted = new double[p.length];
        double floor = 0;
        for (int rank = 0; rank < p.length; rank++) {
            floor = Math.max(floor, Math.min(1, (p.length - rank) * p[rising[rank]]));
            adjusted[rising[rank]] = floor;
        }
        return adjusted;
    }
}
