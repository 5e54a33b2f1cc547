package dev.verbsbench.bench.tools.mirror;

import dev.verbsbench.bench.fork.Workload;
import java.util.Map;
import java.util.Objects;

/**
 * A row of the mirror benchmarks.
 *
 * @param size bytes in a sync
 * @param sync whole, range or newest
 */
public record MirrorRow(long size, String sync) {
    private static final long RING = 4;
    private static final long BYTES_PER_INVOCATION = 16 << 20;

    public static MirrorRow of(Map<String, String> params) {
        return new MirrorRow(
                Long.parseLong(Objects.requireNonNull(params.get("size"))), Objects.requireNonNull(params.get("sync")));
    }

    /** A range is the second half of its region. */
    public Layout layout() {
        return new Layout(sync.equals("range") ? 2 * size : size, sync.equals("newest") ? RING : 0, 0, 0);
    }

    Part part() {
        return switch (sync) {
            case "range" -> new Part.Range(size, size);
            case "newest" -> new Part.Newest();
            default -> new Part.Whole();
        };
    }

    public int usualOps() {
        return Math.clamp(BYTES_PER_INVOCATION / size, 1, Workload.OPS);
    }
}
