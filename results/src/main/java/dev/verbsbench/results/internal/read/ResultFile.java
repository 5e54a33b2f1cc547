package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.stats.Pooling;
import dev.verbsbench.results.internal.stats.SharedForks;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/**
 * The content of one file that JMH or the C tools wrote, in whichever formats.
 *
 * @param failures the runs that failed or did not finish, and the results that could not be read, each with its line
 */
record ResultFile(List<Row> rows, List<String> failures) {
    private static final int PEEK = 4096;
    private static final String EXPECTED =
            "expected JMH's JSON, CSV, table or console log, or what perftest's client or pingpong prints, in UTF-8";

    /** Logs start with a bracket too, as in "[info]". */
    private static final Pattern JSON = Pattern.compile("\\s*+(?:\\[\\s*+(?:[\\[\\]{\"]|$)|\\{\\s*+(?:[\"}]|$))");

    /** With {@code pool}, a row that several of a log's JMH runs have is left to be pooled; without, it is numbered. */
    static ResultFile read(Path path, boolean pool) {
        return TextFile.read(path, text -> read(text, Location.of(path), pool));
    }

    static ResultFile read(BufferedReader text, Location file, boolean pool) throws IOException {
        char[] start = new char[PEEK];
        text.mark(PEEK);
        String head = new String(start, 0, IOUtils.read(text, start));
        text.reset();
        if (JSON.matcher(head).lookingAt() && !(head.strip().startsWith("{") && head.contains(PerftestJson.MARK))) {
            return new ResultFile(SharedForks.pool(JmhJson.read(text, file)), List.of());
        }
        TextLines lines = new TextLines(text, file);
        List<Row> rows = new ArrayList<>(JmhCsv.read(lines, ",;\t"));
        List<Row> tables = new ArrayList<>(JmhCsv.read(lines, "|"));
        tables.addAll(JmhLog.read(lines));
        rows.addAll(pool ? tables : Pooling.numbered(tables));
        List<Row> tools = new ArrayList<>(Pingpong.read(lines));
        tools.addAll(PerftestJson.read(lines));
        tools.addAll(Perftest.read(lines));
        // These may be the two ends of one test, so they are never forks.
        rows.addAll(Pooling.numbered(tools));
        List<String> problems = lines.problems();
        if (!rows.isEmpty()) {
            return new ResultFile(SharedForks.pool(rows), problems);
        }
        if (!problems.isEmpty()) {
            throw new BadInputException(file.file() + ", " + problems.getFirst());
        }
        TextLine first = lines.unread().stream()
                .filter(line -> !line.raw().isBlank())
                .findFirst()
                .orElseThrow(() -> file.refuse("the file is empty"));
        throw first.location().refuse("found " + Location.quote(first.raw().strip()) + ", and no results: " + EXPECTED);
    }
}
