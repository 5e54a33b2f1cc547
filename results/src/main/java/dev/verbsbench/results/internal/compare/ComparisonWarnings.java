package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.stats.Flag;
import dev.verbsbench.results.internal.stats.Instructions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a reader should know before trusting a comparison's verdicts. */
record ComparisonWarnings(Run base, Run next, Policy policy, Sides sides) {

    List<String> of(List<RowPair> pairs, List<Change> changes, TwinTimes twins) {
        List<String> warnings = new ArrayList<>();
        Stream.of(base, next)
                .flatMap(run -> run.failures().stream().map(failure -> run.source() + ": " + failure))
                .distinct()
                .forEach(warnings::add);
        warnings.addAll(load("base", base));
        warnings.addAll(load("new", next));
        if (Math.abs(twins.shift()) > Math.log1p(policy.thresholds().overall())) {
            warnings.add("the machine or its driver was " + (twins.shift() > 0 ? "slower" : "faster")
                    + " in the new run: the C twins' time changed by " + Shift.percent(twins.shift()));
        }
        warnings.addAll(Differences.of(pairs, sides));
        warnings.addAll(ofUnmatchedRows(changes));
        long halfCounted = pairs.stream()
                .filter(pair -> pair.isWhole() && isCounted(pair.base()) != isCounted(pair.next()))
                .count();
        if (policy.isDefaultGate() && sides.judgeInstructions(base, next) && halfCounted > 0) {
            warnings.add(
                    "rows with instruction counts on one side only, which are judged without them: " + halfCounted);
        }
        List<Change> gated = changes.stream().filter(Change::gated).toList();
        if (gated.stream().anyMatch(Change::needsConfirming)) {
            warnings.add(Change.CONFIRM);
        }
        long cutShort = gated.stream()
                .filter(change -> change.flags().contains(Flag.CUT_SHORT))
                .count();
        if (cutShort > 0) {
            warnings.add("rows with fewer forks or iterations than JMH was asked for, as after a failure: " + cutShort);
        }
        return List.copyOf(warnings);
    }

    private static boolean isCounted(Optional<Row> row) {
        return row.flatMap(Instructions::of).isPresent();
    }

    private static List<String> load(String side, Run run) {
        return run.rows().stream()
                .map(Row::busy)
                .filter(load -> !load.isEmpty())
                .distinct()
                .map(load -> "the " + side + " run's machine was busy: " + load)
                .toList();
    }

    private List<String> ofUnmatchedRows(List<Change> changes) {
        List<String> warnings = new ArrayList<>();
        for (String metric : policy.gateOn()) {
            long without = next.rows().stream()
                    .filter(row -> row.metric(metric).isEmpty())
                    .count();
            if (without > 0) {
                warnings.add(without + " of " + next.rows().size() + " new rows have no " + metric
                        + ", so it does not gate them");
            }
        }
        Set<Verdict> verdicts = changes.stream().map(Change::verdict).collect(Collectors.toSet());
        if (verdicts.containsAll(Set.of(Verdict.MISSING, Verdict.ADDED))
                && !Set.copyOf(base.jdks()).equals(Set.copyOf(next.jdks()))
                && !(base.hasOneJdk() && next.hasOneJdk())) {
            warnings.add("the JDKs differ, " + base.jdks() + " against " + next.jdks()
                    + "; pair two of them with --base-jdk and --new-jdk");
        }
        if (!ranks(base).equals(ranks(next))
                && !base.rows().isEmpty()
                && !next.rows().isEmpty()) {
            warnings.add(
                    "the runs have different pairs of ranks, and a row is compared only with that of the same pair; use the same number of ranks and the same --pairs, or name one folder under pairs/");
        }
        return warnings;
    }

    private static Set<String> ranks(Run run) {
        return run.rows().stream().map(row -> row.key().pair().ranks()).collect(Collectors.toSet());
    }
}
