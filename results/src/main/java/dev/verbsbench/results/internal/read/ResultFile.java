package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.model.Row;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;

/**
 * The content of one file that JMH or a C tool wrote, in whichever format.
 *
 * @param failures the benchmarks that failed, which only a console log tells
 */
record ResultFile(List<Row> rows, List<String> failures) {
    private static final int PEEK = 4096;

    /** Logs start with a bracket too, as in "[info]". */
    private static final Pattern JSON = Pattern.compile("\\s*+(?:\\[\\s*+(?:[\\[\\]{\"]|$)|\\{\\s*+(?:[\"}]|$))");

    static ResultFile read(Path path) {
        Place file = new Place(path.toString(), 0);
        try {
            if (Files.size(path) > Limits.JSON_BYTES) {
                throw file.refuse(
                        "past the limit of " + (Limits.JSON_BYTES >> 20) + " MiB for a result file; split it");
            }
            if (!Files.isRegularFile(path)) {
                // Opening a pipe can wait for ever.
                throw file.refuse("not a regular file; save the results to a file first");
            }
            try (BufferedReader text = TextFile.open(path)) {
                return read(text, file);
            }
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    static ResultFile read(BufferedReader text, Place file) throws IOException {
        char[] start = new char[PEEK];
        text.mark(PEEK);
        String head = new String(start, 0, IOUtils.read(text, start));
        text.reset();
        if (head.indexOf('\0') >= 0) {
            throw file.refuse(
                    "this is a binary file, or UTF-16 without a byte order mark; unpack it, or save it as UTF-8 text or CSV");
        }
        if (JSON.matcher(head).lookingAt()) {
            return new ResultFile(JmhJson.read(text, file), List.of());
        }
        Lines lines = Lines.read(text, file);
        if (JmhLog.isIn(lines)) {
            return JmhLog.read(lines);
        }
        return Perftest.read(lines)
                .or(() -> Pingpong.read(lines))
                .or(() -> JmhCsv.read(lines).or(() -> JmhTable.read(lines)).map(ResultFile::of))
                .orElseThrow(() -> foreign(lines));
    }

    private static ResultFile of(List<Printed> printed) {
        return new ResultFile(
                Printed.group(printed).stream().map(Printed.Group::toRow).toList(), List.of());
    }

    private static BadInputException foreign(Lines lines) {
        return IntStream.range(0, lines.size())
                .filter(i -> !lines.get(i).isBlank())
                .boxed()
                .findFirst()
                .map(
                        i -> lines.place(i)
                                .refuse(
                                        "found " + Place.quote(lines.get(i).strip())
                                                + ", and no JMH results: expected JMH's JSON, CSV or SCSV, its text table with the header line, or its console log; or perftest's table with its header line"))
                .orElseGet(() -> lines.file().refuse("the file is empty"));
    }
}
