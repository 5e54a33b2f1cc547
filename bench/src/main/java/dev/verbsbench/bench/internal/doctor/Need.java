package dev.verbsbench.bench.internal.doctor;

import dev.verbsbench.bench.internal.plan.Row;
import dev.verbsbench.bench.internal.plan.Suite;
import dev.verbsbench.fixtures.internal.host.LockLimit;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The locked memory that a suite needs.
 *
 * @param suite the suite's name
 * @param row its hungriest row
 * @param bytes that row's buffers, and an allowance for queues
 * @param peerBytes the same for the hungriest row that has a peer
 */
record Need(String suite, String row, long bytes, long peerBytes) {
    /** On a NIC the queues are locked too, and no query tells their size. */
    private static final long QUEUES = 1 << 20;

    static Need of(Suite suite, List<Row> rows) {
        Row most = Collections.max(rows, Comparator.comparingLong(Row::lockedBytes));
        long atPeer = rows.stream()
                .filter(Row::needsPeer)
                .mapToLong(Row::lockedBytes)
                .max()
                .orElse(0);
        return new Need(suite.toString(), most.subject(), most.lockedBytes() + QUEUES, atPeer + QUEUES);
    }

    static String inWords(long bytes) {
        if (bytes == LockLimit.UNLIMITED) {
            return "unlimited";
        }
        return bytes < 1 << 20 ? Math.ceilDiv(bytes, 1024) + " KiB" : Math.ceilDiv(bytes, 1 << 20) + " MiB";
    }
}
