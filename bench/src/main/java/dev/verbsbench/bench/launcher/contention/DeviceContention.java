package dev.verbsbench.bench.launcher.contention;

import dev.verbsbench.fixtures.internal.Owner;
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
 * Notices other measurements on the same device, whoever started them and whatever their temporary folder. Each process
 * holds an advisory lock on one byte of /dev/full, which every user may open and which leaves nothing to clean up.
 * /dev/null would not do: a process loses its locks on a file whenever it closes any descriptor of it.
 *
 * <p>A device has a range of bytes, and each party a part of that. Marks are exclusive and looks are shared, so that two
 * ends that look at the same moment do not take each other's look for a mark.
 */
public final class DeviceContention {
    /** Names another file, so that a test sees only the processes that it has started. */
    public static final String VARIABLE = "VERBSBENCH_CONTENTION_FILE";

    private static final int DEVICES = 1 << 28;
    private static final int PARTIES = 1 << 24;
    private static final int PLACES = 1 << 8;

    private final String device;
    private final long start;
    private final long ours;
    private @Nullable FileChannel channel;
    private boolean joined;
    private boolean warned;

    /** Processes that name the same {@code party} are ends of one measurement, and no company for each other. */
    public DeviceContention(Owner owner, String device, String party) {
        this.device = device;
        start = (long) Math.floorMod(("verbsbench " + device).hashCode(), DEVICES) * PARTIES * PLACES;
        // There is always a part on either side, since a lock of no length would cover the whole file.
        ours = start + (1L + Math.floorMod(party.hashCode(), PARTIES - 2)) * PLACES;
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
        for (int place = 0; place < PLACES && !joined; place++) {
            joined = canLock(ours + place, 1, false);
            if (!joined) {
                // The place is another end's, or somebody is just looking.
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
            }
        }
    }

    /** Whether a process of another party has joined and is still there. */
    public boolean isPresent() {
        long after = ours + PLACES;
        return !canLock(start, ours - start, true) || !canLock(after, start + (long) PARTIES * PLACES - after, true);
    }

    /** For a command that has no run folder to mark. It warns at most once. */
    public void warnIfPresent(Consumer<String> err) {
        if (!warned && isPresent()) {
            warned = true;
            err.accept("Warning: another run is using " + device
                    + ", so these figures are contended; measure again alone.");
        }
    }

    /** A look's lock is given up at once. Within a JVM even shared locks must not overlap, so its threads take turns. */
    private boolean canLock(long position, long length, boolean looking) {
        if (channel == null) {
            return true;
        }
        synchronized (DeviceContention.class) {
            try {
                FileLock lock = channel.tryLock(position, length, looking);
                if (lock != null && looking) {
                    lock.release();
                }
                return lock != null;
            } catch (OverlappingFileLockException e) {
                return false;
            } catch (IOException e) {
                // Without locks nobody can be seen.
                return true;
            }
        }
    }
}
