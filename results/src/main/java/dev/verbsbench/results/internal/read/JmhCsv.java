package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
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
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Reads what JMH writes with {@code -rf csv} or {@code -rf scsv}, also after a spreadsheet has saved it again, and Markdown tables. */
final class JmhCsv {
    private static final Pattern MARKUP = Pattern.compile("`|\\*\\*|\\\\(?=\\p{Punct})");
    private static final Pattern PLUS_MINUS = Pattern.compile("\u00b1|\\+/?-");
    private static final Pattern PARAM = Pattern.compile("(?i)param(?:\\s*+:[\\s_]*+|[\\s_]++)(.+)");
    private static final Pattern ANY_PARAM = Pattern.compile("(?i)(?:param: *+|\\()?+([^)]++)\\)?");
    private static final Pattern CONFIDENCE = Pattern.compile("99([.,])9");
    private static final Pattern GROUPED = Pattern.compile("[1-9]\\d{0,2}([., '])\\d{3}(?:\\1\\d{3}){0,2}");
    private static final Pattern COUNT = Pattern.compile("(\\d{1,15}|\\d{1,3}(?:[., ']\\d{3}){1,4})(?:[.,]0{1,2})?");
    private static final Map<String, String> OTHER_NAMES =
            Map.of("mean", "score", "units", "unit", "cnt", "samples", "mean error", "error", "score error", "error");
    private static final Set<String> KNOWN =
            Set.of("benchmark", "mode", "threads", "samples", "score", "error", "unit");

    private final boolean markdown;
    private final char delimiter;
    private final boolean resaved;
    private final Map<String, Integer> columns = new HashMap<>();
    private final Map<String, Integer> params = new HashMap<>();
    private final List<CsvNumbers.NumberCell> numbers = new ArrayList<>();
    private final List<Function<CsvNumbers, ScoreLine>> rows = new ArrayList<>();
    private Optional<Character> headerMark;
    private int width;

    private JmhCsv(char delimiter, TextLine header) {
        this.delimiter = delimiter;
        this.markdown = delimiter == '|';
        this.headerMark = delimiter == ',' || markdown ? Optional.of('.') : Optional.empty();
        this.resaved = !header.raw().contains("\"Benchmark\"");
    }

    /** The tables with one of these delimiters. Each ends at a tool's heading or, in Markdown, where the bars do. */
    static List<Row> read(TextLines lines, String delimiters) {
        List<TextLine> all = lines.unread();
        List<ScoreLine> printed = new ArrayList<>();
        for (int start = 0, end = 1; start < all.size(); start = end++) {
            TextLine header = all.get(start);
            String text = header.raw().toLowerCase(Locale.ROOT);
            for (char delimiter : text.contains("benchmark") ? delimiters.toCharArray() : new char[0]) {
                if (isHeader(List.of(text.replaceAll("[\"`*]", "").split("[" + delimiter + "]", -1)))) {
                    JmhCsv table = new JmhCsv(delimiter, header);
                    while (end < all.size() && table.goesOn(all.get(end))) {
                        end++;
                    }
                    List<TextLine> own = all.subList(start, end);
                    if (table.markdown) {
                        lines.take(header.location(), () -> printed.addAll(table.read(own)));
                    } else {
                        printed.addAll(table.read(own));
                    }
                    break;
                }
            }
        }
        return ScoreLine.rows(printed, lines, ScoreLine.ScoreGroup::toRow);
    }

    private boolean goesOn(TextLine line) {
        return markdown ? line.raw().contains("|") : !line.heading();
    }

    private static boolean isHeader(List<String> cells) {
        return cells.stream().map(JmhCsv::columnName).toList().containsAll(List.of("benchmark", "mode"));
    }

    private static String columnName(String cell) {
        String name =
                cell.toLowerCase(Locale.ROOT).replaceAll("_|(?s)\\(.*", " ").strip();
        return OTHER_NAMES.getOrDefault(name, name);
    }

    private List<ScoreLine> read(List<TextLine> lines) {
        CSVFormat.Builder plain =
                CSVFormat.RFC4180.builder().setDelimiter(delimiter).setIgnoreSurroundingSpaces(true);
        CSVFormat format = (markdown ? plain.setEscape('\\') : plain).get();
        String text = lines.stream().map(TextLine::raw).collect(Collectors.joining("\n", "", "\n"));
        TextLine line = lines.getFirst();
        try (CSVParser parser = CSVParser.parse(text, format)) {
            for (CSVRecord record : parser) {
                List<String> cells = record.stream()
                        .map(cell -> (markdown ? MARKUP.matcher(cell).replaceAll("") : cell).strip())
                        .toList();
                if (record.getRecordNumber() == 1 || isHeader(cells)) {
                    header(cells, line.location());
                } else {
                    row(cells, line);
                }
                line = lines.get((int) Math.min(parser.getCurrentLineNumber(), lines.size() - 1));
            }
        } catch (IOException | UncheckedIOException _) {
            throw line.location()
                    .refuse("a quoted cell does not end where it should; the file is truncated or damaged");
        }
        CsvNumbers style = CsvNumbers.of(numbers, headerMark);
        return rows.stream().map(row -> row.apply(style)).toList();
    }

