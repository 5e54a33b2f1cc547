package dev.verbsbench.bench.tools.pingpong;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LongSummaryStatistics;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class FiguresTest {
    private final Histogram roundTrips = new Histogram(3);

    @Test
    void everyLineHasItsDefinition() {
        roundTrips.recordValueWithCount(100, 9_000);
        roundTrips.recordValueWithCount(200, 985);
        roundTrips.recordValueWithCount(300, 10);
        roundTrips.recordValueWithCount(400, 4);
        roundTrips.recordValue(2_000);
        TickGaps ticks = new TickGaps(0xff);
        ticks.add(240);
        ticks.restart();
        ticks.add(250);
        ticks.add(9);
        assertThat(Figures.lines(1 << 30, 10_000, new PingpongLoop.Timing(2_500_000_000L, roundTrips, ticks.summary())))
                .containsExactly(
                        "21474836480000 bytes in 2.50 seconds = 68719476.74 Mbit/sec",
                        "10000 iters in 2.50 seconds = 250.00 usec/iter",
                        "Max receive completion clock cycles = 15",
                        "Min receive completion clock cycles = 10",
                        "Average receive completion clock cycles = 12.500000",
                        "10000 whole round trips, usec: min 0.100, p50 0.100, p90 0.100, p99 0.200, p99.9 0.300, p99.99 0.400, max 2.000");
    }

    @Test
    void whatWasNotMeasuredIsLeftOut() {
        assertThat(Figures.lines(1, 1, new PingpongLoop.Timing(4_000, roundTrips, new LongSummaryStatistics())))
                .containsExactly("2 bytes in 0.00 seconds = 4.00 Mbit/sec", "1 iters in 0.00 seconds = 4.00 usec/iter");
    }
}
