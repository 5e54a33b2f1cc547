package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.model.RowKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Columns for people, defined once for both a terminal and Markdown. A column with nothing in it is left out. */
public final class Table<T> {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\u202a-\u202e\u2066-\u2069]");

    /** An underscore inside a word is not emphasis, and benchmark names are full of them. */
    private static final Pattern MARKUP = Pattern.compile("[\\\\`*\\[\\]|~$]|(?<![\\p{Alnum}])_|_(?![\\p{Alnum}])");

    /** Wider cells overflow, so that one long parameter does not pad every line. */
    private static final int MAX_WIDTH = 100;

    private static final int TERMINAL_WIDTH = 120;
    private static final String GAP = "  ";

    private record Column(String title, boolean right, List<String> cells) {}

    private final List<T> items;
    private final List<Column> columns = new ArrayList<>();

    public Table(List<T> items) {
        this.items = items;
    }

    public Table<T> left(String title, Function<T, String> cell) {
        return add(title, false, cell);
    }

    public Table<T> right(String title, Function<T, String> cell) {
        return add(title, true, cell);
    }

    /** Adds the column only if it tells rows apart. */
    Table<T> varying(String title, Function<T, String> cell) {
        return items.stream().map(cell).distinct().count() > 1 ? left(title, cell) : this;
    }

    /** Adds the columns that name a row, up to its binding. */
    Table<T> key(Function<T, RowKey> key) {
        return left("benchmark", key.andThen(names(items.stream().map(key))))
                .left("params", key.andThen(RowKey::paramsText))
                .left("binding", key.andThen(RowKey::binding))
                .modeAndThreads(key);
    }

    Table<T> modeAndThreads(Function<T, RowKey> key) {
        return left("pair", key.andThen(row -> row.pair().label()))
                .varying("mode", key.andThen(row -> row.mode().label()))
                .threads(key);
    }

    /** A table without this column reads as one thread's. */
    Table<T> threads(Function<T, RowKey> key) {
        Function<T, String> cell = key.andThen(row -> Numbers.fixed(Numbers.known(row.threads()), 0));
        return items.stream().map(key).anyMatch(row -> row.threads() > 1)
                ? left("threads", cell)
                : varying("threads", cell);
    }

    public String plain() {
        return lines().stream().map(line -> line + "\n").collect(Collectors.joining());
    }

    /**
     * Names the lines in a left margin that is as wide as a terminal allows. A name that does not fit there stands on a
     * line of its own above its figures, and neighbours with the same name have it once.
     */
    String plainNamed(Function<T, String> name) {
        List<String> names = Stream.concat(
                        Stream.of("benchmark"), items.stream().map(name))
                .map(Table::printable)
                .toList();
        List<String> lines = lines();
        int room = Math.min(widest(names) + GAP.length(), TERMINAL_WIDTH - widest(lines));
        String margin = " ".repeat(Math.max(GAP.length(), room));
        StringBuilder out = new StringBuilder();
        for (int i = 0; i < lines.size(); i++) {
            String line = margin + lines.get(i);
            String shown = i > 1 && names.get(i).equals(names.get(i - 1)) ? "" : names.get(i);
            boolean fits = line.startsWith(" ".repeat(shown.length()) + GAP);
            out.append(shown)
                    .append(fits ? line.substring(shown.length()) : "\n" + line)
                    .append('\n');
        }
        return out.toString();
    }

    static boolean fitsTerminal(String text) {
        return widest(text.lines().toList()) <= TERMINAL_WIDTH;
    }

    static int widest(List<String> texts) {
        return texts.stream().mapToInt(String::length).max().orElse(0);
    }

    /** The titles, then a line for each item. */
    private List<String> lines() {
        int[] widths = columns.stream()
                .mapToInt(column -> Math.min(MAX_WIDTH, widest(column.cells())))
                .toArray();
        List<String> lines = new ArrayList<>();
        for (int line = 0; line <= items.size() && !columns.isEmpty(); line++) {
            StringJoiner cells = new StringJoiner(GAP);
            for (int i = 0; i < widths.length; i++) {
                String cell = columns.get(i).cells().get(line);
                String padding = " ".repeat(Math.max(0, widths[i] - cell.length()));
                cells.add(columns.get(i).right() ? padding + cell : cell + padding);
            }
            lines.add(cells.toString().stripTrailing());
        }
        return lines;
    }

    String markdown() {
        StringBuilder out = new StringBuilder();
        for (int line = 0; line <= items.size() && !columns.isEmpty(); line++) {
            int index = line;
            out.append(markdownLine(column -> escape(column.cells().get(index))));
            if (line == 0) {
                out.append(markdownLine(column -> column.right() ? "---:" : "---"));
            }
        }
        return out.toString();
    }

    /** Names rows by class and method wherever that is unambiguous among these. */
    static Function<RowKey, String> names(Stream<RowKey> keys) {
        Map<String, Set<String>> names = keys.collect(
                Collectors.groupingBy(RowKey::shortName, Collectors.mapping(RowKey::benchmark, Collectors.toSet())));
        return key -> names.getOrDefault(key.shortName(), Set.of()).size() > 1 ? key.benchmark() : key.shortName();
    }

    /** As {@link #names}, followed by the parameters. */
    static Function<RowKey, String> namesWithParams(Stream<RowKey> keys) {
        Function<RowKey, String> name = names(keys);
        return key -> (name.apply(key) + " " + key.paramsText()).strip();
    }

    /** Text that can neither break a line nor steer a terminal. */
    static String printable(String text) {
        return CONTROL.matcher(text).replaceAll(" ");
    }

    /** Text that Markdown shows as it is. The word joiner keeps GitHub from notifying a user whom a label happens to name. */
    static String escape(String text) {
        return MARKUP.matcher(printable(text))
                .replaceAll("\\\\$0")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("@", "@&#8288;");
    }

    private String markdownLine(Function<Column, String> cell) {
        return columns.stream().map(cell).collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private Table<T> add(String title, boolean right, Function<T, String> cell) {
        List<String> cells = Stream.concat(Stream.of(title), items.stream().map(cell))
                .map(Table::printable)
                .toList();
        if (cells.stream().skip(1).anyMatch(text -> !text.isEmpty())) {
            columns.add(new Column(title, right, cells));
        }
        return this;
    }
}
