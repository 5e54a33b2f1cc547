package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.Fork;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Units;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * One line of JMH's CSV or text table: a score without per-fork data.
 *
 * @param label the secondary metric's name, or empty on the primary score's line
 * @param samples the number of iterations or, in sample mode, of samples; 0 if the line does not say
 */
record Printed(Place place, RowKey key, String label, long samples, double score, String unit) {
    private static final Pattern QUALIFIED_NAME = Pattern.compile("[\\p{L}_$][\\p{L}\\d_$]*+\\.[\\p{L}_$]\\S*+");

    /** A primary score with its secondary ones. */
    record Group(Printed primary, List<Printed> secondaries) {
        Row toRow() {
            return toRow(primary.key(), "", false, _ -> List.of());
        }

        /** Takes what a console log knows beyond its table. */
        Row toRow(RowKey key, String vm, boolean cutShort, Function<Printed, List<Fork>> forks) {
            RowBuilder builder = new RowBuilder(
                    key,
                    new Metric(Metric.PRIMARY, primary.unit(), primary.score(), forks.apply(primary)),
                    primary.place());
            secondaries.forEach(line ->
                    builder.addSecondary(new Metric(line.label(), line.unit(), line.score(), forks.apply(line))));
            return builder.build(vm, cutShort, primary.samples());
        }
    }

    /** Takes a key whose name may end in a colon and a secondary metric. */
    static Printed of(Place place, RowKey named, long samples, double score, String unit) {
        String[] name = named.benchmark().split(":", 2);
        RowKey key = new RowKey(name[0], named.mode(), named.threads(), named.params(), "");
        return new Printed(place, key, name.length == 1 ? "" : name[1], samples, score, Units.canonical(unit));
    }

    /** Tells a damaged row, which is refused, from a note or a total, which is passed over. */
    static boolean looksLikeBenchmark(String text) {
        return QUALIFIED_NAME.matcher(text).matches();
    }

    /** Gives each secondary score to its row: the one above it, or any with its key if a spreadsheet sorted the lines. */
    static List<Group> group(List<Printed> lines) {
        List<Group> groups = new ArrayList<>();
        Map<RowKey, Group> latest = new HashMap<>();
        Map<RowKey, List<Printed>> waiting = new LinkedHashMap<>();
        for (Printed line : lines) {
            if (line.label().isEmpty()) {

                groups.add(new Group(line, Objects.requireNonNullElseGet(waiting.remove(line.key()), ArrayList::new)));
                latest.put(line.key(), groups.getLast());
            } else {
                Group group = latest.get(line.key());
                (group != null ? group.secondaries() : waiting.computeIfAbsent(line.key(), _ -> new ArrayList<>()))
                        .add(line);
            }
        }
        if (!waiting.isEmpty()) {
            Printed orphan = waiting.values().iterator().next().getFirst();
            throw orphan.place()
                    .refuse("the secondary metric " + Place.quote(orphan.label()) + " has no line with the score of "
                            + orphan.key().shortName());
        }
        return groups;
    }
}
