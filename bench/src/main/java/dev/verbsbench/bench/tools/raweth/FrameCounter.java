package dev.verbsbench.bench.tools.raweth;

import java.util.Locale;
import java.util.Optional;

/**
 * The frames of one direction. The clock runs from the first to the last, so the frames that start it count in the totals
 * and not in the rate.
 */
final class FrameCounter {
    private static final long LONG_SILENCE_NANOS = 1_000_000_000;

    private final String direction;
    private long frames;
    private long bytes;
    private long untimedFrames;
    private long untimedBytes;
    private long first;
    private long last;
    private long reportedFrames;
    private long reportedBytes;

    /**
     * A second's worth.
     *
     * @param frames frames
     * @param bits their bits, with the CRCs
     */
    record Rate(double frames, double bits) {
        static Rate of(long frames, long bytes, long nanos) {
            return new Rate(1e9 * frames / nanos, 1e9 * bytes * Byte.SIZE / nanos);
        }

        @Override
        public String toString() {
            return String.format(
                    Locale.ROOT, "%.4g Gbit/s, %.2f MiB/s, %.0f frames/s", bits / 1e9, bits / (8 << 20), frames);
        }
    }

    FrameCounter(String direction) {
        this.direction = direction;
    }

    /** Starts the clock at a post, whose frame is added only when it completes. */
    void start(long now, long size) {
        first = now;
        last = now;
        untimedFrames = 1;
        untimedBytes = size;
    }

    /** Adds the frames that one poll found. The first to be added start the clock, unless a post has. */
    void add(long now, long moreFrames, long moreBytes) {
        if (untimedFrames == 0) {
            first = now;
            untimedFrames = moreFrames;
            untimedBytes = moreBytes;
        }
        last = now;
        frames += moreFrames;
        bytes += moreBytes;
    }

    String direction() {
        return direction;
    }

    long frames() {
        return frames;
    }

    long nanos() {
        return last - first;
    }

    /** Whether this long a silence after the last frame is more than two ends' clocks, or a slow pace, explain. */
    boolean hasStopped(long silence) {
        long usualGap = nanos() / Math.max(frames - untimedFrames, 1);
        return frames > 0 && silence > Math.max(Math.min(nanos() / 10, LONG_SILENCE_NANOS), 2 * usualGap);
    }

    Optional<Rate> rate() {
        return frames > untimedFrames && last > first
                ? Optional.of(Rate.of(frames - untimedFrames, bytes - untimedBytes, nanos()))
                : Optional.empty();
    }

    String totals(String where) {
        String timed = rate().map(rate -> String.format(Locale.ROOT, " in %.6f s: %s", nanos() / 1e9, rate))
                .orElse(": too few for a rate");
        return direction + " " + frames + " frames, " + bytes + " bytes on " + where + timed;
    }

    /** What was added since the previous call, which was {@code nanos} ago. */
    String interval(long nanos, String where) {
        long more = frames - reportedFrames;
        Rate rate = Rate.of(more, bytes - reportedBytes, nanos);
        reportedFrames = frames;
        reportedBytes = bytes;
        return String.format(Locale.ROOT, "last %.3f s: %s %d on %s: %s", nanos / 1e9, direction, more, where, rate);
    }
}
