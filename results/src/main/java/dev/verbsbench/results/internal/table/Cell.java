package dev.verbsbench.results.internal.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One cell of a table.
 *
 * @param text what people see
 * @param value what CSV and JSON get, and what HTML sorts by if it is a number; null for what was not measured
 * @param details small print beneath the text, in HTML only
 * @param tone its colour, in HTML only
 */
public record Cell(
        String text,
        @Nullable Object value,
        List<String> details,
        @Nullable Tone tone) {
    public static final Cell EMPTY = text("");

    public static Cell text(String text, String... details) {
        return new Cell(text, text.isEmpty() ? null : text, Text.present(details), null);
    }

    /** Empty unless the number is finite. */
    public static Cell number(double value, String text, String... details) {
        return Double.isFinite(value) ? new Cell(text, value, Text.present(details), null) : EMPTY;
    }

    /** A boolean, or a number with all its digits. */
    public static Cell exact(Object value) {
        return new Cell(value.toString(), value, List.of(), null);
    }

    public Cell with(@Nullable Tone other) {
        return new Cell(text, value, details, other);
    }

    /** The value that HTML sorts by, or null for a text. */
    public @Nullable Double order() {
        return value instanceof Number number ? number.doubleValue() : null;
    }

    /** Its classes in HTML. */
    public String classes() {
        return Text.join(" ", order() == null ? "" : "number", tone == null ? "" : tone.toString());
    }

    @Nullable
    Object exported() {
        return value instanceof Double number ? NumberText.exact(number) : value;
    }
}
