package dev.verbsbench.bench.process;

import dev.verbsbench.fixtures.Owner;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Detects other measurements on the same device, whoever started them and whatever their temporary folder. Each process
 * holds an advisory lock on one byte of /dev/full, which every user may open and which leaves nothing to clean up.
 * /dev/null would not do: a process loses its locks on a file whenever it closes any descriptor of it.
 *
 * <p>Each device has a range of bytes, and each run a few slots in that range. A process holds its slot with an exclusive
 * lock and probes the other runs' slots with shared ones, so that two probes at the same moment do not see each other.
 */
public final class DeviceContention {
    /** Names another file, so that a test sees only the processes that it has started. */
    public static final String VARIABLE = "VERBSBENCH_CONTENTION_FILE";

    private static final int DEVICES = 1 << 28;
    private static final int RUNS = 1 << 24;
    private static final int SLOTS = 1 << 8;

    private final String device;
    private final long start;
    private final long ours;
    private @Nullable FileChannel channel;
    private boolean joined;
    private boolean warned;

    /** Processes that name the same {@code run} are ends of one measurement, and do not count as contention. */
    public DeviceContention(Owner owner, String device, String run) {
        this.device = device;
        start = (long) Math.floorMod(("verbsbench " + device).hashCode(), DEVICES) * RUNS * SLOTS;
        // There are always slots on either side, since a lock of no length would cover the whole file.
        ours = start + (1L + Math.floorMod(run.hashCode(), RUNS - 2)) * SLOTS;
        try {
            channel = owner.own(FileChannel.open(
                    Path.of(System.getenv().getOrDefault(VARIABLE, "/dev/full")),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE));
        } catch (IOException e) {
            // In a sandbox without the file, JMH's lock and the warning of a busy machine remain.
            channel = null;
        }
    }

    /** From now until the owner closes, the others see this process. */
    public void join() {
        for (int slot = 0; slot < SLOTS && !joined; slot++) {
            joined = canLock(ours + slot, 1, false);
            if (!joined) {
                // Another end of this run holds the slot, or a probe covers it just now.
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
            }
        }
    }

    /** Whether a process of another run has joined and is still there. */
    public boolean isPresent() {
        long after = ours + SLOTS;
        return !canLock(start, ours - start, true) || !canLock(after, start + (long) RUNS * SLOTS - after, true);
    }

    /** For a command that has no run folder to mark. It warns at most once. */
    public void warnIfPresent(Consumer<String> err) {
        if (!warned && isPresent()) {
            warned = true;
            err.accept("Warning: another run is using " + device
                    + ", so these figures are contended; measure again alone.");
        }
    }

    /** A probe releases its lock immediately. Within a JVM even shared locks must not overlap, so its threads take turns. */
    private boolean canLock(long position, long length, boolean probe) {
        if (channel == null) {
            return true;
        }
        synchronized (DeviceContention.class) {
            try {
                FileLock lock = channel.tryLock(position, length, probe);
                if (lock != null && probe) {
                    lock.release();
                }
                return lock != null;
            } catch (OverlappingFileLockException e) {
                return false;
            } catch (IOException e) {
                // Without locks, no contention can be detected.
                return true;
            }
        }
    }
}
