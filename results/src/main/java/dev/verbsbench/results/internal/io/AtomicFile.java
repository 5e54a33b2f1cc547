package dev.verbsbench.results.internal.io;

import dev.verbsbench.results.BadInputException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** Replaces a file in one step. */
public final class AtomicFile {
    private AtomicFile() {}

    /** Writes the text as UTF-8. */
    public static void write(Path file, String text) {
        write(file, text.getBytes(StandardCharsets.UTF_8));
    }

    /**
     * Writes beside the file, then renames. A symbolic link is followed and stays a link.
     *
     * @throws BadInputException if the file cannot be written; its old content is then intact
     */
    public static void write(Path file, byte[] content) {
        try {
            boolean exists = Files.exists(file);
            if (exists && !Files.isRegularFile(file)) {
                // A rename would replace the device, pipe or empty folder itself.
                throw new BadInputException("cannot write " + file + ": it is not a regular file; name a file");
            }
            replace(exists ? file.toRealPath() : file, content);
        } catch (NoSuchFileException e) {
            throw new BadInputException("cannot write " + file + ": its folder does not exist", e);
        } catch (AccessDeniedException e) {
            throw new BadInputException("cannot write " + file + ": permission denied", e);
        } catch (IOException e) {
            throw new BadInputException("cannot write " + file + ": " + e.getMessage(), e);
        }
    }

    private static void replace(Path file, byte[] content) throws IOException {
        // Files.createTempFile would make the result unreadable to other users.
        Path temporary = file.resolveSibling("." + UUID.randomUUID() + ".tmp");
        try {
            try (FileChannel channel =
                    FileChannel.open(temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                ByteBuffer remaining = ByteBuffer.wrap(content);
                while (remaining.hasRemaining()) {
                    channel.write(remaining);
                }
                channel.force(false);
            }
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }
}
