package dev.verbsbench.results.internal.table;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/**
 * A line for each item, and columns that say how to get a cell from an item. CSV and JSON have every column. The forms
 * for people leave out a column with nothing in it, so that a table fits whatever was measured.
 */
public final class Table<T> {
    private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|\\s*[=+\\-@]");

    private record Column<T>(String title, boolean right, Function<T, Cell> cell) {}

    private final List<T> items;
    private final List<Column<T>> columns = new ArrayList<>();

    public Table(List<T> items) {
        this.items = items;
    }

    public List<T> items() {
        return items;
    }

    /** Aligned to the right if any of its cells is a number. */
    public Table<T> column(String title, Function<T, Cell> cell) {
        columns.add(new Column<>(title, false, cell));
        return this;
    }

    public Table<T> text(String title, Function<T, String> cell) {
        return column(title, cell.andThen(Cell::text));
    }

    /** Text that is aligned to the right. */
    public Table<T> right(String title, Function<T, String> cell) {
        columns.add(new Column<>(title, true, cell.andThen(Cell::text)));
        return this;
    }

    /** Adds the column only if it tells items apart. */
    public Table<T> varying(String title, Function<T, String> cell) {
        return items.stream().map(cell).distinct().count() > 1 ? text(title, cell) : this;
    }

    /** With twelve significant digits. NaN is an empty cell. */
    public Table<T> number(String title, ToDoubleFunction<T> cell) {
        return column(title, item -> {
            double value = cell.applyAsDouble(item);
            return Double.isFinite(value) ? Cell.exact(NumberText.exact(value)) : Cell.EMPTY;
        });
    }

    /** People see so many significant digits, and programs twelve. */
    public Table<T> number(String title, int digits, ToDoubleFunction<T> cell) {
        return column(title, item -> {
            double value = cell.applyAsDouble(item);
            return Cell.number(value, NumberText.significant(value, digits));
        });
    }

    public String csv() {
        StringBuilder out = new StringBuilder();
        try (CSVPrinter printer = new CSVPrinter(out, CSVFormat.RFC4180)) {
            printer.printRecord(columns.stream().map(Column::title).toList());
            for (T item : items) {
                printer.printRecord(columns.stream()
                        .map(column -> csv(column.cell.apply(item)))
                        .toList());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toString();
    }

    /** A leading apostrophe keeps a spreadsheet from running a text as a formula. */
    private static String csv(Cell cell) {
        String text = Objects.toString(cell.exported(), "");
        return cell.value() instanceof String && FORMULA.matcher(text).lookingAt() ? "'" + text : text;
    }

    public String json() {
        return Text.json(objects());
    }

    /** For a larger JSON document: an object for each item, made only when it is written. */
    public Iterable<Map<String, @Nullable Object>> objects() {
        return () -> items.stream().map(this::object).iterator();
    }

    private Map<String, @Nullable Object> object(T item) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        columns.forEach(
                column -> object.put(column.title, column.cell.apply(item).exported()));
        return object;
    }

    /** For a terminal. */
    public String plain() {
        return Text.lines(grid("").lines());
    }

    public String markdown() {
        return grid("").markdown();
    }

    /** The cells that people see. */
    public Grid grid(String caption) {
        List<Grid.Heading> headings = new ArrayList<>();
        List<List<Cell>> rows =
                items.stream().<List<Cell>>map(_ -> new ArrayList<>()).toList();
        for (Column<T> column : columns) {
            List<Cell> cells = items.stream().map(column.cell).toList();
            if (cells.stream().anyMatch(cell -> !cell.text().isEmpty())) {
                boolean numeric = cells.stream().anyMatch(cell -> cell.order() != null);
                headings.add(new Grid.Heading(column.title, column.right || numeric));
                IntStream.range(0, cells.size()).forEach(i -> rows.get(i).add(cells.get(i)));
            }
        }
        return new Grid(caption, headings, rows);
    }
}
