package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.model.Environment;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.stats.Flag;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Two runs, judged.
 *
 * @param changes the gated ones in the order of the base, then those that are only for information
 */
public record Comparison(Run base, Run next, Policy policy, List<Change> changes) {
    private static final Set<Verdict> NOT_CLEARED =
            EnumSet.of(Verdict.INCONCLUSIVE, Verdict.UNREPLICATED, Verdict.MISSING, Verdict.INCOMPARABLE);

    /** Judges every row of the two runs. */
    public static Comparison of(Run base, Run next, Policy policy) {
        List<Judge.Case> gated = new ArrayList<>();
        List<Judge.Case> others = new ArrayList<>();
        for (RowPair pair : RowPair.match(base, next)) {
            Stream.concat(pair.base().stream(), pair.next().stream())
                    .flatMap(row -> row.metrics().stream())
                    .map(Metric::name)
                    .distinct()
                    .forEach(name -> (policy.gateOn().contains(name) ? gated : others).add(new Judge.Case(pair, name)));
        }
        List<Change> changes = new ArrayList<>(new Judge(policy, true).judge(gated));
        if (policy.allMetrics()) {
            changes.addAll(new Judge(policy, false).judge(others));
        }
        return new Comparison(base, next, policy, List.copyOf(changes));
    }

    public List<Change> gated() {
        return changes.stream().filter(Change::gated).toList();
    }

    /** How many gated changes have the verdict. */
    public long count(Verdict verdict) {
        return changes.stream()
                .filter(change -> change.gated() && change.verdict() == verdict)
                .count();
    }

    /** The geometric mean of the gated ratios, with throughputs inverted, so that above 1 is always worse. */
    public double geometricMeanCost() {
        return Math.exp(gated().stream()
                .filter(change -> change.ratio().value() > 0)
                .filter(change -> change.effect().logScale() || Effect.noiseFloor(change.unit()) == 0)
                .mapToDouble(change -> Math.log(change.ratio().value()) * (change.higherIsBetter() ? -1 : 1))
                .average()
                .orElse(Double.NaN));
    }

    /** Whether this change alone fails the gate. */
    public boolean fails(Change change) {
        boolean notCleared =
                NOT_CLEARED.contains(change.verdict()) || change.flags().contains(Flag.CUT_SHORT);
        return change.gated() && (change.verdict() == Verdict.REGRESSED || (policy.strict() && notCleared));
    }

    /** What the gate says. */
    public Outcome outcome() {
        if (count(Verdict.REGRESSED) > 0) {
            return Outcome.REGRESSION;
        }
        if (!policy.allowPartial()
                && !(base.failures().isEmpty() && next.failures().isEmpty())) {
            return Outcome.PARTIAL_RUN;
        }
        List<Change> judged = gated().stream().filter(Change::judged).toList();
        if (judged.isEmpty()) {
            return Outcome.NOTHING_JUDGED;
        }
        if (!judged.stream().map(Change::metric).collect(Collectors.toSet()).containsAll(policy.gateOn())) {
            return Outcome.METRIC_NOT_JUDGED;
        }
        return changes.stream().anyMatch(this::fails) ? Outcome.NOT_CLEARED : Outcome.PASSED;
    }

    /** What a reader should know before trusting the verdicts. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        Stream.of(base, next)
                .flatMap(run -> run.failures().stream().map(failure -> run.source() + ": " + failure))
                .distinct()
                .forEach(warnings::add);
        if (differ(Environment::host)
                || differ(environment -> environment.peer().getOrDefault("host", ""))
                || differ(environment -> String.join(" ", environment.hosts()))
                || differ(environment -> environment.client().getOrDefault("cpu", ""))) {
            if (!policy.gateOn().stream().allMatch(Set.of(Metric.PAIRED_RATIO, Metric.PAIRED_ALLOC)::contains)) {
                warnings.add(
                        "the runs come from different hosts or CPUs, which the forks' spread does not cover; --gate-on paired.ratio compares the ratio to C instead");
            }
        }
        warnings.addAll(policy.thresholds().unusedRules(List.of(base, next)));
        for (String metric : policy.gateOn()) {
            long without = next.rows().stream()
                    .filter(row -> row.metric(metric).isEmpty())
                    .count();
            if (without > 0) {
                warnings.add(without + " of " + next.rows().size() + " new rows have no " + metric
                        + ", so it does not gate them");
            }
        }
        if (count(Verdict.MISSING) > 0
                && count(Verdict.ADDED) > 0
                && !Set.copyOf(base.jdks()).equals(Set.copyOf(next.jdks()))
                && !(base.hasOneJdk() && next.hasOneJdk())) {
            warnings.add("the JDKs differ, " + base.jdks() + " against " + next.jdks()
                    + "; pair two of them with --base-jdk and --new-jdk");
        }
        if (differ(environment -> environment.device().getOrDefault("connection", ""))) {
            warnings.add(
                    "one run connected through rdma_cm, which chooses the MTU and the timeouts itself, and one did not; give --rdma-cm to both or to neither");
        }
        if (!pairs(base).equals(pairs(next))
                && !base.rows().isEmpty()
                && !next.rows().isEmpty()) {
            warnings.add(
                    "the runs have different pairs of ranks, and a row is compared only with that of the same pair; use the same number of ranks and the same --pairs, or name one folder under pairs/");
        }
        if (gated().stream().anyMatch(Change::needsConfirming)) {
            warnings.add(Change.CONFIRM);
        }
        long cutShort = gated().stream()
                .filter(change -> change.flags().contains(Flag.CUT_SHORT))
                .count();
        if (cutShort > 0) {
            warnings.add("rows with fewer forks or iterations than JMH was asked for, as after a failure: " + cutShort);
        }
        return warnings;
    }

    private static Set<String> pairs(Run run) {
        return run.rows().stream().map(row -> row.key().pair().ranks()).collect(Collectors.toSet());
    }

    private boolean differ(Function<Environment, String> fact) {
        return Stream.of(base, next)
                        .flatMap(run -> run.environments().stream())
                        .map(fact)
                        .filter(value -> !value.isEmpty())
                        .distinct()
                        .count()
                > 1;
    }
}
