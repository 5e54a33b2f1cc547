package dev.verbsbench.results.internal.figures;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class SimulationTest {
    @ParameterizedTest
    @EnumSource
    void atMostFivePercentOfUnchangedSuitesFail(Noise noise) {
        assertThat(Simulation.falseAlarms(noise, 5, 600)).isLessThanOrEqualTo(0.05);
    }

    @Test
    void fiveForksCatchALargeSlowdown() {
        assertThat(Simulation.power(Noise.LOG_NORMAL, 5, 1.5, 100)).isGreaterThanOrEqualTo(0.95);
    }

    @ParameterizedTest
    @EnumSource
    void historyRarelyInventsAStepAndSoonFindsARealOne(Noise noise) {
        assertThat(Simulation.falseSteps(noise, 50, 1000)).isLessThanOrEqualTo(0.004);
        assertThat(Simulation.delays(noise, 1.5, 9)[4]).isLessThanOrEqualTo(5);
    }

    @ParameterizedTest
    @EnumSource
    void historyRarelyInventsAJumpAndSeesALargeOneAtOnce(Noise noise) {
        assertThat(Simulation.jumps(noise, 30, 1, 1000)).isLessThanOrEqualTo(0.04);
        assertThat(Simulation.jumps(noise, 30, 10, 1000)).isGreaterThanOrEqualTo(0.99);
    }
}
