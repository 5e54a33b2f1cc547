package dev.verbsbench.results.internal.read;

import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A text file's lines, read within the limits.
 *
 * @param terminated whether the last line has its line end; if not, the file may have been cut there
 */
record Lines(Place file, List<String> all, boolean terminated) {
    private static final Pattern COLOUR = Pattern.compile("\u001b\\[[0-9;]{0,20}[A-Za-z]");

    /** What CI servers, sbt, Maven and Ant put before each line of a program's output. */
    private static final Pattern LOG_PREFIX =
            Pattern.compile("^(?:\\[?\\d{4}-\\d\\d-\\d\\dT[\\d:.]{5,20}Z\\]? ?)?(?: {0,8}\\[(?i:info|java)\\] ?)?");

    static Lines read(Reader text, Place file) throws IOException {
        List<String> lines = new ArrayList<>();
        StringBuilder line = new StringBuilder();
        char[] buffer = new char[8192];
        long total = 0;
        char previous = 0;
        for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
            for (int i = 0; i < count; i++) {
                char c = buffer[i];
                if (c == '\r' || (c == '\n' && previous != '\r')) {
                    lines.add(line.isEmpty() ? "" : line.toString());
                    line.setLength(0);
                } else if (c != '\n' && c != '\ufeff' && c != '\u001a') {
                    line.append(c == '\u00a0' || c == '\u202f' ? ' ' : c);
                }
                previous = c;
            }
            total += count;
            if (line.length() > Limits.LINE_LENGTH || lines.size() > Limits.LINES || total > Limits.TEXT_CHARACTERS) {
                throw file.at(lines.size() + 1L)
                        .refuse("past the limit for text files of " + (Limits.TEXT_CHARACTERS >> 20)
                                + " Mi characters, " + Limits.LINES + " lines and " + Limits.LINE_LENGTH
                                + " characters a line");
            }
        }
        if (!line.isEmpty()) {
            lines.add(line.toString());
        }
        return new Lines(file, lines, line.isEmpty());
    }

    int size() {
        return all.size();
    }

    String get(int index) {
        return all.get(index);
    }

    /** The line as JMH printed it, without colours or a build tool's prefix. */
    String console(int index) {
        return LOG_PREFIX
                .matcher(COLOUR.matcher(get(index)).replaceAll(""))
                .replaceFirst("")
                .stripTrailing();
    }

    boolean mayBeCut(int index) {
        return !terminated && index >= size() - 1;
    }

    Place place(int index) {
        return file.at(index + 1L);
    }
}
