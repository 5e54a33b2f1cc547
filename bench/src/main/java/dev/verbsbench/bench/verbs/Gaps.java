package dev.verbsbench.bench.verbs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bench.fork.Metrics;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.openjdk.jmh.results.AggregationPolicy;

/** The smallest, mean and largest gap between successive completions of a burst. */
final class Gaps {
    private final long mask;
    private final long clockKhz;
    private final Consumer<String> warn;
    private boolean wentBackwards;
    private long min = Long.MAX_VALUE;
    private long max;
    private double sum;
    private long count;

    /** A clock of 0 kHz is unknown, and the gaps are then in ticks alone. */
    Gaps(long mask, long clockKhz, Consumer<String> warn) {
        this.warn = warn;
        this.mask = mask;
        this.clockKhz = clockKhz;
    }

    /** The ticks from one stamp to the next, across a wrap of the device's counter. */
    static long between(long earlier, long later, long mask) {
        return (later - earlier) & mask;
    }

    void addBurst(MemorySegment stamps) {
        for (long at = Long.BYTES; at < stamps.byteSize() && !wentBackwards; at += Long.BYTES) {
            long gap = between(stamps.get(JAVA_LONG, at - Long.BYTES), stamps.get(JAVA_LONG, at), mask);
            // A step back cannot be told from a gap of nearly a whole wrap. The time of the read holds all the same.
            if (Long.compareUnsigned(gap, mask >>> 1) > 0) {
                wentBackwards = true;
                warn.accept(
                        "the device's completion timestamps went backwards or wrap too soon, so their gaps are left out");
            }
            min = Math.min(min, gap);
            max = Math.max(max, gap);
            sum += gap;
            count++;
        }
    }

    void reset() {
        min = Long.MAX_VALUE;
        max = 0;
        sum = 0;
        count = 0;
    }

    void report(Metrics metrics) {
        if (count > 0 && !wentBackwards) {
            report(metrics, "gap.min", (double) min, AggregationPolicy.MIN);
            report(metrics, "gap.mean", sum / count, AggregationPolicy.AVG);
            report(metrics, "gap.max", (double) max, AggregationPolicy.MAX);
        }
    }

    private void report(Metrics metrics, String label, double ticks, AggregationPolicy policy) {
        metrics.add(label + ".ticks", ticks, "ticks", policy);
        if (clockKhz != 0) {
            metrics.add(label, ticks * 1e6 / clockKhz, "ns", policy);
        }
    }
}
