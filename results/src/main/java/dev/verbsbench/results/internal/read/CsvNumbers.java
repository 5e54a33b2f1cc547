package dev.verbsbench.results.internal.read;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The numbers of one CSV file. Whether {@code 1,234} is about one or over a thousand is settled by the file's other
 * numbers, or else by the "99.9%" that JMH writes into the header in the same locale.
 */
final class CsvNumbers {
    private static final Pattern WITH_POINT = Pattern.compile(
            "[+-]?(?:[1-9]\\d{0,2}(?:(?:,\\d{2,3}){0,5},\\d{3}|(?:[ '\u2019]\\d{3}){1,6})|\\d*+)(?:\\.\\d*+)?(?:[eE][+-]?\\d{1,3})?");
    private static final Set<String> NOT_MEASURED = Set.of("nan", "infinity", "-infinity", "\u221e", "-\u221e");

    private final char mark;

    /** A cell and where it stands. */
    record Cell(String text, Place place) {}

    /** Takes the decimal mark that the header shows, if any. */
    CsvNumbers(List<Cell> cells, Optional<Character> headerMark) {
        Optional<Cell> point = cells.stream().filter(cell -> proves(cell, '.')).findFirst();
        Optional<Cell> comma = cells.stream().filter(cell -> proves(cell, ',')).findFirst();
        if (point.isPresent() && comma.isPresent()) {
            throw comma.get()
                    .place()
                    .refuse(Place.quote(comma.get().text()) + " has a decimal comma, but "
                            + Place.quote(point.get().text()) + " on line "
                            + point.get().place().line() + " has a decimal point; use the file as JMH wrote it");
        }
        mark = comma.isPresent() || (point.isEmpty() && headerMark.equals(Optional.of(','))) ? ',' : '.';
        for (Cell cell : cells) {
            // With no fraction in sight, a separator may be what a spreadsheet made of the other locale's decimal mark.
            boolean unsure = cell.text().indexOf(other(mark)) >= 0
                    || (headerMark.isEmpty() && cell.text().indexOf(mark) >= 0);
            if (point.isEmpty() && comma.isEmpty() && unsure) {
                throw cell.place()
                        .refuse(
                                "cannot tell whether the separator in " + Place.quote(cell.text())
                                        + " marks decimals or thousands; save the numbers without grouping, or use the file as JMH wrote it");
            }
        }
    }

    double parse(Cell cell) {
        if (NOT_MEASURED.contains(cell.text().toLowerCase(Locale.ROOT))) {
            return Double.NaN;
        }
        double value = value(cell.text(), mark);
        if (Double.isNaN(value) || Math.abs(value) > Limits.MAGNITUDE) {
            throw cell.place()
                    .refuse("the score " + Place.quote(cell.text()) + " is not a number with the decimal mark '" + mark
                            + "'");
        }
        return value;
    }

    private static boolean proves(Cell cell, char mark) {
        return cell.text().indexOf(mark) >= 0
                && !Double.isNaN(value(cell.text(), mark))
                && Double.isNaN(value(cell.text(), other(mark)));
    }

    private static double value(String text, char mark) {
        String plain = (mark == '.'
                        ? text
                        : text.replace('.', '\0').replace(',', '.').replace('\0', ','))
                .replace('\u2212', '-');
        try {
            return WITH_POINT.matcher(plain).matches()
                    ? Double.parseDouble(plain.replaceAll("[, '\u2019]", ""))
                    : Double.NaN;
        } catch (NumberFormatException _) {
            return Double.NaN;
        }
    }

    private static char other(char mark) {
        return mark == '.' ? ',' : '.';
    }
}
