package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.Outcome;
import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Two runs, judged.
 *
 * @param changes the gated ones in the order of the base, then those that are only for information
 * @param savings one for each gated change if the default gate judged two bindings, and otherwise none
 * @param reasons what keeps the gate from passing, beyond the causes of single changes
 * @param warnings what a reader should know before trusting the verdicts
 * @param unselected how many rows of the base the new run was not asked for
 * @param oneSided the rows of benchmarks that the other side's binding or JDK does not offer
 * @param geometricMeanCost of the gated rows' ratios of new to base, with throughputs inverted, so that above 1 is always worse
 */
public record Comparison(
        Run base,
        Run next,
        Policy policy,
        Sides sides,
        List<Change> changes,
        List<Saving> savings,
        List<Reason> reasons,
        List<String> warnings,
        int unselected,
        List<Row> oneSided,
        double geometricMeanCost) {

    /** Judges every row of the two runs. */
    public static Comparison of(Run base, Run next, Policy policy) {
        return of(base, next, policy, Sides.ALL);
    }

    /** Judges the rows that each side takes from its run. Both runs may be the same. */
    public static Comparison of(Run wholeBase, Run wholeNext, Policy policy, Sides sides) {
        Run base = sides.base().select(wholeBase);
        Run next = sides.next().select(wholeNext);
        AbsentRows absent = new AbsentRows(base, next, wholeNext, sides);
        List<RowPair> all = RowPair.match(base, next, sides);
        List<RowPair> selected = all.stream()
                .filter(pair -> pair.next().isPresent() || !absent.isUnselected(pair.any()))
                .toList();
        List<RowPair> pairs =
                selected.stream().filter(pair -> !absent.isOneSided(pair)).toList();
        GateRules rules = new GateRules(pairs, absent, policy);
        PairedGate paired = new PairedGate(base, next, pairs, policy, rules, sides.judgeInstructions(base, next));
        List<Change> tested = new Judge(policy, true)
                .judge(pairs.stream()
                        .flatMap(pair -> cases(pair, paired.testedMetrics(pair)::contains))
                        .toList());
        List<Change> gated = tested.stream().map(paired::decide).toList();
        List<Change> changes = Stream.concat(
                        gated.stream(),
                        new Judge(policy, false)
                                .judge(policy.allMetrics() ? otherCases(pairs, gated, policy) : List.of()).stream()
                                        .map(rules::apply))
                .toList();
        List<Reason> reasons = new ArrayList<>(paired.ofSuites(tested));
        reasons.addAll(ofWholeRuns(base, next, policy, gated));
        return new Comparison(
                base,
                next,
                policy,
                sides,
                changes,
                sides.namesBindings() && policy.isDefaultGate() ? Saving.of(gated, wholeBase.rows()) : List.of(),
                List.copyOf(reasons),
                new ComparisonWarnings(base, next, policy, sides).of(pairs, changes, rules.twins()),
                all.size() - selected.size(),
                selected.stream().filter(absent::isOneSided).map(RowPair::any).toList(),
                Math.exp(tested.stream()
                        .filter(change -> change.ratio().value() > 0)
                        .filter(change -> change.effect().logScale() || Effect.noiseFloor(change.unit()) == 0)
                        .mapToDouble(paired::logCost)
                        .average()
                        .orElse(Double.NaN)));
    }

    private static Stream<Judge.Case> cases(RowPair pair, Predicate<String> wanted) {
        return Stream.concat(pair.base().stream(), pair.next().stream())
                .flatMap(row -> row.metrics().stream())
                .map(Metric::name)
                .distinct()
                .filter(wanted)
                .map(name -> new Judge.Case(pair, name));
    }

    /** The default gate gives one change for each row, and the others one for each of their metrics. */
    private static List<Judge.Case> otherCases(List<RowPair> pairs, List<Change> gated, Policy policy) {
        return policy.isDefaultGate()
                ? gated.stream()
                        .flatMap(change -> cases(change.rows(), name -> !name.equals(change.metric())))
                        .toList()
                : pairs.stream()
                        .flatMap(pair -> cases(pair, name -> !policy.gateOn().contains(name)))
                        .toList();
    }

    private static List<Reason> ofWholeRuns(Run base, Run next, Policy policy, List<Change> gated) {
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
        Set<String> compared = gated.stream()
                .filter(change -> change.judged()
                        || change.verdict() == Verdict.UNREPLICATED
                        || change.verdict() == Verdict.INCOMPARABLE)
                .map(change -> policy.isDefaultGate() ? Metric.PRIMARY : change.metric())
                .collect(Collectors.toSet());
        policy.metrics().stream()
                .filter(metric -> !compared.contains(metric))
                .forEach(metric -> reasons.add(new Reason(
                        Cause.NOTHING_JUDGED,
                        "No row has " + (metric.equals(Metric.PRIMARY) ? "a score" : metric) + " on both sides")));
        return reasons;
    }

    public List<Change> gated() {
        return changes.stream().filter(Change::gated).toList();
    }

    /** The saving of a gated change, if two bindings were judged. */
    public Optional<Saving> savingOf(Change change) {
        return savings.stream()
                .filter(saving -> change.gated()
                        && saving.change().key().equals(change.key())
                        && saving.change().device().equals(change.device()))
                .findFirst();
    }

    /** Whether the default gate chose each row's measure, as it does where the new run has shared forks. */
    public boolean choosesMeasures() {
        return policy.isDefaultGate() && next.rows().stream().anyMatch(Row::sharesForks);
    }

    /** Whether the default gate holds more instructions against a row. */
    public boolean judgesInstructions() {
        return sides.judgeInstructions(base, next);
    }

    /** How many gated changes have the verdict. */
    public long count(Verdict verdict) {
        return gated().stream().filter(change -> change.verdict() == verdict).count();
    }

    /** The rows that are undecided for a reason that more of their forks could cure: the base's too, if it is the same run. */
    public List<RowKey> rowsNeedingForks() {
        boolean oneRun = Sides.isOneRun(base, next);
        return changes.stream()
                .filter(change -> change.needsForks() || (oneRun && change.hasTooManyDisturbedForks()))
                .flatMap(
                        change -> Stream.concat(Stream.of(change.row()), change.baseRow().filter(_ -> oneRun).stream()))
                .map(Row::key)
                .distinct()
                .toList();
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
