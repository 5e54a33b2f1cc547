package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.BadInputException;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedReader;

/** A text file's lines, and what became of them: every line that looks like a result is read, or else reported. */
final class TextLines {
    private static final String GAP = "[\\s,;|\"`*]++";

    /** A row of JMH's, perftest's figures as text or JSON, or pingpong's; behind anything, and looser than the readers. */
    private static final Pattern RESULT = Pattern.compile("(?=\\w)(?<!\\w)(?:(?:thrpt|avgt)" + GAP + "\\d"
            + "|(?:thrpt|avgt|sample|ss)" + GAP + "(?:\\d++" + GAP + "){0,2}(?:\\d++[.,]\\d|NaN|\u2248)"
            + "|(?<!\\S)\\d++\\s++\\d++(?:\\s++(?:\\d++[.,]\\d++|-?nan|inf)){2,12}\\s*+$"
            + "|(?:primaryMetric|test_info|BW_average|t_avg)\"?\\s*+:|seconds = \\S++ (?:Mbit/sec|usec/iter))");

    /** What is left of a row of JMH's that was wrapped or retyped: its name, with a mode or a unit. */
    private static final Pattern NAMED = Pattern.compile("\\W*+\\p{L}\\w*+\\.\\p{L}[\\w.]*+(?::[^\\s,;|]++)?" + GAP
            + ".*\\b(?:thrpt|avgt|sample|ss|ops/\\w++|[num]?s/op)\\b");

    private final List<TextLine> all;
    private final Set<Location> taken = new HashSet<>();
    private final List<String> problems = new ArrayList<>();

    TextLines(Reader reader, Location file) throws IOException {
        String text = IOUtils.toString(new BoundedReader(reader, ReadLimits.TEXT_CHARACTERS + 1));
        List<String> lines = text.lines().limit(ReadLimits.LINES + 1L).toList();
        if (text.length() > ReadLimits.TEXT_CHARACTERS
                || lines.size() > ReadLimits.LINES
                || lines.stream().anyMatch(line -> line.length() > ReadLimits.LINE_LENGTH)) {
            throw file.refuse(
                    "past the limit for text files of " + (ReadLimits.TEXT_CHARACTERS >> 20) + " Mi characters, "
                            + ReadLimits.LINES + " lines and " + ReadLimits.LINE_LENGTH + " characters a line");
        }
        all = TextLine.split(lines, text.endsWith("\n") || text.endsWith("\r"), file);
    }

    /** The lines that no reader has taken yet. */
    List<TextLine> unread() {
        return all.stream().filter(line -> !taken.contains(line.location())).toList();
    }

    /** Reads a line. If it is refused, that is reported and the rest of the file is still read. */
    void take(Location line, Runnable reading) {
        ReadLimits.checkRows(taken.size(), line);
        taken.add(line);
        try {
            reading.run();
        } catch (BadInputException e) {
            problems.add(String.valueOf(e.getMessage()).substring((line.file() + ", ").length()));
        }
    }

    void report(Location line, String cause) {
        take(line, () -> {
            throw line.refuse(cause);
        });
    }

    /** To be called after every reader. Each starts with its line number. */
    List<String> problems() {
        for (TextLine line : unread()) {
            boolean cut =
                    line.mayBeCut() && ScoreLine.looksLikeBenchmark(line.words().split(" ", 2)[0]);
            if (cut
                    || RESULT.matcher(line.raw()).find()
                    || NAMED.matcher(line.text()).lookingAt()) {
                String cause = "it lacks its header line, was truncated, wrapped or edited, or is JSON amid text";
                report(line.location(), "cannot read " + Location.quote(line.words()) + " as a result: " + cause);
            }
        }
        return problems;
    }
}
