package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Mode;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the two lines of figures that ibv_rc_pingpong and our {@code pingpong} print. */
final class Pingpong {
    static final String HEADING = "local address: ++LID \\w++,|(?<!\\d)\\d++ bytes in \\S++ seconds =";

    private static final String DECIMAL = "(\\d{1,12}\\.\\d\\d)";
    private static final Pattern BYTES =
            Pattern.compile("(\\d{1,18}) bytes in " + DECIMAL + " seconds = " + DECIMAL + " Mbit/sec");
    private static final Pattern ITERATIONS =
            Pattern.compile("([1-9]\\d{0,17}) iters in " + DECIMAL + " seconds = " + DECIMAL + " usec/iter");

    private Pingpong() {}

    static List<Row> read(TextLines lines) {
        List<Row> rows = new ArrayList<>();
        Deque<Location> started = new ArrayDeque<>();
        List<TextLine> all = lines.unread();
        for (int i = 0; i < all.size(); i++) {
            TextLine line = all.get(i);
            Matcher bytes = BYTES.matcher(line.heading() ? line.words() : "");
            Matcher iterations = ITERATIONS.matcher(
                    line.heading() && i + 1 < all.size() ? all.get(i + 1).words() : "");
            if (line.heading() && line.text().startsWith("local address:")) {
                started.add(line.location());
            } else if (bytes.matches() && iterations.matches()) {
                started.pollLast();
                lines.take(line.location(), () -> {});
                Location location = all.get(i + 1).location();
                lines.take(location, () -> rows.add(row(bytes, iterations, location)));
            }
        }
        started.forEach(
                location -> lines.report(location, "this pingpong run did not finish: its figures are missing"));
        return rows;
    }

    private static Row row(Matcher bytes, Matcher iterations, Location location) {
        long size = Long.parseLong(bytes.group(1)) / Long.parseLong(iterations.group(1)) / 2;
        double megabits = Double.parseDouble(bytes.group(3));
        double printed = Double.parseDouble(iterations.group(3));
        // Both figures come from one time and have two decimals, so the larger one has more of its digits.
        double microseconds = megabits > printed ? 2.0 * size * Byte.SIZE / megabits : printed;
        if (Math.abs(microseconds - printed) > 0.011) {
            throw location.refuse("Mbit/sec and usec/iter disagree, so these lines are damaged or from two runs");
        }
        Map<String, String> params = Map.of("size", Long.toString(size));
        RowKey key = new RowKey(RowKey.IBVERBS + "pingpong.roundTrip", Mode.AVERAGE_TIME, 1, params, "");
        return new Row(key, "", "", List.of(new Metric(Metric.PRIMARY, "us/op", microseconds, List.of())), false);
    }
}
