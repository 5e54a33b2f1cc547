package dev.verbsbench.bench.fork;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Reduces the rounds of a paired phase to one time for each side.
 *
 * <p>The twin shows which rounds met a slower machine, in which ratios differ too. Of the others, each side drops its
 * fastest and slowest quarter, since an interrupt lands on one side only.
 */
final class PairedRounds {
    /** A round is disturbed if the twin took this much longer than in its fastest rounds. */
    private static final double DISTURBED = 1.10;

    /** So few are left out of those, since a quiet spell may be a small part of a phase. */
    private static final int FASTEST = 8;

    private final int[] calm;

    PairedRounds(long[] twin, int rounds) {
        long usual = Arrays.stream(twin, 0, rounds)
                .sorted()
                .skip(Math.min(rounds / 4, FASTEST))
                .findFirst()
                .orElseThrow();
        calm = IntStream.range(0, rounds)
                .filter(i -> twin[i] <= DISTURBED * usual)
                .toArray();
    }

    /** The mean of the middle half, which unlike the median is finer than the clock's step. */
    double typical(long[] nanos) {
        return Arrays.stream(calm)
                .mapToLong(i -> nanos[i])
                .sorted()
                .skip(calm.length / 4)
                .limit(calm.length - 2L * (calm.length / 4))
                .average()
                .orElseThrow();
    }
}
