package dev.verbsbench.results.internal.read;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The numbers of one table. Whether {@code 1,234} is about one or over a thousand is settled by the table's other
 * numbers, or else by the "99.9%" that JMH writes into the header in the same locale.
 */
record CsvNumbers(char mark) {
    private static final Pattern WITH_POINT = Pattern.compile(
            "[+-]?(?=\\.?\\d)(?:[1-9]\\d{0,2}(?:(?:,\\d{2,3}){0,5},\\d{3}|(?:[ '\u2019]\\d{3}){1,6})|\\d*+)(?:\\.\\d*+)?(?:[eE][+-]?\\d{1,3})?");
    private static final Pattern NOT_MEASURED = Pattern.compile("(?i)nan|-?(?:infinity|\u221e)");

    /** A cell and where it stands. */
    record NumberCell(String text, Location location) {
        long count(char separator) {
            return text.chars().filter(c -> c == separator).count();
        }
    }

    /** Takes the decimal mark that the header shows, if any. */
    static CsvNumbers of(List<NumberCell> cells, Optional<Character> headerMark) {
        Optional<NumberCell> point =
                cells.stream().filter(cell -> proves(cell, '.', ',')).findFirst();
        Optional<NumberCell> comma =
                cells.stream().filter(cell -> proves(cell, ',', '.')).findFirst();
        if (point.isPresent() && comma.isPresent()) {
            NumberCell cell = comma.get();
            throw cell.location()
                    .refuse(Location.quote(cell.text()) + " has a decimal comma, but line "
                            + point.get().location().line() + " has a decimal point; use the file as JMH wrote it");
        }
        char mark = comma.isPresent() ? ',' : point.isPresent() ? '.' : headerMark.orElse('.');
        char other = mark == '.' ? ',' : '.';
        // A number has one decimal mark at most, so a separator that comes twice groups thousands.
        boolean grouped = headerMark.isPresent() && cells.stream().anyMatch(cell -> cell.count(other) > 1);
        for (NumberCell cell : point.isPresent() || comma.isPresent() || grouped ? List.<NumberCell>of() : cells) {
            // With no fraction in sight, a separator may be what a spreadsheet made of the other locale's decimal mark.
            if (cell.count(other) > 0 || (headerMark.isEmpty() && cell.count(mark) > 0)) {
                String cure = "; save the numbers without grouping, or use the file as JMH wrote it";
                throw cell.location()
                        .refuse("cannot tell whether " + Location.quote(cell.text()) + " has decimals or thousands"
                                + cure);
            }
        }
        return new CsvNumbers(mark);
    }

    double parse(NumberCell cell) {
        double value = value(cell.text(), mark);
        if (!(Math.abs(value) <= ReadLimits.MAGNITUDE)
                && !NOT_MEASURED.matcher(cell.text()).matches()) {
            throw cell.location()
                    .refuse(Location.quote(cell.text()) + " is not a number with the decimal mark " + mark);
        }
        return value;
    }

    private static boolean proves(NumberCell cell, char mark, char other) {
        return cell.count(mark) > 0
                && !Double.isNaN(value(cell.text(), mark))
                && Double.isNaN(value(cell.text(), other));
    }

    private static double value(String text, char mark) {
        String swapped =
                mark == '.' ? text : text.replace('.', '\0').replace(',', '.').replace('\0', ',');
        String plain = swapped.replace('\u2212', '-');
        return WITH_POINT.matcher(plain).matches()
                ? Double.parseDouble(plain.replaceAll("[, '\u2019]", ""))
                : Double.NaN;
    }
}
