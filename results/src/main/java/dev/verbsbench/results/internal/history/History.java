package dev.verbsbench.results.internal.history;

import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.compare.Effect;
import dev.verbsbench.results.internal.compare.Thresholds;
import dev.verbsbench.results.internal.history.HistoryFinding.FindingType;
import dev.verbsbench.results.internal.history.Series.SeriesPoint;
import dev.verbsbench.results.internal.model.Environment;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.Row.Identity;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.stats.RunEstimates;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Many runs, as one series per benchmark.
 *
 * @param runs by start time if all of them record it, and otherwise in the order given
 */
public record History(List<Run> runs, List<Series> series) {

    private record RunMetric(int run, Row row, Metric metric, RunEstimates estimates) {
        /** The paired times of two methods do not compare. */
        long method() {
            return metric.isPaired() && !metric.name().equals(Metric.PAIRED_ALLOC) ? row.pairingMethod() : 0;
        }
    }

    /** The primary scores, with the default threshold. */
    public static History of(List<Run> runs) {
        return of(runs, Metric.PRIMARY, Thresholds.DEFAULT);
    }

    /** Follows one metric, and reports the steps and jumps that are larger than the threshold. */
    public static History of(List<Run> given, String metric, Thresholds thresholds) {
        List<Run> runs = given.stream().allMatch(run -> started(run).isPresent())
                ? given.stream()
                        .sorted(Comparator.comparing(run -> started(run).orElseThrow()))
                        .toList()
                : List.copyOf(given);
        boolean ignoreJdk = runs.stream().allMatch(Run::hasOneJdk);
        Map<Identity, List<RunMetric>> entries = new LinkedHashMap<>();
        for (int i = 0; i < runs.size(); i++) {
            RunEstimates estimates = new RunEstimates(runs.get(i));
            for (Row row : runs.get(i).rows()) {
                Optional<Metric> found =
                        row.metric(Metric.named(metric)).filter(measured -> !Double.isNaN(measured.mean()));
                if (found.isPresent()) {
                    // A series outlasts the hosts that its first run was given.
                    RowKey key = row.key().withPair(row.key().pair().withoutHosts());
                    Identity identity = new Identity(ignoreJdk ? key.withJdk("") : key, row.device());
                    entries.computeIfAbsent(identity, _ -> new ArrayList<>())
                            .add(new RunMetric(i, row, found.get(), estimates));
                }
            }
        }
        return new History(
                runs,
                entries.entrySet().stream()
                        .map(entry -> series(entry.getKey(), entry.getValue(), runs, thresholds))
                        .toList());
    }

    private static Series series(Identity identity, List<RunMetric> entries, List<Run> runs, Thresholds thresholds) {
        Metric first = entries.getFirst().metric();
        List<SeriesPoint> points = new ArrayList<>();
        for (RunMetric entry : entries) {
            Run run = runs.get(entry.run());
            Metric metric = entry.metric()
                    .in(first.unit())
                    .orElseThrow(() -> new BadInputException(
                            run.source() + ": " + identity.key().describe() + " is in "
                                    + entry.metric().unit() + ", which does not convert to the " + first.unit()
                                    + " of earlier runs"));
            points.add(new SeriesPoint(
                    entry.run(),
                    run.label(),
                    started(run),
                    entry.row().key().jdk(),
                    metric.forks().size(),
                    entry.estimates().of(entry.row(), metric)));
        }
        boolean higherIsBetter = entries.getFirst().row().higherIsBetter(first);
        List<HistoryFinding> findings = new ArrayList<>();
        int from = 0;
        for (int to = 1; to <= entries.size(); to++) {
            if (to == entries.size()
                    || entries.get(to).method() != entries.get(from).method()) {
                findings.addAll(changes(
                        points.subList(from, to),
                        from,
                        thresholds.of(identity.key()),
                        Effect.noiseFloor(first.unit()),
                        higherIsBetter));
                from = to;
            }
        }
        int last = points.size() - 1;
        int next = points.getLast().run() + 1;
        if (next < runs.size()) {
            findings.add(HistoryFinding.withoutLevels(
                    FindingType.MISSING,
                    last,
                    points.getLast().label(),
                    runs.get(next).label()));
        }
        if (findings.isEmpty()) {
            findings.add(HistoryFinding.withoutLevels(
                    points.size() < Series.MIN_POINTS ? FindingType.TOO_SHORT : FindingType.NONE, last, "", ""));
        }
        return new Series(
                identity.key(),
                identity.device(),
                first.name(),
                first.unit(),
                higherIsBetter,
                List.copyOf(points),
                List.copyOf(findings));
    }

    /** Takes the points of a series from an offset on. */
    private static List<HistoryFinding> changes(
            List<SeriesPoint> points, int offset, double threshold, double floor, boolean higherIsBetter) {
        double[] values =
                points.stream().mapToDouble(point -> point.mean().value()).toArray();
        List<StepDetector.LevelChange> shifts = new ArrayList<>(StepDetector.find(values, threshold, floor));
        Set<Integer> steps =
                shifts.stream().map(StepDetector.LevelChange::index).collect(Collectors.toSet());
        shifts.addAll(JumpDetector.find(values, steps, threshold, floor));
        shifts.sort(Comparator.comparingInt(StepDetector.LevelChange::index));
        List<HistoryFinding> findings = new ArrayList<>();
        for (StepDetector.LevelChange shift : shifts) {
            boolean better = (shift.after() > shift.before()) == higherIsBetter;
            FindingType step = better ? FindingType.IMPROVED : FindingType.REGRESSED;
            FindingType jump = better ? FindingType.JUMP_BETTER : FindingType.JUMP_WORSE;
            findings.add(new HistoryFinding(
                    steps.contains(shift.index()) ? step : jump,
                    offset + shift.index(),
                    points.get(shift.index() - 1).label(),
                    points.get(shift.index()).label(),
                    shift.before(),
                    shift.after(),
                    shift.p()));
        }
        return findings;
    }

    /** The number of such findings in all series. */
    public long count(Predicate<FindingType> kind) {
        return series.stream()
                .flatMap(one -> one.findings().stream())
                .map(HistoryFinding::kind)
                .filter(kind)
                .count();
    }

    private static Optional<Instant> started(Run run) {
        return run.environment().flatMap(Environment::started);
    }
}
