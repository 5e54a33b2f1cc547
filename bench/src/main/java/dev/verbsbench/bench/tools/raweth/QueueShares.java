package dev.verbsbench.bench.tools.raweth;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The frames that each receive queue got. */
final class QueueShares {
    private final boolean workQueues;
    private final long[] frames;
    private long[] reported;

    QueueShares(RawEthOptions flags) {
        workQueues = flags.rss != null;
        frames = new long[flags.receiveQueues()];
        reported = frames.clone();
    }

    void add(int queue) {
        frames[queue]++;
    }

    /** No line for a single queue pair. */
    List<String> totals() {
        if (workQueues) {
            return List.of(shares(frames));
        }
        return frames.length > 1 ? List.of("received by queue pair: " + Arrays.toString(frames)) : List.of();
    }

    /** What work queues got since the previous call, which was {@code nanos} ago. */
    List<String> interval(long nanos) {
        long[] more = new long[frames.length];
        Arrays.setAll(more, queue -> frames[queue] - reported[queue]);
        reported = frames.clone();
        return workQueues
                ? List.of(String.format(Locale.ROOT, "last %.3f s: %s", nanos / 1e9, shares(more)))
                : List.of();
    }

    private static String shares(long[] counts) {
        long all = Arrays.stream(counts).sum();
        return Arrays.stream(counts)
                .mapToObj(
                        count -> all == 0 ? "0" : String.format(Locale.ROOT, "%d (%.1f%%)", count, 100.0 * count / all))
                .collect(Collectors.joining(", ", "received by work queue: ", ""));
    }
}
