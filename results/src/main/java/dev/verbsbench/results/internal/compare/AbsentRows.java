package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.internal.model.Environment;
import dev.verbsbench.results.internal.model.Environment.RowFacts;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowFilter;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Says why the new run lacks a row of the base, from what its run folder records. {@code wholeNext} has that run's other bindings too. */
record AbsentRows(Run base, Run next, Run wholeNext, Sides sides) {

    /** Whether the new run was never asked for the row, so that it does not miss it. */
    boolean isUnselected(Row row) {
        return !next.environments().isEmpty()
                && next.environments().stream()
                        .allMatch(environment ->
                                leavesOut(environment, sides.next().counterpart(row.key())));
    }

    /** Whether the row lacks a counterpart only because the other side's binding or JDK does not offer its benchmark. */
    boolean isOneSided(RowPair pair) {
        if (pair.isWhole()) {
            return false;
        }
        if (pair.base().isEmpty()) {
            return sides.namesBindings();
        }
        Row row = pair.any();
        Optional<String> skippedOn =
                entry(Environment::skipped, row).map(entry -> entry.facts().getOrDefault("jdk", ""));
        if (skippedOn.isPresent()) {
            return !skippedOn.get().isEmpty()
                    && (sides.namesBindings()
                            || !sides.base().jdk().equals(sides.next().jdk()));
        }
        return sides.namesBindings()
                && !sides.base().binding().equals(sides.next().binding())
                && wasNeverPlanned(row);
    }

    /** Only a run folder can tell that from a crash: it is whole, and has the benchmark for other bindings alone. */
    private boolean wasNeverPlanned(Row row) {
        Predicate<Row> sameBenchmark =
                other -> other.key().benchmark().equals(row.key().benchmark());
        return !next.environments().isEmpty()
                && next.failures().isEmpty()
                && entry(Environment::rows, row).isEmpty()
                && next.rows().stream().noneMatch(sameBenchmark)
                && wholeNext.rows().stream().anyMatch(sameBenchmark);
    }

    Reason why(Row row) {
        return recorded(Environment::skipped, row)
                .map(reason -> new Reason(Cause.SKIPPED, "skipped: " + reason))
                .or(() -> recorded(Environment::failed, row)
                        .map(reason -> new Reason(Cause.PARTIAL_RUN, "failed: " + reason)))
                .orElse(
                        next.failures().isEmpty()
                                ? new Reason(Cause.MISSING, "not in the new run")
                                : new Reason(Cause.PARTIAL_RUN, "not in the new run, which is not whole"));
    }

    private Optional<String> recorded(Function<Environment, List<RowFacts>> list, Row row) {
        return entry(list, row).map(RowFacts::reason);
    }

    private Optional<RowFacts> entry(Function<Environment, List<RowFacts>> list, Row row) {
        RowKey key = sides.next().counterpart(base.hasOneJdk() ? row.key().withJdk("") : row.key());
        return next.environments().stream()
                .flatMap(environment -> list.apply(environment).stream())
                .filter(entry -> entry.describes(key))
                .findFirst();
    }

    private boolean leavesOut(Environment environment, RowKey key) {
        if (environment.selection().isEmpty()) {
            return false;
        }
        RowFilter selection = environment.selection().get();
        List<String> jdks =
                environment.jdks().stream().map(Environment.JdkEntry::label).toList();
        if (!selection.admits(key) || (base.jdks().containsAll(jdks) && !jdks.contains(key.jdk()))) {
            return true;
        }
        List<RowFacts> planned = Stream.of(environment.rows(), environment.skipped(), environment.failed())
                .flatMap(List::stream)
                .filter(entry -> entry.benchmark().equals(key.benchmark()))
                .toList();
        // Another suite has other values of the same parameters. A benchmark that is gone, or has other parameters, is
        // missed.
        boolean stillOffered = planned.isEmpty()
                ? environment.suite().equals("quick") && selection.includes().isEmpty()
                : planned.getFirst().params().keySet().equals(key.params().keySet());
        return stillOffered
                && planned.stream().noneMatch(entry -> entry.describes(key.withJdk("")))
                && base.environments().stream()
                        .anyMatch(other -> hasMoreSettings(other, environment)
                                || other.selection()
                                        .filter(asked -> askedForMore(asked, selection, planned, key))
                                        .isPresent());
    }

    /** Whether the row is there by the base's own -p or -bm, of whose values the new run's defaults are a part. */
    private static boolean askedForMore(RowFilter base, RowFilter next, List<RowFacts> planned, RowKey key) {
        boolean otherMode = next.modes().isEmpty()
                && isBeyond(
                        base.modes(),
                        key.mode().label(),
                        planned.stream()
                                .map(entry -> entry.facts().getOrDefault("mode", ""))
                                .toList());
        return otherMode
                || key.params().entrySet().stream()
                        .filter(param -> !next.params().containsKey(param.getKey()))
                        .anyMatch(param -> isBeyond(
                                base.params().getOrDefault(param.getKey(), List.of()),
                                param.getValue(),
                                planned.stream()
                                        .map(entry -> entry.params().getOrDefault(param.getKey(), ""))
                                        .toList()));
    }

    private static boolean isBeyond(List<String> asked, String value, List<String> planned) {
        return asked.contains(value)
                && !planned.contains(value)
                && planned.stream().anyMatch(asked::contains);
    }

    private static boolean hasMoreSettings(Environment base, Environment next) {
        // The quick suite has no variations, even when it is named.
        boolean baseMayVary = !base.suite().equals("quick")
                && base.selection().map(RowFilter::variations).orElse(true);
        return !base.suite().equals(next.suite())
                || (baseMayVary && !next.selection().orElseThrow().variations());
    }
}
