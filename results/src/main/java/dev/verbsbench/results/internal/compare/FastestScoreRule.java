package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Finds what only the primary score sees, such as the cost of collections. A row with shared forks has few and short forks
 * of its own, so only the fastest iteration counts, and it never fails a build.
 */
final class FastestScoreRule {
    /** Two or three forks can all be in a slow mode, which costs more than {@link Shift#MUCH_WORSE}. */
    private static final double MUCH_WORSE_IN_FEW_FORKS = 0.5;

    private FastestScoreRule() {}

    /** The change of the fastest iteration, if both sides have one. */
    static Optional<Change> judge(PairedSides sides, double threshold) {
        RowPair rows = sides.rows();
        Row row = rows.base().orElseThrow();
        Metric base = row.primary();
        boolean higherIsBetter = row.higherIsBetter(base);
        return rows.next()
                .flatMap(next -> next.primary().in(base.unit()))
                .map(next -> Effect.untested(
                        fastest(base, higherIsBetter),
                        fastest(next, higherIsBetter),
                        base.forks().size(),
                        next.forks().size()))
                .filter(Effect::logScale)
                .map(effect -> judge(Change.blank(rows, base, true, threshold).withEffect(effect), slowness(sides)));
    }

    /** How much slower the new row's own forks were in their paired phase than all forks' estimate, as a factor. */
    private static double slowness(PairedSides sides) {
        Row row = sides.newRow();
        Metric all = row.metric(Metric.PAIRED_BINDING)
                .flatMap(time -> time.in("ns/op"))
                .orElseThrow();
        double own = Arrays.stream(all.forkMeans())
                .limit(row.primary().forks().size())
                .min()
                .orElse(0);
        return Math.max(1, own / (sides.next().ratio().value() * sides.next().twinNs()));
    }

    private static Change judge(Change change, double slowness) {
        boolean few = Math.min(change.effect().baseForks(), change.effect().newForks()) < Change.SAFE_FORKS;
        double limit = Math.max(change.threshold(), few ? MUCH_WORSE_IN_FEW_FORKS : Shift.MUCH_WORSE);
        return change.isWorseBy((1 + limit) * slowness - 1)
                ? change.heldFor(reason(change.rows(), "even the fastest iteration is much worse"))
                : change;
    }

    /** Takes what {@link #judge} gave for rows of one threshold. */
    static Optional<Reason> ofSuite(List<Change> suite) {
        Shift shift = Shift.ofSuite(suite, suite.getFirst().threshold());
        String text = "The suite as a whole: fastest primary scores " + Shift.percent(shift.size()) + " over "
                + suite.size() + " rows";
        return Optional.of(reason(suite.getFirst().rows(), text)).filter(_ -> shift.suspect());
    }

    private static Reason reason(RowPair rows, String text) {
        return rows.busy().isEmpty()
                ? new Reason(Cause.SUSPECT, text)
                : new Reason(Cause.BUSY_MACHINE, text + ", but " + rows.busy());
    }

    private static double fastest(Metric score, boolean higherIsBetter) {
        return score.forks().stream()
                .flatMapToDouble(fork -> Arrays.stream(fork.iterations()))
                .filter(Double::isFinite)
                .reduce(higherIsBetter ? Math::max : Math::min)
                .orElse(Double.NaN);
    }
}
