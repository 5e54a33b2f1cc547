package dev.verbsbench.results.internal.stats;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import org.junit.jupiter.api.Test;

class PairedTimesTest {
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
    void oneForkGivesNoInterval() {
        Estimate ratio = PairedTimes.of(new double[] {15}, new double[] {10}).ratio();
        assertEquals(1.5, ratio.value(), 1e-9);
        assertFalse(ratio.hasInterval());
    }
}
