package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.results.BadInputException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;

/** Finds a full or read-only disk before anything is measured. */
public final class DiskSpace {
    /** About what the smallest run needs for its report, or for the bundled libraries. */
    private static final long LEAST_BYTES = 1 << 20;

    private DiskSpace() {}

    public static void requireTemporary() {
        Path folder = Path.of(System.getProperty("java.io.tmpdir"));
        String wayOut = "name another temporary folder with java -Djava.io.tmpdir=DIR";
        if (!Files.isDirectory(folder)) {
            throw new BadInputException(folder + " is no folder; " + wayOut);
        }
        require(folder, wayOut);
    }

    /** A folder that does not exist yet is judged by the nearest one above it. */
    static void require(Path folder, String wayOut) {
        Path existing = folder.toAbsolutePath();
        while (!Files.exists(existing) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        if (!Files.isWritable(existing)) {
            throw new BadInputException(existing + " is read-only for this user; " + wayOut);
        }
        File disk = existing.toFile();
        // Some network file systems report no size at all.
        if (disk.getTotalSpace() > 0 && disk.getUsableSpace() < LEAST_BYTES) {
            throw new BadInputException("the disk of " + existing + " is full (" + disk.getUsableSpace() / 1024
                    + " KiB free); make room, or " + wayOut);
        }
    }
}
