package dev.verbsbench.results.internal.figures;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.results.Outcome;
import dev.verbsbench.results.internal.figures.PairedSimulation.Fault;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class PairedSimulationTest {
    @Test
    void noUnchangedRunFailsAndNineInTenQuietOnesPass() {
        List<Outcome> quiet = PairedSimulation.outcomes(Fault.NONE, false, 40);
        assertThat(quiet).doesNotContain(Outcome.REGRESSED);
        assertThat(Collections.frequency(quiet, Outcome.PASSED)).isGreaterThanOrEqualTo(36);
        assertThat(PairedSimulation.outcomes(Fault.NONE, true, 40)).doesNotContain(Outcome.REGRESSED);
    }

    @ParameterizedTest
    @CsvSource({"INSTRUCTIONS, false", "INSTRUCTIONS, true", "FENCE, false", "FENCE, true", "ALL_SLOWER, true"})
    void aSmallSlowdownFailsNineTimesInTen(Fault fault, boolean busy) {
        assertThat(Collections.frequency(PairedSimulation.outcomes(fault, busy, 20), Outcome.REGRESSED))
                .isGreaterThanOrEqualTo(18);
    }

    @ParameterizedTest
    @CsvSource({
        "DRIVER, false, UNDECIDED",
        "DRIVER, true, UNDECIDED",
        "SCORES, false, UNDECIDED",
        "SCORES, true, UNDECIDED"
    })
    void whatTheRatioHidesNeverPasses(Fault fault, boolean busy, Outcome outcome) {
        assertThat(PairedSimulation.outcomes(fault, busy, 5)).containsOnly(outcome);
    }
}
