package dev.verbsbench.bench.launcher.doctor;

import dev.verbsbench.bench.host.LockLimit;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bench.launcher.plan.Suite;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The locked memory that a suite needs.
 *
 * @param suite the suite's name
 * @param row the row that locks the most
 * @param bytes that row's buffers, and an allowance for queues
 * @param peerBytes the same for the largest row that has a peer
 */
record MemlockNeed(String suite, String row, long bytes, long peerBytes) {
    /** On a NIC the queues are locked too, and no query tells their size. */
    private static final long QUEUES = 1 << 20;

    static MemlockNeed of(Suite suite, List<PlannedRow> rows) {
        PlannedRow most = Collections.max(rows, Comparator.comparingLong(PlannedRow::lockedBytes));
        long atPeer = rows.stream()
                .filter(PlannedRow::needsPeer)
                .mapToLong(PlannedRow::lockedBytes)
                .max()
                .orElse(0);
        return new MemlockNeed(suite.toString(), most.subject(), most.lockedBytes() + QUEUES, atPeer + QUEUES);
    }

    static String format(long bytes) {
        if (bytes == LockLimit.UNLIMITED) {
            return "unlimited";
        }
        return bytes < 1 << 20 ? Math.ceilDiv(bytes, 1024) + " KiB" : Math.ceilDiv(bytes, 1 << 20) + " MiB";
    }
}
