package dev.verbsbench.bench.fork;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.concurrent.TimeUnit;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.openjdk.jmh.results.Result;

class SamplesTest {
    @Property(seed = "5", tries = 500)
    void roundingMovesATimeByAtMostFourThousandths(@ForAll @LongRange(min = 0, max = 1L << 40) long nanos) {
        assertThat((double) Math.abs(Samples.rounded(nanos) - nanos)).isLessThanOrEqualTo(0.004 * nanos);
    }

    @Test
    void halvesKeepTheMeanAndTheRarestSampleKeepsItsWeight() {
        Samples samples = new Samples();
        for (int i = 0; i < 100_000; i++) {
            samples.add(1000 + i % 1000, 2);
        }
        assertThat(samples.toResult(TimeUnit.NANOSECONDS).getScore()).isCloseTo(1499.5 / 2, within(0.1));

        samples.add(2_000_000, 2);
        Result<?> result = samples.toResult(TimeUnit.MICROSECONDS);
        assertThat(result.getSampleCount()).isEqualTo(100_001);
        assertThat(result.getStatistics().getPercentile(99.99)).isCloseTo(1, within(0.005));
        assertThat(result.getStatistics().getMax()).isCloseTo(1000, within(4.0));
    }
}
