package dev.verbsbench.bench.peer.mirror;

import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.FixtureException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** The syncs of one stretch of time. Each interval starts from nothing, so its figures owe nothing to earlier ones. */
public final class Interval {
    /** Between slices, and off the clock, the copy is checked and a reallocation followed. */
    private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final Histogram times = new Histogram(3);
    private long nanos;
    private long longest;
    private long bytes;
    private long checked;
    private long torn;
    private long reallocations;

    private Interval() {}

    /** Syncs back to back for that long, and at least once. */
    public static Interval of(Mirror mirror, Duration length) {
        Interval interval = new Interval();
        long[] stamps = new long[1 << 14];
        long end = System.nanoTime() + length.toNanos();
        try {
            do {
                interval.slice(mirror, stamps, end);
            } while (System.nanoTime() - end < 0);
        } catch (FixtureException | VerbsException e) {
            throw mirror.explain(e);
        }
        return interval;
    }

    private void slice(Mirror mirror, long[] stamps, long end) {
        reallocations += mirror.follow() ? 1 : 0;
        mirror.clear();
        int syncs = 0;
        stamps[0] = System.nanoTime();
        long allowed = Math.min(SLICE_NANOS, end - stamps[0]);
        do {
            bytes += mirror.sync();
            stamps[++syncs] = System.nanoTime();
        } while (syncs < stamps.length - 1 && stamps[syncs] - stamps[0] < allowed);
        Mirror.Integrity verdict = mirror.check();
        checked += verdict == Mirror.Integrity.UNKNOWN ? 0 : 1;
        torn += verdict == Mirror.Integrity.TORN ? 1 : 0;
        nanos += stamps[syncs] - stamps[0];
        for (int i = 0; i < syncs; i++) {
            times.recordValue(stamps[i + 1] - stamps[i]);
            longest = Math.max(longest, stamps[i + 1] - stamps[i]);
        }
    }

    public long syncs() {
        return times.getTotalCount();
    }

    /** The time on the clock. */
    public double seconds() {
        return nanos / 1e9;
    }

    public double bytesPerSync() {
        return (double) bytes / syncs();
    }

    public double bytesPerSecond() {
        return bytes / seconds();
    }

    public double meanMicros() {
        return nanos / 1e3 / syncs();
    }

    /** NaN with too few syncs for it. */
    public double micros(int percentile) {
        return syncs() * (100 - percentile) < 100
                ? Double.NaN
                : Math.min(times.getValueAtPercentile(percentile), longest) / 1e3;
    }

    public double maxMicros() {
        return longest / 1e3;
    }

    public long checked() {
        return checked;
    }

    /** NaN if nothing could be checked. */
    public double torn() {
        return checked == 0 ? Double.NaN : torn;
    }

    public long reallocations() {
        return reallocations;
    }
}
