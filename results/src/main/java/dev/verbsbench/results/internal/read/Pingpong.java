package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Mode;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the two lines of figures that ibv_rc_pingpong and our {@code pingpong} print. */
final class Pingpong {
    private static final String DECIMAL = "(\\d{1,12}\\.\\d\\d)";
    private static final Pattern BYTES =
            Pattern.compile("(\\d{1,18}) bytes in " + DECIMAL + " seconds = " + DECIMAL + " Mbit/sec");
    private static final Pattern ITERATIONS =
            Pattern.compile("([1-9]\\d{0,17}) iters in " + DECIMAL + " seconds = " + DECIMAL + " usec/iter");

    private Pingpong() {}

    static Optional<ResultFile> read(Lines lines) {
        List<Row> rows = new ArrayList<>();
        int started = 0;
        for (int i = 0; i < lines.size(); i++) {
            if (lines.get(i).contains("local address:")) {
                started++;
            }
            Matcher bytes = BYTES.matcher(lines.get(i).contains("Mbit/sec") ? Perftest.line(lines, i) : "");
            if (bytes.matches()) {
                Matcher iterations = ITERATIONS.matcher(i + 1 < lines.size() ? Perftest.line(lines, i + 1) : "");
                if (!iterations.matches()) {
                    throw lines.place(i)
                            .refuse("pingpong's line with usec/iter does not follow; save its output unchanged");
                }
                Limits.checkRows(rows.size(), lines.place(i));
                rows.add(row(bytes, iterations, lines.place(i)));
            }
        }
        List<String> failures =
                started > rows.size() ? List.of("a pingpong run printed its address but no figures") : List.of();
        return rows.isEmpty() ? Optional.empty() : Optional.of(new ResultFile(Perftest.numbered(rows), failures));
    }

    private static Row row(Matcher bytes, Matcher iterations, Place place) {
        long size = Long.parseLong(bytes.group(1)) / Long.parseLong(iterations.group(1)) / 2;
        double megabits = Double.parseDouble(bytes.group(3));
        double printed = Double.parseDouble(iterations.group(3));
        // Both figures come from one time and have two decimals, so the larger one has more of its digits.
        double microseconds = megabits > printed ? 2.0 * size * Byte.SIZE / megabits : printed;
        if (Math.abs(microseconds - printed) > 0.011) {
            throw place.refuse("Mbit/sec and usec/iter disagree, so these lines are damaged or from two runs");
        }
        RowKey key = new RowKey(
                RowKey.IBVERBS + "pingpong.roundTrip", Mode.AVERAGE_TIME, 1, Map.of("size", Long.toString(size)), "");
        return new Row(key, "", "", List.of(new Metric(Metric.PRIMARY, "us/op", microseconds, List.of())), false);
    }
}
