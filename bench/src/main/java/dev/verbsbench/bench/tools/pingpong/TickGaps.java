package dev.verbsbench.bench.tools.pingpong;

import java.util.LongSummaryStatistics;

/** The gaps between the timestamps of successive receives, in device ticks. Adding one takes no branch. */
final class TickGaps {
    private final long mask;
    private long previous;
    private long count;
    private long sum;
    private long least = Long.MAX_VALUE;
    private long most;

    /** The device's clock wraps at {@code mask}. */
    TickGaps(long mask) {
        this.mask = mask & Long.MAX_VALUE;
    }

    void add(long timestamp) {
        long gap = (timestamp - previous) & mask;
        previous = timestamp;
        count++;
        sum += gap;
        least = Math.min(least, gap);
        most = Math.max(most, gap);
    }

    /** Forgets the gaps so far. The next one starts at the latest timestamp. */
    void restart() {
        count = 0;
        sum = 0;
        least = Long.MAX_VALUE;
        most = 0;
    }

    LongSummaryStatistics summary() {
        return new LongSummaryStatistics(count, least, most, sum);
    }
}
