package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.command.Usage;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.results.BadInputException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Chooses and creates the folder of a new run. An earlier run is never overwritten. */
public final class OutputFolder {
    private OutputFolder() {}

    /** {@code --out}, or else the folder that holds the dated ones. */
    public static Path root(@Nullable Path out) {
        return Objects.requireNonNullElse(out, Path.of("runs"));
    }

    static void requireUnused(@Nullable Path out) {
        boolean holdsRun = out != null && Files.exists(out.resolve(EnvironmentFile.NAME));
        requireEmpty(out, FolderLock.NAME, holdsRun ? ", or finish that run with --resume" : "");
    }

    /** Refuses a file, and a folder with any entry but {@code allowed}. {@code advice} is added to the message. */
    public static void requireEmpty(@Nullable Path out, String allowed, String advice) {
        if (out != null && Files.exists(out)) {
            String[] content = out.toFile().list((_, name) -> !name.equals(allowed));
            Usage.require(
                    content != null && content.length == 0,
                    out
                            + " exists and is not an empty folder, and a run never overwrites anything; choose another --out"
                            + advice);
        }
    }

    /** Makes a new run folder, which is this process's until {@code owner} closes. */
    static Path claim(Owner owner, @Nullable Path out) {
        Path folder = create(out);
        FolderLock.take(owner, folder);
        requireUnused(folder);
        return folder;
    }

    /** Makes {@code out}, which must be new or empty, or else a dated folder under {@code runs/}. */
    public static Path create(@Nullable Path out) {
        FolderTrust.protectNewFiles();
        try {
            if (out != null) {
                requireUnused(out);
                return Files.createDirectories(out);
            }
            Path runs = Files.createDirectories(root(null));
            String name = LocalDateTime.now(ZoneId.systemDefault())
                    .format(DateTimeFormatter.ofPattern("yyyy-MM-dd_HH-mm-ss", Locale.ROOT));
            for (int copy = 1; ; copy++) {
                try {
                    return Files.createDirectory(runs.resolve(copy == 1 ? name : name + "-" + copy));
                } catch (FileAlreadyExistsException e) {
                    // Another run started in the same second.

                }
            }
        } catch (IOException e) {
            throw new BadInputException("cannot make the run folder (" + e + "); choose a writable one with --out");
        }
    }
}
