package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.RowKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Reads what JMH writes with {@code -rf csv} or {@code -rf scsv}, also after a spreadsheet has saved it again. */
final class JmhCsv {
    private static final String DELIMITERS = ",;\t|";
    private static final Pattern HEADER_WORD = Pattern.compile("benchmark", Pattern.CASE_INSENSITIVE);
    private static final Pattern PARAM = Pattern.compile("(?i)param(?:\\s*+:[\\s_]*+|[\\s_]++)(.+)");
    private static final Pattern CONFIDENCE = Pattern.compile("99([.,])9");
    private static final Pattern GROUPED = Pattern.compile("[1-9]\\d{0,2}([., '])\\d{3}(?:\\1\\d{3}){0,2}");
    private static final Pattern COUNT = Pattern.compile("(\\d{1,15}|\\d{1,3}(?:[., ']\\d{3}){1,4})(?:[.,]0{1,2})?");
    private static final Map<String, String> OTHER_NAMES =
            Map.of("mean", "score", "units", "unit", "cnt", "samples", "mean error", "error", "score error", "error");
    private static final Set<String> KNOWN =
            Set.of("benchmark", "mode", "threads", "samples", "score", "error", "unit");

    private final Lines lines;
    private final char delimiter;
    private final boolean resaved;
    private final Map<String, Integer> columns = new HashMap<>();
    private final Map<String, Integer> params = new HashMap<>();
    private final List<CsvNumbers.Cell> numbers = new ArrayList<>();
    private final List<Function<CsvNumbers, Printed>> rows = new ArrayList<>();
    private Optional<Character> headerMark = Optional.empty();
    private int width;

    private JmhCsv(Lines lines, char delimiter, boolean resaved) {
        this.delimiter = delimiter;
        this.lines = lines;
        this.resaved = resaved;
    }

    /** Empty if no line is such a file's header. */
    static Optional<List<Printed>> read(Lines lines) {
        for (int i = 0; i < Math.min(lines.size(), Limits.LINES_ABOVE_HEADER); i++) {
            String line = lines.get(i);
            for (char delimiter : HEADER_WORD.matcher(line).find() ? DELIMITERS.toCharArray() : new char[0]) {
                if (isHeader(List.of(line.replace("\"", "").split(Pattern.quote(String.valueOf(delimiter)), -1)))) {
                    return Optional.of(new JmhCsv(lines, delimiter, !line.contains("\"Benchmark\"")).readFrom(i));
                }
            }
        }
        return Optional.empty();
    }

    private static boolean isHeader(List<String> cells) {
        return cells.stream().map(JmhCsv::columnName).toList().containsAll(List.of("benchmark", "mode"));
    }

    private static String columnName(String cell) {
        String name = cell.toLowerCase(Locale.ROOT)
                .replace('_', ' ')
                .split("\\(", 2)[0]
                .strip();
        return OTHER_NAMES.getOrDefault(name, name);
    }

    private List<Printed> readFrom(int header) {
        CSVFormat format = CSVFormat.RFC4180
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreSurroundingSpaces(true)
                .get();
        int index = header;
        try (CSVParser parser =
                CSVParser.parse(String.join("\n", lines.all().subList(header, lines.size())) + "\n", format)) {
            for (CSVRecord record : parser) {
                List<String> cells = record.stream().map(String::strip).toList();
                if (index == header || isHeader(cells)) {
                    header(cells, lines.place(index));
                } else if (!cells.stream().allMatch(String::isEmpty)) {
                    row(cells, index);
                }
                index = header + (int) parser.getCurrentLineNumber();
            }
        } catch (IOException | UncheckedIOException _) {
            throw lines.place(index)
                    .refuse("a quoted cell does not end where it should; the file is truncated or damaged");
        }
        CsvNumbers style =
                new CsvNumbers(numbers, headerMark.or(() -> delimiter == ',' ? Optional.of('.') : Optional.empty()));
        return rows.stream().map(row -> row.apply(style)).toList();
    }

