package dev.verbsbench.bench.tools.pingpong;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import org.HdrHistogram.Histogram;

/** The lines of a result: those of ibv_rc_pingpong to the letter, and then the percentiles. */
final class Figures {
    private static final List<String> PERCENTILES = List.of("50", "90", "99", "99.9", "99.99");

    private Figures() {}

    static List<String> lines(int size, int iterations, PingpongLoop.Timing timing) {
        double micros = timing.nanos() / 1e3;
        long bytes = 2L * size * iterations;
        List<String> lines = new ArrayList<>();
        lines.add(String.format(
                Locale.ROOT, "%d bytes in %.2f seconds = %.2f Mbit/sec", bytes, micros / 1e6, bytes * 8.0 / micros));
        lines.add(String.format(
                Locale.ROOT,
                "%d iters in %.2f seconds = %.2f usec/iter",
                iterations,
                micros / 1e6,
                micros / iterations));
        LongSummaryStatistics ticks = timing.ticks();
        if (ticks.getCount() > 0) {
            lines.add("Max receive completion clock cycles = " + ticks.getMax());
            lines.add("Min receive completion clock cycles = " + ticks.getMin());
            lines.add(String.format(Locale.ROOT, "Average receive completion clock cycles = %f", ticks.getAverage()));
        }
        if (timing.roundTrips().getTotalCount() > 0) {
            lines.add(percentiles(timing.roundTrips()));
        }
        return lines;
    }

    private static String percentiles(Histogram nanos) {
        StringBuilder line = new StringBuilder(
                nanos.getTotalCount() + " whole round trips, usec: min " + micros(nanos.getMinValue()));
        for (String percentile : PERCENTILES) {
            line.append(", p" + percentile + " " + micros(nanos.getValueAtPercentile(Double.parseDouble(percentile))));
        }
        return line + ", max " + micros(nanos.getMaxValue());
    }

    private static String micros(long nanos) {
        return String.format(Locale.ROOT, "%.3f", nanos / 1e3);
    }
}