    private void header(List<String> cells, Location location) {
        columns.clear();
        params.clear();
        width = cells.size();
        for (int i = 0; i < cells.size(); i++) {
            String name = columnName(cells.get(i));
            // As in JMH's text table, what stands between the name and the mode is a parameter.
            boolean between = (markdown || name.isEmpty())
                    && columns.keySet().equals(Set.of("benchmark"))
                    && !KNOWN.contains(name);
            Matcher param = (between ? ANY_PARAM : PARAM).matcher(cells.get(i));
            if (name.equals("metric")) {
                throw location.refuse("this table was derived from results; name the run folder or JMH's own file");
            }
            if (param.matches()
                    ? params.put(paramName(param), i) != null
                    : KNOWN.contains(name) && columns.put(name, i) != null) {
                throw location.refuse("the column " + Location.quote(cells.get(i)) + " comes twice");
            }
            Matcher confidence = CONFIDENCE.matcher(cells.get(i));
            if (confidence.find()) {
                headerMark = Optional.of(confidence.group(1).charAt(0));
            }
        }
        ReadLimits.checkParameters(params.size(), location);
        for (String needed : List.of("benchmark", "mode", "score", "unit")) {
            if (!columns.containsKey(needed)) {
                throw location.refuse("the header has no " + needed
                        + " column; JMH writes Benchmark, Mode, Threads, Samples, Score, Score Error and Unit");
            }
        }
    }

    /** A header that was retyped in capitals has lost the name's own case. */
    private static String paramName(Matcher header) {
        return header.group().startsWith("PARAM") ? header.group(1).toLowerCase(Locale.ROOT) : header.group(1);
    }

    /** JMH quotes its header. Without those quotes the file has been through a spreadsheet, which reformats values. */
    private String paramValue(String value, Location location) {
        if (resaved && GROUPED.matcher(value).matches() && (value.indexOf('.') < 0 || delimiter == ';')) {
            throw location.refuse(
                    "the parameter " + Location.quote(value) + " may be a number that a spreadsheet grouped;"
                            + " save it without grouping, or use the file as JMH wrote it");
        }
        return resaved && (value.equals("TRUE") || value.equals("FALSE")) ? value.toLowerCase(Locale.ROOT) : value;
    }

    private void row(List<String> cells, TextLine line) {
        Location location = line.location();
        String name = cell(cells, "benchmark");
        if ((cell(cells, "mode") + cell(cells, "unit")).matches("[-:]*+") && !ScoreLine.looksLikeBenchmark(name)) {
            return;
        }
        // Spreadsheets drop empty cells from the end of a line, but only parameters can be empty there.
        if (cells.size() <= Collections.max(columns.values()) || (cells.size() < width && line.mayBeCut())) {
            throw location.refuse("this row has " + cells.size() + " cells and the header " + width
                    + "; the file is truncated or damaged");
        }
        if (cells.stream().skip(width).anyMatch(cell -> !cell.isEmpty())
                || COUNT.matcher(cell(cells, "unit")).matches()) {
            throw location.refuse(
                    "this row has more cells than the header; a decimal comma or a parameter needs quotes");
        }
        Map<String, String> values = new HashMap<>();
        params.forEach((param, column) -> {
            String value = column < cells.size() ? cells.get(column) : "";
            if (!value.isEmpty() && !(markdown && value.equals("N/A"))) {
                values.put(param, paramValue(value, location));
            }
        });
        int threads = (int) Math.min(Integer.MAX_VALUE, count(cells, "threads", location));
        RowKey key = new RowKey(name, RowBuilder.mode(cell(cells, "mode"), location), threads, values, "");
        long samples = count(cells, "samples", location);
        String unit = cell(cells, "unit");
        String[] figures = PLUS_MINUS.split(cell(cells, "score") + "+-" + cell(cells, "error"), -1);
        Arrays.stream(figures).forEach(figure -> numbers.add(new CsvNumbers.NumberCell(figure.strip(), location)));
        CsvNumbers.NumberCell score = new CsvNumbers.NumberCell(figures[0].strip(), location);
        rows.add(style -> score.text().startsWith("\u2248")
                ? ScoreLine.of(location, key, samples, score.text(), unit)
                : ScoreLine.of(location, key, samples, style.parse(score), unit));
    }

    private long count(List<String> cells, String column, Location location) {
        String text = cell(cells, column);
        Matcher count = COUNT.matcher(text.isEmpty() ? "0" : text);
        if (!count.matches()) {
            throw location.refuse("the " + column + " cell " + Location.quote(text) + " is not a count");
        }
        return Long.parseLong(count.group(1).replaceAll("\\D", ""));
    }

    private String cell(List<String> cells, String column) {
        int index = columns.getOrDefault(column, cells.size());
        return index < cells.size() ? cells.get(index) : "";
    }
}
