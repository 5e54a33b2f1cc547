package dev.verbsbench.results.internal.table;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Text for the output formats. Names and labels come from input files, and must stay plain text in every format. */
public final class Text {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\u202a-\u202e\u2066-\u2069]");

    /** An underscore inside a word is not emphasis, and benchmark names are full of them. */
    private static final Pattern MARKUP = Pattern.compile("[\\\\`*\\[\\]|~$]|(?<![\\p{Alnum}])_|_(?![\\p{Alnum}])");

    private Text() {}

    /** Text that can neither break a line nor control a terminal. */
    public static String printable(String text) {
        return CONTROL.matcher(text).replaceAll(" ");
    }

    /** For a terminal, each with its line end. */
    public static String lines(List<String> lines) {
        return lines.stream().map(line -> printable(line) + "\n").collect(Collectors.joining());
    }

    /** As {@link #lines}, with those that are too wide for a terminal broken. */
    public static String wrapped(List<String> lines) {
        StringBuilder out = new StringBuilder();
        for (String line : lines) {
            String rest = printable(line);
            while (rest.length() > Grid.TERMINAL_WIDTH) {
                int end = lineEnd(rest);
                out.append(rest, 0, end).append('\n');
                rest = Grid.GAP + rest.substring(end).stripLeading();
            }
            out.append(rest).append('\n');
        }
        return out.toString();
    }

    /** After a late semicolon, or else at the last space that fits, or else anywhere. */
    private static int lineEnd(String text) {
        int semicolon = text.lastIndexOf(';', Grid.TERMINAL_WIDTH - 1);
        if (semicolon > Grid.TERMINAL_WIDTH / 2) {
            return semicolon + 1;
        }
        int space = text.lastIndexOf(' ', Grid.TERMINAL_WIDTH);
        return space > Grid.GAP.length() ? space : Grid.TERMINAL_WIDTH;
    }

    public static String padLeft(String text, int width) {
        return " ".repeat(Math.max(0, width - text.length())) + text;
    }

    /** Text that Markdown shows as it is. The word joiner keeps GitHub from notifying a user whom a label happens to name. */
    public static String markdown(String text) {
        return MARKUP.matcher(printable(text))
                .replaceAll("\\\\$0")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("@", "@&#8288;");
    }

    /** A Markdown list after a blank line, or nothing. */
    public static String bullets(List<String> lines) {
        String list = lines.stream().map(line -> "- " + markdown(line) + "\n").collect(Collectors.joining());
        return list.isEmpty() ? "" : "\n" + list;
    }

    public static String json(Object document) {
        try {
            return new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsString(document) + "\n";
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Joins the parts that are not empty. */
    public static String join(String separator, String... parts) {
        return String.join(separator, present(parts));
    }

    public static int widest(Stream<String> texts) {
        return texts.mapToInt(String::length).max().orElse(0);
    }

    static List<String> present(String... texts) {
        return Stream.of(texts).filter(text -> !text.isEmpty()).toList();
    }
}
