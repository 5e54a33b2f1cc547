package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.Row;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what perftest's programs print, from one test or several, and from one end or both. */
final class Perftest {
    static final String HEADING = "#bytes\\s++(?:#sl\\s++)?#iterations\\b|\\* Waiting for client to connect";

    private static final Pattern RULE = Pattern.compile("-{20,}+");
    private static final String COUNTER = "[\\w/]++=\\d++";
    private static final Pattern SAMPLE = Pattern.compile("\\d{1,10}, (\\d{1,12}(?:\\.\\d{1,12})?(?:e[+-]\\d\\d)?)");

    private final TextLines lines;
    private final List<Row> rows = new ArrayList<>();

    /** The figures printed since the last title. Both ends of a bandwidth test print the same ones. */
    private final Set<Map<String, Double>> seen = new HashSet<>();

    private final List<Double> samples = new ArrayList<>();
    private PerftestTitle title = PerftestTitle.missing(false);
    private List<String> columns = List.of();
    private TableState state = TableState.CLOSED;
    private Location start = new Location("", 0);

    /** Whether a server announced itself before this test. */
    private boolean server;

    /** How many ends print this test here, and how many have printed their header. */
    private int ends;

    private int headers;

    /** Whether the raw samples that come now are kept: with both -U and -H, the second list repeats the first. */
    private boolean sampling;

    private boolean cycles;

    /** Whether the programs that share the title printed different settings, such as two devices. */
    private boolean mixed;

    private enum TableState {
        AWAITING_FIGURES,
        IN_FIGURES,
        INTERRUPTED,
        CLOSED
    }

    private Perftest(TextLines lines) {
        this.lines = lines;
    }

    static List<Row> read(TextLines lines) {
        Perftest reader = new Perftest(lines);
        List<TextLine> all =
                lines.unread().stream().filter(line -> !line.text().isEmpty()).toList();
        for (int i = 0; i < all.size(); i++) {
            if (!RULE.matcher(all.get(i).text()).matches()) {
                reader.take(all.get(i), all.get(i).words());
            } else if (reader.state == TableState.IN_FIGURES
                    && (i + 1 == all.size() || !opens(all.get(i), all.get(i + 1)))) {
                reader.state = TableState.CLOSED;
            }
        }
        reader.startTest(reader.title, reader.start, 0);
        return reader.rows;
    }

    /** The rule above a title opens that test. It does not close the table of one that was killed. */
    private static boolean opens(TextLine rule, TextLine below) {
        return PerftestTitle.parse(below.words()).isPresent()
                && (rule.prefix().equals(below.prefix())
                        || rule.location().line() + 1 == below.location().line());
    }

    private void take(TextLine line, String text) {
        Matcher sample = SAMPLE.matcher(text);
        Optional<PerftestTitle> next = PerftestTitle.parse(text);
        // The other end may print its figures below the closing line.
        boolean late = ends > 1 && text.split(" ", -1).length == columns.size();
        mixed |= ends > 1 && title.contradicts(text);
        if (sample.matches()) {
            samples.addAll(sampling ? List.of(Double.parseDouble(sample.group(1))) : List.of());
        } else if (next.isPresent()) {
            // A server and a client that share a terminal both print the title before either prints a table.
            if (ends > 0 && headers == 0 && title.name().equals(next.get().name())) {
                ends++;
            } else {
                startTest(next.get(), line.location(), 1);
            }
        } else if (line.heading() && text.startsWith("* Waiting")) {
            startTest(title, start, 0);
            server = true;
        } else if (line.heading() && text.startsWith("#bytes")) {
            columns = List.of();
            lines.take(line.location(), () -> startTable(line));
        } else if (text.equals("#, cycles")) {
            cycles = true;
        } else if (text.equals("#, usec")) {
            sampling = samples.isEmpty();
            state = TableState.AWAITING_FIGURES;
        } else if (text.equals("Local results:") || text.equals("Remote results:")) {
            title.settings().put("side", text.startsWith("Local") ? "local" : "remote");
            seen.clear();
            state = TableState.AWAITING_FIGURES;
        } else if (Character.isDigit(line.text().charAt(0))
                && !columns.isEmpty()
                && (state != TableState.CLOSED || late)) {
            lines.take(line.location(), () -> takeFigures(line));
            samples.clear();
            sampling = false;
            state = TableState.IN_FIGURES;
        } else if (state == TableState.IN_FIGURES && ends == 1 && !text.matches(COUNTER)) {
            state = TableState.INTERRUPTED;
        } else if (seen.isEmpty() && state != TableState.CLOSED) {
            title.read(text);
        }
    }

    private void startTable(TextLine header) {
        List<String> titles = PerftestRow.columns(header.words(), header.location());
        boolean latency = PerftestRow.isLatency(titles);
        // A further table may come from any program, so it does not inherit the title.
        if (ends == 0 || (state != TableState.AWAITING_FIGURES && headers >= ends) || title.isLatency() != latency) {
            startTest(PerftestTitle.missing(latency), header.location(), 1);
        }
        columns = titles;
        headers++;
        state = TableState.AWAITING_FIGURES;
    }

    private void takeFigures(TextLine line) {
        if (cycles) {
            throw line.location().refuse("these times are CPU cycles, although the header says usec; run without -C");
        }
        PerftestRow figures = PerftestRow.parse(line, columns);
        if (mixed && seen.stream().anyMatch(figures::differsAtSameSize)) {
            throw line.location()
                    .refuse("programs with different devices or settings mix their lines here, so these figures and"
                            + " those above may be of either; save each program's output to a file of its own");
        }
        if (seen.add(figures.cells()) || ends == 1) {
            rows.add(figures.toRow(title, samples));
        }
    }

    /** Ends the test that is under way. With no ends, none follows. */
    private void startTest(PerftestTitle nextTitle, Location location, int nextEnds) {
        // The server of a read or atomic latency test prints no table. Any other title without one is a run that died.
        int silent = server && title.name().matches("ib_(?:read|atomic)_lat.*") ? 1 : 0;
        if (headers + silent < ends || (headers > 0 && state != TableState.CLOSED)) {
            lines.report(start, "this perftest run did not finish: it has no figures, or their table no closing line");
        }
        server &= ends == 0;
        title = nextTitle;
        start = location;
        state = nextEnds == 0 ? TableState.CLOSED : TableState.AWAITING_FIGURES;
        ends = nextEnds;
        headers = 0;
        columns = List.of();
        cycles = false;
        mixed = false;
        seen.clear();
        samples.clear();
    }
}
