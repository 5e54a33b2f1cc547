package dev.verbsbench.bench.fork;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class PairingTest {
    @Test
    void anInterruptOnEitherSideIsDropped() {
        long[] binding = {150, 9000, 150, 150, 150, 150, 150, 150};
        long[] twin = {100, 100, 100, 100, 100, 7000, 100, 100};
        assertThat(Pairing.middleHalf(binding, twin, 8)).isEqualTo(new Pairing.Means(150, 100));
    }

    @Test
    void aChangeOfSpeedThatBothSidesMeetIsKept() {
        long[] binding = {150, 300, 150, 300};
        long[] twin = {100, 200, 100, 200};
        assertThat(Pairing.middleHalf(binding, twin, 4)).isEqualTo(new Pairing.Means(225, 150));
    }

    @Test
    void roundsOfAnEarlierPhaseAreIgnored() {
        assertThat(Pairing.middleHalf(new long[] {30, 999, 999}, new long[] {20, 1, 1}, 1))
                .isEqualTo(new Pairing.Means(30, 20));
    }

    @Test
    void theClockAndTheTwinsEntryAreNoPartOfTheRatio() {
        assertThat(Pairing.withoutFixedCost(new Pairing.Means(1525, 1035), new Pairing.Means(25, 35)))
                .isEqualTo(new Pairing.Means(1500, 1000));
    }

    @Test
    void anInvocationThatIsMostlyFixedCostHasNoTimes() {
        assertThat(Pairing.withoutFixedCost(new Pairing.Means(50, 52), new Pairing.Means(25, 35)))
                .isEqualTo(new Pairing.Means(Double.NaN, Double.NaN));
    }

    @Property(seed = "1", tries = 200)
    void theTrimmingFavoursNeitherSide(
            @ForAll @Size(min = 2, max = 80) List<@IntRange(min = 1, max = 100_000) Integer> nanos) {
        int rounds = nanos.size() / 2;
        long[] one = nanos.stream().limit(rounds).mapToLong(Integer::longValue).toArray();
        long[] other = nanos.stream().skip(rounds).mapToLong(Integer::longValue).toArray();
        Pairing.Means swapped = Pairing.middleHalf(other, one, rounds);
        assertThat(Pairing.middleHalf(one, other, rounds))
                .isEqualTo(new Pairing.Means(swapped.twin(), swapped.binding()));
    }
}
