package dev.verbsbench.results.internal.report;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table that the reader can sort and filter. */
record Table(String caption, List<Column> columns, List<Line> rows) {

    /** A heading. */
    record Column(String name, boolean numeric) {}

    /** One row of the table. */
    record Line(List<Cell> cells) {}

    /** A value with small print beneath it; a number sorts by {@code order}. */
    record Cell(
            String text,
            List<String> details,
            @Nullable Double order,
            @Nullable Tone tone) {
        static final Cell EMPTY = text("");

        static Cell text(String text, String... details) {
            return new Cell(text, present(details), null, null);
        }

        static Cell number(double order, String text, String... details) {
            return Double.isFinite(order) ? new Cell(text, present(details), order, null) : EMPTY;
        }

        private static List<String> present(String... details) {
            return Arrays.stream(details).filter(line -> !line.isEmpty()).toList();
        }

        Cell with(@Nullable Tone newTone) {
            return new Cell(text, details, order, newTone);
        }

        /** For the template. */
        String classes() {
            return ((order == null ? "" : "number ") + (tone == null ? "" : tone)).strip();
        }
    }

    /** Leaves out the columns in which every cell is empty, so that a table fits whatever was measured. */
    static Table of(String caption, List<String> headings, List<List<Cell>> rows) {
        List<Integer> kept = IntStream.range(0, headings.size())
                .filter(i -> rows.stream().anyMatch(row -> !row.get(i).text().isEmpty()))
                .boxed()
                .toList();
        List<Column> columns = kept.stream()
                .map(i -> new Column(
                        headings.get(i),
                        rows.stream().anyMatch(row -> row.get(i).order() != null)))
                .toList();
        List<Line> lines = rows.stream()
                .map(row -> new Line(kept.stream().map(row::get).toList()))
                .toList();
        return new Table(caption, columns, lines);
    }
}
