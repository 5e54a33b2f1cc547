package dev.verbsbench.results.internal.stats;

import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.model.Fork;
import dev.verbsbench.results.internal.model.Groups;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.table.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts inputs together. A row that comes more than once is refused, or on request becomes further forks. */
public final class Pooling {

    private record SourcedRow(Row row, String source) {}

    private Pooling() {}

    public static Run combine(List<Run> runs, boolean pool) {
        refuseCopies(runs);
        List<SourcedRow> all = runs.stream()
                .flatMap(run -> run.rows().stream().map(row -> new SourcedRow(row, run.source())))
                .toList();
        return new Run(
                runs.stream().map(Run::source).collect(Collectors.joining(" + ")),
                runs.stream().map(Run::label).distinct().collect(Collectors.joining(" + ")),
                Groups.by(all, found -> found.row().identity()).stream()
                        .map(found -> found.size() == 1 ? found.getFirst().row() : merge(found, pool))
                        .toList(),
                runs.stream().flatMap(run -> run.environments().stream()).toList(),
                runs.stream().flatMap(run -> run.failures().stream()).toList());
    }

    /** Tells rows that would share a key apart, by a further parameter. */
    public static List<Row> numbered(List<Row> rows) {
        Map<Row.Identity, Long> counts =
                rows.stream().collect(Collectors.groupingBy(Row::identity, Collectors.counting()));
        Map<Row.Identity, Integer> used = new HashMap<>();
        List<Row> numbered = new ArrayList<>();
        for (Row row : rows) {
            Map<String, String> params = new HashMap<>(row.key().params());
            if (counts.getOrDefault(row.identity(), 0L) > 1) {
                params.merge("repeat", "#" + used.merge(row.identity(), 1, Integer::sum), String::concat);
            }
            numbered.add(row.withKey(row.key().withParams(params)));
        }
        return numbered;
    }

    private static Row merge(List<SourcedRow> found, boolean pool) {
        Row first = found.getFirst().row();
        Set<List<Double>> seen = new HashSet<>();
        for (SourcedRow each : found) {
            Row row = each.row();
            if (!row.vm().equals(first.vm())) {
                String both = "'" + first.vm() + "' and '" + row.vm() + "'";
                throw refuse(each, "comes from two virtual machines, " + both + "; use compare for those");
            }
            List<Double> measured = row.primary().forks().stream()
                    .flatMapToDouble(fork -> Arrays.stream(fork.iterations()))
                    .boxed()
                    .toList();
            if (measured.size() > 1 && !seen.add(measured)) {
                throw refuse(each, "comes twice with the very same measurements; leave the copy out");
            }
        }
        if (!pool) {
            String other = found.getFirst().source();
            String cause = other.equals(found.get(1).source()) ? "comes twice" : "is also in " + other;
            throw refuse(found.get(1), cause + "; pass --pool to count both as forks of one run");
        }
        Map<String, List<Metric>> metrics = new LinkedHashMap<>();
        boolean sharesForks = found.stream().anyMatch(each -> each.row().sharesForks());
        for (SourcedRow each : found) {
            for (Metric metric : each.row().metrics()) {
                if (metric.isPaired() && sharesForks && !each.row().sharesForks()) {
                    // An earlier method's figures are no samples of the same thing.
                    continue;
                }
                List<Metric> parts = metrics.computeIfAbsent(metric.name(), _ -> new ArrayList<>());
                String unit = parts.isEmpty() ? metric.unit() : parts.getFirst().unit();
                parts.add(metric.in(unit)
                        .orElseThrow(() ->
                                refuse(each, "cannot be pooled: " + metric.unit() + " does not convert to " + unit)));
            }
        }
        Map<String, String> settings = found.stream()
                .flatMap(each -> each.row().settings().entrySet().stream())
                .distinct()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (a, b) -> a + " and " + b));
        List<Metric> merged = metrics.values().stream().map(Pooling::merge).toList();
        boolean cutShort = found.stream().anyMatch(each -> each.row().cutShort());
        return new Row(first.key(), first.device(), first.vm(), merged, cutShort, settings);
    }

    /** A score without per-fork data still came from JVMs of its own, so it counts as one fork. */
    private static Metric merge(List<Metric> parts) {
        List<Fork> forks = parts.stream()
                .flatMap(part -> part.forks().isEmpty() ? Stream.of(Fork.of(part.score())) : part.forks().stream())
                .filter(fork -> Double.isFinite(fork.mean()))
                .toList();
        return new Metric(parts.getFirst().name(), parts.getFirst().unit(), Double.NaN, forks);
    }

    /** A copy would pass for replication, and with no spread between its "forks" any change would look certain. */
    private static void refuseCopies(List<Run> runs) {
        Map<List<?>, Run> seen = new HashMap<>();
        for (Run run : runs.size() > 1 ? runs : List.<Run>of()) {
            Stream<?> means = run.rows().stream()
                    .map(row -> List.of(row.key(), row.device(), row.primary().mean()));
            Run original = seen.put(means.toList(), run);
            if (original != null && !run.rows().isEmpty()) {
                throw refuse(
                        run.source(),
                        "it has the very same measurements as " + original.source() + "; leave the copy out");
            }
        }
    }

    private static BadInputException refuse(SourcedRow found, String cause) {
        return refuse(found.source(), found.row().key().describe() + " " + cause);
    }

    private static BadInputException refuse(String source, String cause) {
        return new BadInputException(Text.printable(source + ": " + cause));
    }
}
