package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.results.BadInputException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Lets one process at a time write a run folder. The kernel frees the lock of a process that is killed. */
final class FolderLock {
    static final String NAME = ".lock";

    private FolderLock() {}

    /** Returns false on a file system that has no locks, as some on clusters are mounted. */
    static boolean take(Owner owner, Path folder) {
        Path file = folder.resolve(NAME);
        FileChannel channel;
        try {
            channel = owner.own(FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE));
        } catch (IOException e) {
            throw new BadInputException("cannot write in " + folder + " (" + e + "); make it writable, or use another");
        }
        boolean locks = true;
        try {
            // A holder removes the file before it unlocks, so a lock on a deleted file does not count.
            if (channel.tryLock() == null || !Files.exists(file)) {
                throw busy(folder);
            }
        } catch (OverlappingFileLockException e) {
            throw busy(folder);
        } catch (IOException e) {
            locks = false;
        }
        owner.own(() -> file.toFile().delete());
        return locks;
    }

    private static BadInputException busy(Path folder) {
        return new BadInputException("another process is writing " + folder + "; wait for it, or stop it");
    }
}
