package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads what perftest's programs print, from one test or several, and from one end or both. */
final class Perftest {
    private static final Pattern SPACES = Pattern.compile("\\s++");
    private static final Pattern HEADER = Pattern.compile("#bytes (?:#sl )?#iterations\\b");
    private static final Pattern RULE = Pattern.compile("-{20,}+");
    private static final Pattern SIDE = Pattern.compile("(Local|Remote) results:");
    private static final Pattern SAMPLE = Pattern.compile("\\d{1,10}, (\\d{1,12}(?:\\.\\d{1,12})?(?:e[+-]\\d\\d)?)");

    private final Lines lines;
    private final List<Row> rows = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();

    /** The figures printed since the last title. Both ends of a bandwidth test print the same ones. */
    private final Set<Map<String, Double>> seen = new HashSet<>();

    private final List<Double> samples = new ArrayList<>();
    private @Nullable PerftestTitle title;
    private List<String> columns = List.of();
    private String side = "";
    private State state = State.OUTSIDE;
    private int start;

    /** Whether the raw samples that come now are kept: with both -U and -H, the second list repeats the first. */
    private boolean sampling;

    private enum State {
        OUTSIDE,
        TITLED,
        AWAITING_FIGURES,
        IN_FIGURES,
        CLOSED
    }

    private Perftest(Lines lines) {
        this.lines = lines;
    }

    static Optional<ResultFile> read(Lines lines) {
        boolean found = IntStream.range(0, lines.size())
                .filter(i -> lines.get(i).contains("#bytes") || lines.get(i).contains("Test"))
                .mapToObj(i -> line(lines, i))
                .anyMatch(line -> HEADER.matcher(line).lookingAt()
                        || PerftestTitle.parse(line).isPresent());
        return found ? Optional.of(new Perftest(lines).read()) : Optional.empty();
    }

    /** The line with single spaces, since perftest aligns with tabs and spaces that editors change. */
    static String line(Lines lines, int index) {
        return SPACES.matcher(lines.console(index).strip()).replaceAll(" ");
    }

    /** Numbers rows that would share a key. They may be the two ends of one test, so they are never forks. */
    static List<Row> numbered(List<Row> rows) {
        Function<Row, List<?>> identity = row -> List.of(row.key(), row.device());
        Map<List<?>, Long> counts = rows.stream().collect(Collectors.groupingBy(identity, Collectors.counting()));
        Map<List<?>, Integer> used = new HashMap<>();
        List<Row> numbered = new ArrayList<>();
        for (Row row : rows) {
            RowKey key = row.key();
            Map<String, String> params = new HashMap<>(key.params());
            if (counts.getOrDefault(identity.apply(row), 0L) > 1) {
                params.put("repeat", "#" + used.merge(identity.apply(row), 1, Integer::sum));
            }
            numbered.add(new Row(
                    new RowKey(key.benchmark(), key.mode(), key.threads(), params, key.jdk()),
                    row.device(),
                    row.vm(),
                    row.metrics(),
                    row.cutShort()));
        }
        return numbered;
    }

    private ResultFile read() {
        for (int i = 0; i < lines.size(); i++) {
            take(line(lines, i), i);
        }
        endTest();
        if (rows.isEmpty()) {
            throw lines.place(start)
                    .refuse(
                            "this perftest run printed no figures: it failed, or it is a server that prints none; save the client's output");
        }
        return new ResultFile(numbered(rows), failures);
    }

    private void take(String line, int index) {
        Matcher sample = SAMPLE.matcher(line);
        Matcher sideTitle = SIDE.matcher(line);
        Optional<PerftestTitle> next = PerftestTitle.parse(line);
        if (sample.matches()) {
            if (sampling) {
                samples.add(Double.parseDouble(sample.group(1)));
            }
        } else if (next.isPresent()) {
            startTest(next.get(), index);
        } else if (HEADER.matcher(line).lookingAt()) {
            startTable(line, index);
        } else if (line.equals("#, cycles")) {
            throw lines.place(index)
                    .refuse("with -C these times are CPU cycles, although the header says usec; run without -C");
        } else if (line.equals("#, usec")) {
            sampling = samples.isEmpty();
            state = State.AWAITING_FIGURES;
        } else if (sideTitle.matches()) {
            side = sideTitle.group(1).equals("Local") ? "local" : "remote";
            seen.clear();
            state = State.AWAITING_FIGURES;
        } else if (RULE.matcher(line).matches()) {
            state = state == State.IN_FIGURES ? State.CLOSED : state;
        } else if (!columns.isEmpty() && !line.isEmpty() && Character.isDigit(line.charAt(0))) {
            takeFigures(line, index);
        } else if (title != null && seen.isEmpty()) {
            title.read(line);
        }
    }

    private void startTest(PerftestTitle next, int index) {
        // A server and a client that share a terminal both print the title before either prints a table.
        if (state != State.TITLED || title == null || !title.text().equals(next.text())) {
            endTest();
        }
        title = next;
        state = State.TITLED;
        start = index;
        columns = List.of();
        side = "";
        seen.clear();
        samples.clear();
    }

    private void startTable(String header, int index) {
        columns = PerftestRow.columns(header, lines.place(index));
        boolean latency = PerftestRow.isLatency(columns);
        // A table that follows a finished one may come from any program, so it does not inherit the title.
        if (title == null || state == State.CLOSED || title.isLatency() != latency) {
            endTest();
            title = PerftestTitle.missing(latency);
            side = "";
            start = index;
        }
        state = State.AWAITING_FIGURES;
    }

    private void takeFigures(String line, int index) {
        Place place = lines.place(index);
        if (title == null || !PerftestRow.fits(line, columns)) {
            if (state == State.CLOSED) {
                return;
            }
            throw place.refuse("found " + Place.quote(line) + " in place of the " + columns.size()
                    + " numbers that perftest's header names; save its output unchanged");
        }
        if (lines.mayBeCut(index)) {
            throw place.refuse("the file ends within this line of figures; copy the table with its closing line");
        }
        PerftestRow figures = PerftestRow.parse(line, columns, place);
        if (seen.add(figures.cells())) {
            Limits.checkRows(rows.size(), place);
            rows.add(figures.toRow(
                    title,
                    side,
                    samples.stream().mapToDouble(Double::doubleValue).toArray()));
        }
        samples.clear();
        sampling = false;
        state = State.IN_FIGURES;
    }

    private void endTest() {
        if (state != State.OUTSIDE && state != State.CLOSED) {
            failures.add("the perftest run that starts at line " + (start + 1) + " did not finish: "
                    + (state == State.IN_FIGURES ? "its table has no closing line" : "figures are missing"));
        }
    }
}
