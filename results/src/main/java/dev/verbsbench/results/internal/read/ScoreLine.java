package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.Fork;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Units;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * One line of JMH's CSV or text table: a score without per-fork data.
 *
 * @param label the secondary metric's name, or empty on the primary score's line
 * @param samples the number of iterations or, in sample mode, of samples; 0 if the line does not say
 */
record ScoreLine(Location location, RowKey key, String label, long samples, double score, String unit) {
    /** A score for people: in the locale's decimal mark, never grouped, approximate if tiny. Consoles garble the signs. */
    static final String SCORE =
            "(?:\\d{1,30}(?:[.,]\\d{1,30})?|NaN|Infinity|(?:[^\\p{ASCII}]|[?~]){1,3} (?:0|10\\S{1,12}))";

    static final String PLUS_MINUS = "(?:[^\\p{ASCII}]|[?+/-]){1,3}";

    private static final Pattern QUALIFIED_NAME = Pattern.compile("[\\p{L}_$][\\p{L}\\d_$]*+\\.[\\p{L}_$]\\S*+");

    /** A primary score with its secondary ones. */
    record ScoreGroup(ScoreLine primary, List<ScoreLine> secondaries) {
        Row toRow() {
            return toRow(primary.key(), "", false, _ -> List.of());
        }

        /** Takes what a console log knows beyond its table. */
        Row toRow(RowKey key, String vm, boolean cutShort, Function<ScoreLine, List<Fork>> forks) {
            Function<ScoreLine, Metric> metric =
                    line -> new Metric(line.label, line.unit, line.score, forks.apply(line));
            RowBuilder builder = new RowBuilder(key, metric.apply(primary), primary.location());
            secondaries.stream().map(metric).forEach(builder::addSecondary);
            // The percentiles rest on the operations where those were counted, and there are more of them.
            long samples = secondaries.stream().mapToLong(ScoreLine::samples).reduce(primary.samples(), Math::max);
            return builder.build(vm, cutShort, samples);
        }
    }

    /** Takes a key whose name may end in a colon and a secondary metric. */
    static ScoreLine of(Location location, RowKey named, long samples, double score, String unit) {
        String[] name = named.benchmark().split(":", 2);
        RowKey key = new RowKey(name[0], named.mode(), named.threads(), named.params(), "");
        return new ScoreLine(location, key, name.length == 1 ? "" : name[1], samples, score, Units.canonical(unit));
    }

    /** The same for a score as the console shows it. */
    static ScoreLine of(Location location, RowKey named, long samples, String score, String unit) {
        ScoreLine line = of(location, named, samples, Double.NaN, unit);
        return of(location, named, samples, parse(score, line.label(), line.unit()), unit);
    }

    /** Takes text that matches {@link #SCORE}. An order of magnitude is no score, so it gives NaN. */
    static double parse(String text, String label, String unit) {
        if (Character.isDigit(text.charAt(0)) && text.indexOf(' ') < 0) {
            return Double.parseDouble(text.replace(',', '.'));
        }
        // JMH prints every negative number as "about 0" too. Under a thousandth of a byte is no allocation.
        boolean zero =
                text.endsWith(" 0") ? !label.equals(Metric.PAIRED_OVERHEAD) : text.contains(" ") && unit.equals("B/op");
        return zero ? 0 : Double.NaN;
    }

    /** Tells a damaged row, which is reported, from a note or a total, which is passed over. */
    static boolean looksLikeBenchmark(String text) {
        return QUALIFIED_NAME.matcher(text).matches();
    }

    /** Gives each secondary score to its row: the one above it, or any with its key if a spreadsheet sorted the lines. */
    static List<Row> rows(List<ScoreLine> table, TextLines lines, Function<ScoreGroup, Row> toRow) {
        List<ScoreGroup> groups = new ArrayList<>();
        Map<RowKey, List<ScoreLine>> secondaries = new HashMap<>();
        Set<RowKey> scored = new HashSet<>();
        for (ScoreLine line : table) {
            if (line.label().isEmpty() && !scored.add(line.key())) {
                secondaries.remove(line.key());
            }
            List<ScoreLine> own = secondaries.computeIfAbsent(line.key(), _ -> new ArrayList<>());
            if (line.label().isEmpty()) {
                groups.add(new ScoreGroup(line, own));
            } else {
                lines.take(line.location(), () -> own.add(line));
            }
        }
        List<Row> rows = new ArrayList<>();
        groups.forEach(group -> lines.take(group.primary().location(), () -> rows.add(toRow.apply(group))));
        for (ScoreLine line : table) {
            String name = line.key().shortName();
            if (!scored.contains(line.key())) {
                lines.report(line.location(), "this metric has no line with the score of " + name);
            } else if (line.label().isEmpty() && Double.isNaN(line.score())) {
                String cause = " has no score: JMH gives only an order of magnitude where the unit is too coarse";
                lines.report(
                        line.location(), name + cause + "; run with -tu " + (Units.isRate(line.unit()) ? "s" : "ns"));
            }
        }
        return rows;
    }
}
