package dev.verbsbench.bench.launcher.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.results.internal.model.MachineLoad;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NoiseMonitorTest {
    @ParameterizedTest
    @CsvSource({"0.2, 2, 1.09, performance", "6, 64, 1, none"})
    void aQuietMachineGetsNoWarning(double load, int cpus, double spread, String governor) {
        assertThat(NoiseMonitor.warnings(new MachineLoad(load, cpus), OptionalDouble.of(spread), governor))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "0.3, 2, 1, none, other work took 0.3 of 2 CPUs",
        "7, 64, 1, none, other work took 7.0 of 64 CPUs",
        "0, 2, 1.25, none, the clock speed changed by 25%",
        "0, 2, 1, powersave, the CPU governor is powersave"
    })
    void eachDisturbanceGetsItsOwn(double load, int cpus, double spread, String governor, String warning) {
        assertThat(NoiseMonitor.warnings(new MachineLoad(load, cpus), OptionalDouble.of(spread), governor))
                .singleElement()
                .asString()
                .contains(warning);
    }

    @Test
    void theClockSpreadIsTheSlowestProbeOverTheFastest() {
        NoiseMonitor noise = new NoiseMonitor(Optional.empty());
        assertThat(noise.clockSpread()).isEmpty();
        List.of(110L, 100L, 150L).forEach(noise::addClockProbe);
        assertThat(noise.clockSpread()).hasValue(1.5);
    }
}
