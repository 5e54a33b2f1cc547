package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.Outcome;
import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Two runs, judged.
 *
 * @param changes the gated ones in the order of the base, then those that are only for information
 * @param reasons what keeps the gate from passing, beyond the causes of single changes
 * @param warnings what a reader should know before trusting the verdicts
 * @param unselected how many rows of the base the new run was not asked for
 */
public record Comparison(
        Run base,
        Run next,
        Policy policy,
        List<Change> changes,
        List<Reason> reasons,
        List<String> warnings,
        int unselected) {

    /** Judges every row of the two runs. */
    public static Comparison of(Run base, Run next, Policy policy) {
        AbsentRows absent = new AbsentRows(base, next);
        List<RowPair> all = RowPair.match(base, next);
        List<RowPair> pairs = all.stream()
                .filter(pair -> pair.next().isPresent() || !absent.isUnselected(pair.any()))
                .toList();
        List<Judge.Case> gated = new ArrayList<>();
        List<Judge.Case> others = new ArrayList<>();
        for (RowPair pair : pairs) {
            Stream.concat(pair.base().stream(), pair.next().stream())
                    .flatMap(row -> row.metrics().stream())
                    .map(Metric::name)
                    .distinct()
                    .forEach(name -> (policy.gateOn().contains(name) ? gated : others).add(new Judge.Case(pair, name)));
        }
        GateRules rules = new GateRules(pairs, absent, policy);
        List<Change> tested = new Judge(policy, true).judge(gated);
        List<Change> changes = Stream.concat(
                        tested.stream(),
                        new Judge(policy, false).judge(policy.allMetrics() ? others : List.of()).stream())
                .map(rules::apply)
                .toList();
        List<Reason> reasons = new ArrayList<>(rules.ofSuites(tested));
        reasons.addAll(ofWholeRuns(base, next, policy, tested));
        return new Comparison(
                base,
                next,
                policy,
                changes,
                List.copyOf(reasons),
                new ComparisonWarnings(base, next, policy).of(pairs, changes, rules.twins()),
                all.size() - pairs.size());
    }

    /** Tests the scores alone, for two settings of one run. The gate would blame the machine for a change that C shares. */
    public static List<Change> ofScores(Run base, Run next) {
        return new Judge(Policy.DEFAULT, true)
                .judge(RowPair.match(base, next).stream()
                        .map(pair -> new Judge.Case(pair, Metric.PRIMARY))
                        .toList());
    }

    private static List<Reason> ofWholeRuns(Run base, Run next, Policy policy, List<Change> tested) {
        List<Reason> reasons = new ArrayList<>();
        if (!policy.allowPartial()) {
            Stream.of(base, next)
                    .filter(run -> !run.failures().isEmpty())
                    .map(run -> new Reason(
                            Cause.PARTIAL_RUN,
                            run.source() + " is not whole: " + run.failures().getFirst()))
                    .distinct()
                    .forEach(reasons::add);
        }
        Set<String> judged =
                tested.stream().filter(Change::judged).map(Change::metric).collect(Collectors.toSet());
        Set<String> compared = tested.stream()
                .filter(change -> change.verdict() == Verdict.UNREPLICATED || change.verdict() == Verdict.INCOMPARABLE)
                .map(Change::metric)
                .collect(Collectors.toSet());
        policy.gateOn().stream()
                .filter(metric -> !judged.contains(metric) && !compared.contains(metric))
                .forEach(metric -> reasons.add(new Reason(
                        Cause.NOTHING_JUDGED,
                        "No row has " + (metric.equals(Metric.PRIMARY) ? "a score" : metric) + " on both sides")));
        return reasons;
    }

    public List<Change> gated() {
        return changes.stream().filter(Change::gated).toList();
    }

    /** How many gated changes have the verdict. */
    public long count(Verdict verdict) {
        return gated().stream().filter(change -> change.verdict() == verdict).count();
    }

    /** The geometric mean of the gated ratios, with throughputs inverted, so that above 1 is always worse. */
    public double geometricMeanCost() {
        return Math.exp(gated().stream()
                .filter(change -> change.ratio().value() > 0)
                .filter(change -> change.effect().logScale() || Effect.noiseFloor(change.unit()) == 0)
                .mapToDouble(Change::logCost)
                .average()
                .orElse(Double.NaN));
    }

    /** Every kind of thing that keeps the gate from passing, most urgent first. */
    public List<Cause> causes() {
        return Stream.concat(
                        reasons.stream().map(Reason::cause),
                        changes.stream().flatMap(change -> change.cause().stream()))
                .distinct()
                .sorted()
                .toList();
    }

    /** What the gate says. */
    public Outcome outcome() {
        return causes().stream().findFirst().map(Cause::outcome).orElse(Outcome.PASSED);
    }
}
