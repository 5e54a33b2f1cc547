package dev.verbsbench.bench.internal.run;

import dev.verbsbench.fixtures.internal.Owner;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * Notices other runs on the same device, whoever started them and whatever their temporary folder. Each run holds a
 * shared advisory lock on one byte of /dev/full, which every user may open and which leaves nothing to clean up.
 * /dev/null would not do: a process loses its locks on a file whenever it closes any descriptor of it.
 */
final class Company {
    private final long position;
    private @Nullable FileChannel channel;
    private @Nullable FileLock presence;

    Company(Owner owner, String device) {
        position = Integer.toUnsignedLong(("verbsbench " + device).hashCode());
        try {
            channel = owner.own(
                    FileChannel.open(Path.of("/dev/full"), StandardOpenOption.READ, StandardOpenOption.WRITE));
        } catch (IOException e) {
            // In a sandbox without the file, JMH's lock and the warning of a busy machine remain.
            channel = null;
        }
    }

    /** Whether another run is there now. From the first call on, the others see this one. */
    boolean isPresent() {
        if (channel == null) {
            return false;
        }
        try {
            if (presence != null) {
                presence.release();
            }
            boolean alone;
            try (FileLock all = channel.tryLock(position, 1, false)) {
                alone = all != null;
            }
            presence = channel.tryLock(position, 1, true);
            return !alone;
        } catch (OverlappingFileLockException e) {
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
