package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.BadInputException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * Where in an input something stands, for messages.
 *
 * @param line counted from 1; 0 for the file as a whole
 */
record Location(String file, long line) {
    private static final int QUOTED_LENGTH = 60;

    static Location of(Path file) {
        return new Location(file.toString(), 0);
    }

    Location at(long otherLine) {
        return new Location(file, otherLine);
    }

    BadInputException refuse(String cause) {
        // Causes quote the input, which must not control the terminal.
        return new BadInputException(
                (file + (line > 0 ? ", line " + line : "") + ": " + cause).replaceAll("\\p{Cc}", " "));
    }

    BadInputException unreadable(IOException cause) {
        return refuse(
                switch (cause) {
                    case NoSuchFileException _ -> "no such file or folder";
                    case AccessDeniedException _ -> "permission denied";
                    default -> "cannot be read: " + cause.getMessage();
                });
    }

    static String quote(String text) {
        return "'" + (text.length() > QUOTED_LENGTH ? text.substring(0, QUOTED_LENGTH) + "..." : text) + "'";
    }
}
