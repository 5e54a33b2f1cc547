package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.model.Fork;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts inputs together. A row that comes more than once is refused, or on request becomes further forks. */
final class Pooling {
    private record Identity(RowKey key, String device) {}

    private record Found(Row row, String source) {}

    private Pooling() {}

    static Run combine(List<Run> runs, boolean pool) {
        refuseCopies(runs);
        Map<Identity, List<Found>> rows = new LinkedHashMap<>();
        for (Run run : runs) {
            for (Row row : run.rows()) {
                rows.computeIfAbsent(new Identity(row.key(), row.device()), _ -> new ArrayList<>(1))
                        .add(new Found(row, run.source()));
            }
        }
        return new Run(
                runs.stream().map(Run::source).collect(Collectors.joining(" + ")),
                runs.stream().map(Run::label).distinct().collect(Collectors.joining(" + ")),
                rows.values().stream()
                        .map(found -> found.size() == 1 ? found.getFirst().row() : merge(found, pool))
                        .toList(),
                runs.stream().flatMap(run -> run.environments().stream()).toList(),
                runs.stream().flatMap(run -> run.failures().stream()).toList());
    }

    /** Tells rows that would share a key apart, by a further parameter. */
    static List<Row> numbered(List<Row> rows) {
        Function<Row, Identity> identity = row -> new Identity(row.key(), row.device());
        Map<Identity, Long> counts = rows.stream().collect(Collectors.groupingBy(identity, Collectors.counting()));
        Map<Identity, Integer> used = new HashMap<>();
        List<Row> numbered = new ArrayList<>();
        for (Row row : rows) {
            RowKey key = row.key();
            Map<String, String> params = new HashMap<>(key.params());
            if (counts.getOrDefault(identity.apply(row), 0L) > 1) {
                params.merge("repeat", "#" + used.merge(identity.apply(row), 1, Integer::sum), String::concat);
            }
            numbered.add(row.withKey(new RowKey(key.benchmark(), key.mode(), key.threads(), params, key.jdk())));
        }
        return numbered;
    }

    private static Row merge(List<Found> found, boolean pool) {
        Row first = found.getFirst().row();
        Set<List<Double>> seen = new HashSet<>();
        for (Found each : found) {
            Row row = each.row();
            if (!row.vm().equals(first.vm())) {
                String both = Location.quote(first.vm()) + " and " + Location.quote(row.vm());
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
        for (Found each : found) {
            for (Metric metric : each.row().metrics()) {
                List<Metric> parts = metrics.computeIfAbsent(metric.name(), _ -> new ArrayList<>());
                String unit = parts.isEmpty() ? metric.unit() : parts.getFirst().unit();
                parts.add(metric.in(unit)
                        .orElseThrow(() ->
                                refuse(each, "cannot be pooled: " + metric.unit() + " does not convert to " + unit)));
            }
        }
        return new Row(
                first.key(),
                first.device(),
                first.vm(),
                metrics.values().stream().map(Pooling::merge).toList(),
                found.stream().anyMatch(each -> each.row().cutShort()),
                found.stream()
                        .flatMap(each -> each.row().settings().entrySet().stream())
                        .distinct()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (a, b) -> a + " and " + b)));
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
                throw new Location(run.source(), 0)
                        .refuse("it has the very same measurements as " + original.source() + "; leave the copy out");
            }
        }
    }

    private static BadInputException refuse(Found found, String cause) {
        return new Location(found.source(), 0).refuse(found.row().key().describe() + " " + cause);
    }
}
