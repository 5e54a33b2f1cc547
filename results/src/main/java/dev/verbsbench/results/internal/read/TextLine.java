package dev.verbsbench.results.internal.read;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One line of a text file. Whatever stands before one of the tools' headings is a prefix, such as a time or a rank. The
 * lines below have it too if they start with the same punctuation around any words and numbers.
 *
 * @param text what follows the prefix, without space around it
 * @param mayBeCut whether the file ends here without a line end
 */
record TextLine(Location place, String raw, String prefix, String text, boolean heading, boolean mayBeCut) {
    private static final String HEADINGS = String.join(
            "|", JmhLog.HEADING, JmhTable.HEADING, Perftest.HEADING, PerftestTitle.HEADING, Pingpong.HEADING);
    private static final Pattern HEADING = Pattern.compile("(?=\\S)(?<!\\w)(?:" + HEADINGS + ")");
    private static final Pattern COLOUR = Pattern.compile("\u001b\\[[0-9;]{0,20}[A-Za-z]");
    private static final Pattern SPACES = Pattern.compile("\\s++");
    private static final String WORD = "[\\p{L}\\d][\\p{L}\\d._-]*+";
    private static final Pattern TOKEN = Pattern.compile("(" + WORD + ")|\\S");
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
                .map(token -> "\\s*+" + (token.group(1) == null ? Pattern.quote(token.group()) : like(token.group())))
                .collect(Collectors.joining()));
    }

    /** A caption such as "After:" before a header must not take the names from the rows below it. */
    private static String like(String word) {
        return (ScoreLine.looksLikeBenchmark(word) ? "" : "(?!\\p{L}\\w*+\\.\\p{L})") + WORD;
    }

    /** Ranks mix their lines. If every prefix has a heading of its own, each is a program, and is read in one piece. */
    private static List<TextLine> byPrefix(List<TextLine> lines) {
        Map<String, List<TextLine>> programs = lines.stream()
                .collect(Collectors.groupingBy(TextLine::prefix, LinkedHashMap::new, Collectors.toList()));
        boolean separate = programs.values().stream()
                .allMatch(own -> own.stream().anyMatch(line -> line.heading || line.prefix.isEmpty()));
        return separate ? programs.values().stream().flatMap(List::stream).toList() : lines;
    }
}
