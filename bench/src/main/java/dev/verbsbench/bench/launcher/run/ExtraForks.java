package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.binding.CBinding;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.stats.Precision;
import dev.verbsbench.results.internal.table.NumberText;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Chooses the forks that follow the planned ones: for rows that are not yet precise enough, or that the gate cannot decide. */
final class ExtraForks {
    private static final Duration BUDGET_PER_GROUP = Duration.ofSeconds(45);
    private static final Duration LARGEST_BUDGET = Duration.ofSeconds(285);

    private final Plan plan;
    private final PrecisionOptions options;
    private final Function<Run, ? extends Collection<RowKey>> undecided;
    private final Supplier<Duration> elapsed;

    private Duration budget = Duration.ZERO;
    private Set<RowKey> imprecise = Set.of();
    private Set<RowKey> unjudged = Set.of();

    /** {@code elapsed} is the time that the run has taken. */
    ExtraForks(
            Plan plan,
            PrecisionOptions options,
            Function<Run, ? extends Collection<RowKey>> undecided,
            Supplier<Duration> elapsed) {
        this.plan = plan;
        this.options = options;
        this.undecided = undecided;
        this.elapsed = elapsed;
    }

    /** What the run may take, if the planned forks of that many groups take {@code planned}. A long run still gets some. */
    Duration budget(long groups, Duration planned) {
        Duration usual = Collections.min(List.of(BUDGET_PER_GROUP.multipliedBy(groups), LARGEST_BUDGET));
        return options.budget().orElse(Collections.max(List.of(usual, andAQuarter(planned))));
    }

    /** Call it when the planned forks are done. */
    void begin(List<MeasuredRow> rows) {
        budget = budget(rows.stream().map(MeasuredRow::group).distinct().count(), elapsed.get());
    }

    /**
     * The next pass: of each group that needs a fork, the row with the fewest. Its fork is a sample of the others too. A
     * group that is far from its precision gets two forks.
     */
    List<MeasuredRow> next(List<MeasuredRow> rows, Run saved) {
        imprecise = Set.copyOf(Precision.rowsShortOf(saved, options.precision(), CBinding.NAME));
        unjudged = Set.copyOf(undecided.apply(saved));
        Set<RowKey> far = Set.copyOf(Precision.rowsWiderThan(saved, 2 * options.precision(), CBinding.NAME));
        return rows.stream()
                .map(MeasuredRow::group)
                .distinct()
                .flatMap(group -> group.stream()
                        .filter(this::isDue)
                        .sorted(Comparator.comparingInt(row -> row.forks().size()))
                        .limit(group.stream().map(this::key).anyMatch(far::contains) ? 2 : 1))
                .toList();
    }

    /** Whether the row needs a fork, and there is time for it. The gate gets a quarter more than the default budget. */
    boolean isDue(MeasuredRow row) {
        Duration end = elapsed.get().plus(row.forkTime());
        Duration forGate = options.budget().orElse(andAQuarter(budget));
        return (imprecise.contains(key(row)) && end.compareTo(budget) <= 0)
                || (unjudged.contains(key(row)) && end.compareTo(forGate) <= 0);
    }

    String progress() {
        return "[" + elapsed.get().toSeconds() + " s of " + budget.toSeconds() + " s" + "] Adding forks. "
                + "Rows not yet within " + target() + ": " + imprecise.size()
                + (unjudged.isEmpty() ? "" : "; undecided: " + unjudged.size());
    }

    /** What to tell the user at the end. */
    Optional<String> note(boolean resumed) {
        return imprecise.isEmpty()
                ? Optional.empty()
                : Optional.of("Rows not within " + target() + " after "
                        + elapsed.get().toSeconds() + " s: " + imprecise.size()
                        + (resumed
                                ? ". Rows from before the run was resumed get no more forks; a new run would add them."
                                : ". A larger --time-budget gives them more forks."));
    }

    private String target() {
        return NumberText.exact(Math.round(options.precision() * 1e6) / 1e4) + "%";
    }

    private RowKey key(MeasuredRow row) {
        return plan.key(row.task().row(), row.task().jvm());
    }

    private static Duration andAQuarter(Duration time) {
        return time.plus(time.dividedBy(4));
    }
}
