package dev.verbsbench.bench.fork;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PairingTest {
    private static final long PLANNED = 40_000_000;

    @Test
    void anInterruptOnEitherSideIsDropped() {
        long[] binding = {150, 9000, 150, 150, 150, 150, 150, 150};
        long[] twin = {100, 100, 100, 100, 100, 7000, 100, 100};
        PairedRounds rounds = new PairedRounds(twin, 8);
        assertThat(rounds.typical(binding)).isEqualTo(150);
        assertThat(rounds.typical(twin)).isEqualTo(100);
    }

    @Test
    void aShortQuietSpellCountsAndTheSlowStateAroundItDoesNot() {
        long[] twin = LongStream.range(0, 300).map(i -> i < 280 ? 230 : 125).toArray();
        long[] binding = LongStream.range(0, 300).map(i -> i < 280 ? 373 : 277).toArray();
        PairedRounds rounds = new PairedRounds(twin, 300);
        assertThat(rounds.typical(binding)).isEqualTo(277);
        assertThat(rounds.typical(twin)).isEqualTo(125);
    }

    @Test
    void roundsOfAnEarlierPhaseAreIgnored() {
        assertThat(new PairedRounds(new long[] {20, 1, 1}, 1).typical(new long[] {30, 999, 999}))
                .isEqualTo(30);
    }

    @Test
    void anInvocationThatIsMostlyFixedCostHasNoTimes() {
        assertThat(Pairing.isLongEnough(1000, 35)).isTrue();
        assertThat(Pairing.isLongEnough(17, 35)).isFalse();
    }

    @Test
    void disturbedRoundsAreMeasuredAgainUntilADeadline() {
        assertThat(Pairing.wantsMore(50, 50, PLANNED, PLANNED)).isFalse();
        assertThat(Pairing.wantsMore(50, 3, PLANNED, PLANNED)).isTrue();
        assertThat(Pairing.wantsMore(50, 3, PLANNED + ForkProfiler.MAX_OVERTIME.toNanos(), PLANNED))
                .isFalse();
    }
}
