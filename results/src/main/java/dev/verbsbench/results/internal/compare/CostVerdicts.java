package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.stats.Costs;
import dev.verbsbench.results.internal.stats.Welch;
import java.util.List;
import java.util.Optional;

/** Tests the {@linkplain Costs times} of rows of one run against each other. The gate would blame the machine for a change that C shares. */
public record CostVerdicts(Costs costs) {
    /** The smallest change that matters, as a fraction. */
    public static final double THRESHOLD = Thresholds.DEFAULT.overall();

    private static final Metric TIME = new Metric("time", "ns/op", Double.NaN, List.of());

    public static RowPair pair(Row base, Row other) {
        return new RowPair(Optional.of(base), Optional.of(other));
    }

    /** Whether the two times differ, by however little. */
    public static boolean isSignificant(Change change) {
        return change.pAdjusted() < Judge.ALPHA;
    }

    /** A change in nanoseconds for each pair, with Holm's correction across them. */
    public List<Change> of(List<RowPair> pairs) {
        return Judge.decideTogether(pairs.stream().map(this::measure).toList());
    }

    private Change measure(RowPair rows) {
        Row base = rows.base().orElseThrow();
        Row other = rows.next().orElseThrow();
        Optional<Welch> test = base.key().withoutBinding().equals(other.key().withoutBinding())
                        && costs.overhead(base).isPresent()
                        && costs.overhead(other).isPresent()
                ? ofRatios(rows)
                : costs.logTime(base).flatMap(first -> costs.logTime(other).map(second -> Welch.test(first, second)));
        Change change = Change.blank(rows, TIME, false, THRESHOLD)
                .withEffect(new Effect(
                        costs.nanoseconds(base),
                        costs.nanoseconds(other),
                        costs.forks(base),
                        costs.forks(other),
                        test.isPresent(),
                        test));
        return test.isPresent() ? change : change.with(Verdict.UNREPLICATED, "");
    }

    /** Two bindings of one benchmark share their time of C, so its error plays no part. */
    private static Optional<Welch> ofRatios(RowPair rows) {
        return PairedSides.of(rows)
                .map(PairedSides::ratio)
                .orElseGet(() -> Optional.of(Effect.between(ratio(rows.base()), ratio(rows.next()))))
                .filter(Effect::logScale)
                .flatMap(Effect::test);
    }

    private static Metric ratio(Optional<Row> row) {
        return row.flatMap(each -> each.metric(Metric.PAIRED_RATIO)).orElseThrow();
    }
}
