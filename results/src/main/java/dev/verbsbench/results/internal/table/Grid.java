package dev.verbsbench.results.internal.table;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A {@link Table}'s cells as people see them: in a terminal, in Markdown, and in HTML, which alone shows the caption. */
public record Grid(String caption, List<Heading> headings, List<List<Cell>> rows) {
    /** Wider cells overflow, so that one long parameter does not pad every line. */
    private static final int MAX_WIDTH = 100;

    static final int TERMINAL_WIDTH = 100;
    /** What stands between two columns. */
    public static final String GAP = "  ";

    /** A column's title, and whether the column is aligned to the right. */
    public record Heading(String title, boolean right) {}

    /** The titles, then a line for each row. */
    public List<String> lines() {
        List<List<String>> texts = texts();
        int[] widths = widths(texts);
        List<String> lines = new ArrayList<>();
        for (List<String> line : texts) {
            StringJoiner cells = new StringJoiner(GAP);
            for (int i = 0; i < widths.length; i++) {
                String padding = " ".repeat(Math.max(0, widths[i] - line.get(i).length()));
                cells.add(headings.get(i).right() ? padding + line.get(i) : line.get(i) + padding);
            }
            lines.add(cells.toString().stripTrailing());
        }
        return lines;
    }

    /**
     * Names the rows in a left margin that is as wide as a terminal allows. A name that does not fit there stands on a
     * line of its own above its figures, and neighbours with the same name have it once.
     */
    public String withMargin(String title, Stream<String> rowNames) {
        return withMargin("", title, rowNames);
    }

    /** The same beneath a banner, which ends where the last column does. */
    public String withMargin(String banner, String title, Stream<String> rowNames) {
        List<String> names =
                Stream.concat(Stream.of(title), rowNames).map(Text::printable).toList();
        List<String> lines = lines();
        int width = IntStream.of(widths(texts())).sum() + GAP.length() * (headings.size() - 1);
        int room = Math.min(Text.widest(names.stream()) + GAP.length(), TERMINAL_WIDTH - width);
        String margin = " ".repeat(Math.max(GAP.length(), room));
        StringBuilder out = new StringBuilder();
        if (!banner.isEmpty()) {
            out.append(Text.padLeft(banner, margin.length() + width).stripTrailing() + "\n");
        }
        for (int i = 0; i < lines.size(); i++) {
            String line = margin + lines.get(i);
            String shown = i > 1 && names.get(i).equals(names.get(i - 1)) ? "" : names.get(i);
            boolean fits = line.startsWith(" ".repeat(shown.length()) + GAP);
            out.append(fits ? shown + line.substring(shown.length()) : Text.wrapped(List.of(shown)) + line)
                    .append('\n');
        }
        return out.toString();
    }

    /** The same with the leading columns that have these titles as the names. */
    public String withMarginOf(String... titles) {
        int count = (int) headings.stream()
                .takeWhile(heading -> List.of(titles).contains(heading.title()))
                .count();
        Grid figures = new Grid(
                caption,
                headings.subList(count, headings.size()),
                rows.stream().map(row -> row.subList(count, row.size())).toList());
        return figures.withMargin(
                titles[0],
                rows.stream()
                        .map(row -> Text.join(
                                " ", row.stream().limit(count).map(Cell::text).toArray(String[]::new))));
    }

    public static boolean fitsTerminal(String text) {
        return Text.widest(text.lines()) <= TERMINAL_WIDTH;
    }

    String markdown() {
        List<Stream<String>> lines = new ArrayList<>();
        texts().forEach(line -> lines.add(line.stream().map(Text::markdown)));
        if (!lines.isEmpty()) {
            lines.add(1, headings.stream().map(heading -> heading.right() ? "---:" : "---"));
        }
        return lines.stream()
                .map(cells -> cells.collect(Collectors.joining(" | ", "| ", " |\n")))
                .collect(Collectors.joining());
    }

    private int[] widths(List<List<String>> texts) {
        return IntStream.range(0, headings.size())
                .map(i -> Math.min(MAX_WIDTH, Text.widest(texts.stream().map(line -> line.get(i)))))
                .toArray();
    }

    private List<List<String>> texts() {
        Stream<Stream<String>> cells = rows.stream().map(row -> row.stream().map(Cell::text));
        return Stream.concat(Stream.of(headings.stream().map(Heading::title)), cells)
                .map(line -> line.map(Text::printable).toList())
                .filter(line -> !line.isEmpty())
                .toList();
    }
}
