package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.Groups;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One line of a text file. Whatever stands before one of the tools' headings is a prefix, such as a time or a rank. The
 * lines below have it too if they start with the same punctuation around any words and numbers, or around any text in
 * square brackets.
 *
 * @param text what follows the prefix, without space around it
 * @param mayBeCut whether the file ends here without a line end
 */
record TextLine(Location location, String raw, String prefix, String text, boolean heading, boolean mayBeCut) {
    private static final String HEADINGS = String.join(
            "|", JmhLog.HEADING, JmhTable.HEADING, Perftest.HEADING, PerftestTitle.HEADING, Pingpong.HEADING);
    private static final Pattern HEADING = Pattern.compile("(?=\\S)(?<!\\w)(?:" + HEADINGS + ")");
    private static final Pattern COLOUR = Pattern.compile("\u001b\\[[0-9;]{0,20}[A-Za-z]");
    private static final Pattern SPACES = Pattern.compile("\\s++");
    private static final String WORD = "[\\p{L}\\d][\\p{L}\\d._-]*+";
    private static final String BRACKETS = "\\[[^\\]]*+]";
    private static final Pattern TOKEN = Pattern.compile("(" + WORD + ")|(" + BRACKETS + ")|\\S");

    /** A date, a time of day, seconds since some start, or a duration such as "1m 0s". */
    private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\d|\\d++(?::\\d\\d)++(?:[.,]\\d++)?"
            + "|(?<![\\w.])(?:[\\d.]++(?:ms|[hms]) ?|\\d++\\.\\d++(?!\\.)|\\d{9,}+)|\\s");

    private static final int LONGEST_PREFIX = 500;

    static List<TextLine> split(List<String> texts, boolean terminated, Location file) {
        List<TextLine> lines = new ArrayList<>();
        Pattern shape = shapeOf("");
        for (String text : texts) {
            String raw = COLOUR.matcher(text.replace('\u00a0', ' ').replace('\u202f', ' '))
                    .replaceAll("");
            Matcher heading = HEADING.matcher(raw);
            boolean isHeading = heading.find() && heading.start() <= LONGEST_PREFIX;
            shape = isHeading ? shapeOf(raw.substring(0, heading.start())) : shape;
            Matcher prefix = shape.matcher(raw);
            int end = isHeading ? heading.start() : prefix.lookingAt() ? prefix.end() : 0;
            int number = lines.size() + 1;
            String rest = raw.substring(end).strip();
            boolean cut = !terminated && number == texts.size();
            lines.add(new TextLine(file.at(number), raw, raw.substring(0, end).strip(), rest, isHeading, cut));
        }
        return byPrefix(lines);
    }

    /** The text with single spaces, since the tools align with tabs and spaces that editors change. */
    String words() {
        return SPACES.matcher(text).replaceAll(" ");
    }

    private static Pattern shapeOf(String prefix) {
        return Pattern.compile(TOKEN.matcher(prefix)
                .results()
                .map(token -> "\\s*+" + like(token))
                .collect(Collectors.joining()));
    }

    /** A caption such as "After:" before a header must not take the names from the rows below it. */
    private static String like(MatchResult token) {
        if (token.group(1) == null) {
            return token.group(2) == null ? Pattern.quote(token.group()) : BRACKETS;
        }
        return (ScoreLine.looksLikeBenchmark(token.group()) ? "" : "(?!\\p{L}\\w*+\\.\\p{L})") + WORD;
    }

    /** Ranks mix their lines. If every prefix, less its time, has a heading, each is a program and is read in one piece. */
    private static List<TextLine> byPrefix(List<TextLine> lines) {
        List<List<TextLine>> programs = Groups.by(lines, TextLine::program);
        boolean separate =
                programs.stream().allMatch(own -> own.stream().anyMatch(line -> line.heading || line.prefix.isEmpty()));
        return separate ? programs.stream().flatMap(List::stream).toList() : lines;
    }

    /** Empty if there is no prefix, and otherwise the same for all lines of one rank. */
    private String program() {
        return prefix.isEmpty() ? "" : ">" + TIME.matcher(prefix).replaceAll("");
    }
}
