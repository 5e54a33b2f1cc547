package dev.verbsbench.results.internal.read;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.input.XmlStreamReader;

/** Opens a file as text: UTF-8, or what its byte order mark says. Despite its name, the library's reader needs no XML. */
public final class TextFile {
    private TextFile() {}

    /** Reads a file, and words any failure for a user. */
    static <T> T read(Path file, IOFunction<BufferedReader, T> reading) {
        Location location = Location.of(file);
        try {
            if (Files.size(file) > ReadLimits.JSON_BYTES) {
                throw location.refuse(
                        "past the limit of " + (ReadLimits.JSON_BYTES >> 20) + " MiB for a file; split it");
            }
            if (!Files.isRegularFile(file)) {
                // Opening a pipe can wait for ever.
                throw location.refuse("not a regular file; save the results to a file first");
            }
            try (BufferedReader text = open(file)) {
                return reading.apply(text);
            }
        } catch (IOException e) {
            throw location.unreadable(e);
        }
    }

    public static BufferedReader open(Path file) throws IOException {
        return new BufferedReader(XmlStreamReader.builder().setPath(file).get());
    }
}