    private void header(List<String> cells, Place place) {
        columns.clear();
        params.clear();
        width = cells.size();
        for (int i = 0; i < cells.size(); i++) {
            Matcher param = PARAM.matcher(cells.get(i));
            String name = columnName(cells.get(i));
            if (name.equals("metric")) {
                throw place.refuse(
                        "this CSV was derived from results, and is not JMH's; name the run folder or JMH's own file");
            }
            if (param.matches()
                    ? params.put(paramName(param), i) != null
                    : KNOWN.contains(name) && columns.put(name, i) != null) {
                throw place.refuse("the column " + Place.quote(cells.get(i)) + " comes twice");
            }
            Matcher confidence = CONFIDENCE.matcher(cells.get(i));
            if (confidence.find()) {
                headerMark = Optional.of(confidence.group(1).charAt(0));
            }
        }
        Limits.checkParameters(params.size(), place);
        for (String needed : List.of("benchmark", "mode", "score", "unit")) {
            if (!columns.containsKey(needed)) {
                throw place.refuse("the header has no " + needed
                        + " column; JMH writes Benchmark, Mode, Threads, Samples, Score, Score Error and Unit");
            }
        }
    }

    /** A header that was retyped in capitals has lost the name's own case. */
    private static String paramName(Matcher header) {
        return header.group().startsWith("PARAM") ? header.group(1).toLowerCase(Locale.ROOT) : header.group(1);
    }

    /** JMH quotes its header. Without those quotes the file has been through a spreadsheet, which reformats values. */
    private String paramValue(String value, Place place) {
        if (resaved && GROUPED.matcher(value).matches() && (value.indexOf('.') < 0 || delimiter == ';')) {
            throw place.refuse(
                    "cannot tell whether the parameter " + Place.quote(value)
                            + " is a number that a spreadsheet grouped; save it without grouping, or use the file as JMH wrote it");
        }
        return resaved && (value.equals("TRUE") || value.equals("FALSE")) ? value.toLowerCase(Locale.ROOT) : value;
    }

    private void row(List<String> cells, int index) {
        Place place = lines.place(index);
        String name = cell(cells, "benchmark");
        if (cell(cells, "mode").isEmpty() && cell(cells, "unit").isEmpty() && !Printed.looksLikeBenchmark(name)) {
            return;
        }
        // Spreadsheets drop empty cells from the end of a line, but only parameters can be empty there.
        if (cells.size() <= Collections.max(columns.values()) || (cells.size() < width && lines.mayBeCut(index))) {
            throw place.refuse("this row has " + cells.size() + " cells and the header " + width
                    + "; the file is truncated or damaged");
        }
        if (cells.stream().skip(width).anyMatch(cell -> !cell.isEmpty())
                || COUNT.matcher(cell(cells, "unit")).matches()) {
            throw place.refuse("this row has more cells than the header; a decimal comma or a parameter needs quotes");
        }
        Map<String, String> values = new HashMap<>();
        params.forEach((param, column) -> {
            String value = column < cells.size() ? cells.get(column) : "";
            if (!value.isEmpty()) {
                values.put(param, paramValue(value, place));
            }
        });
        int threads = (int) Math.min(Integer.MAX_VALUE, count(cells, "threads", place));
        RowKey key = new RowKey(name, RowBuilder.mode(cell(cells, "mode"), place), threads, values, "");
        long samples = count(cells, "samples", place);
        String unit = cell(cells, "unit");
        CsvNumbers.Cell score = new CsvNumbers.Cell(cell(cells, "score"), place);
        Limits.checkRows(rows.size(), place);
        numbers.add(score);
        numbers.add(new CsvNumbers.Cell(cell(cells, "error"), place));
        rows.add(style -> Printed.of(place, key, samples, style.parse(score), unit));
    }

    private long count(List<String> cells, String column, Place place) {
        String text = cell(cells, column);
        Matcher count = COUNT.matcher(text.isEmpty() ? "0" : text);
        if (!count.matches()) {
            throw place.refuse("the " + column + " cell " + Place.quote(text) + " is not a count");
        }
        return Long.parseLong(count.group(1).replaceAll("\\D", ""));
    }

    private String cell(List<String> cells, String column) {
        int index = columns.getOrDefault(column, cells.size());
        return index < cells.size() ? cells.get(index) : "";
    }
}
