package dev.verbsbench.results.internal.stats;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PairedTimesTest {
    private static final int RUNS = 300;

    @Test
    void slowAndDisturbedForksAreCountedAndDoNotDragTheRatio() {
        double[] binding = {20, 20.1, 19.9, 20, 20.1, 19.9, 20, 20, 20, 26, 26, 29};
        double[] twin = {10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 18};
        PairedTimes times = PairedTimes.of(binding, twin);
        assertEquals(2, times.ratio().value(), 0.02);
        assertEquals(10, times.twinNs(), 0.01);
        assertEquals(12, times.forks());
        assertEquals(1, times.disturbedForks());
        assertEquals(2, times.slowForks());
        assertEquals(2.6, times.slowRatio(), 0.01);
    }

    @Test
    void twoForksGiveAnIntervalAndOneGivesNone() {
        assertTrue(PairedTimes.of(new double[] {15, 15.2}, new double[] {10, 10})
                .ratio()
                .hasInterval());
        Estimate ratio = PairedTimes.of(new double[] {15}, new double[] {10}).ratio();
        assertEquals(1.5, ratio.value(), 1e-9);
        assertFalse(ratio.hasInterval());
    }

    @Test
    void noiseAloneDoesNotMakeABindingLookFasterThanC() {
        Random random = new Random(1);
        double sum = 0;
        for (int run = 0; run < RUNS; run++) {
            sum += PairedTimes.of(forks(random, 10, 0.04, 0), forks(random, 10, 0.04, 0))
                    .ratio()
                    .value();
        }
        assertEquals(1, sum / RUNS, 0.004);
    }

    @Test
    void theIntervalCoversTheUsualModeBesideSlowOnes() {
        Random random = new Random(2);
        int covered = 0;
        for (int run = 0; run < RUNS; run++) {
            Estimate ratio = PairedTimes.of(forks(random, 15, 0.01, 0.3), forks(random, 10, 0.01, 0))
                    .ratio();
            covered += ratio.low() <= 1.5 && 1.5 <= ratio.high() ? 1 : 0;
        }
        assertTrue(covered >= 0.92 * RUNS, covered + " of " + RUNS);
    }

    @Test
    void anIterationOfRecompiledCodeIsNotItsForksResult() {
        double[][] binding = {{135, 27, 27}, {27, 27, 27}, {27, 70, 27}};
        double[][] twin = {{13.4, 13.5, 13.5}, {13.5, 13.5, 13.5}, {13.5, 13.5, 13.5}};
        assertEquals(2, PairedTimes.of(binding, twin).ratio().value(), 1e-9);
    }

    /** Ten forks of three iterations. */
    private static double[][] forks(Random random, double nanos, double noise, double slowShare) {
        return Stream.generate(() -> {
                    double mode = random.nextDouble() < slowShare ? random.nextDouble(1.1, 1.6) : 1;
                    return DoubleStream.generate(() -> nanos * mode * Math.exp(noise * random.nextGaussian()))
                            .limit(3)
                            .toArray();
                })
                .limit(10)
                .toArray(double[][]::new);
    }

    @Test
    void twoFastTwinsDoNotLeaveARowWithoutAnInterval() {
        double[] twin = {1.6, 1.7, 2.5, 2.5, 2.6, 2.5, 2.4, 2.5};
        assertTrue(PairedTimes.of(new double[] {5, 5, 6, 6, 6, 6, 6, 6}, twin)
                .ratio()
                .hasInterval());
    }
}
