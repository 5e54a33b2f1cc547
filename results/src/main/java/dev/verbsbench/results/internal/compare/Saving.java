package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.Units;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.stats.Instructions;
import dev.verbsbench.results.internal.stats.Overhead;
import dev.verbsbench.results.internal.stats.SameForks;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What one operation saves through another binding. A loss is negative, and what was not measured is NaN.
 *
 * @param baseNs the base's time: that of its overhead table, or else its score
 * @param newNs the new side's; NaN if its ratio to C has another time of C than the base's
 * @param sameForks whether both bindings were timed in the same forks
 */
public record Saving(
        Change change, double baseNs, double newNs, Estimate savedNs, double savedInstructions, boolean sameForks) {
    /** One for each change. Takes all rows of the base's run, whose bindings share one time of C. */
    static List<Saving> of(List<Change> changes, List<Row> baseRows) {
        Map<Row.Identity, Double> twins = Overhead.of(baseRows).stream()
                .collect(Collectors.toMap(Overhead::line, Overhead::cNsPerOp, (first, _) -> first));
        return changes.stream().map(change -> of(change, twins)).toList();
    }

    private static Saving of(Change change, Map<Row.Identity, Double> twins) {
        RowPair rows = change.rows();
        if (!rows.isWhole() || change.verdict() == Verdict.INCOMPARABLE) {
            return new Saving(change, Double.NaN, Double.NaN, Estimate.NONE, Double.NaN, false);
        }
        Row base = rows.base().orElseThrow();
        Row next = rows.next().orElseThrow();
        Optional<PairedSides> paired = PairedSides.of(rows).filter(_ -> !base.isLatencyOrBandwidth());
        double baseNs;
        Estimate ratio;
        if (paired.isPresent()) {
            PairedSides sides = paired.get();
            double before = sides.base().ratio().value();
            Row.Identity line = new Row.Identity(base.key().withoutBinding(), base.device());
            baseNs = before * twins.getOrDefault(line, sides.base().twinNs());
            ratio = sides.ratio()
                    .map(Effect::ratio)
                    .orElse(Estimate.point(sides.next().ratio().value() / before));
        } else {
            boolean rate = Units.isRate(base.primary().unit());
            String unit = rate ? "ops/ns" : "ns/op";
            Optional<Metric> before = base.primary().in(unit);
            Optional<Effect> effect = before.flatMap(first -> next.primary()
                    .in(unit)
                    .map(second -> rate ? Effect.between(second, first) : Effect.between(first, second)));
            baseNs = effect.map(each -> rate ? 1 / each.newValue() : each.baseValue())
                    .orElse(Double.NaN);
            ratio = effect.map(Effect::ratio).orElse(Estimate.NONE);
        }
        boolean sameForks = paired.isPresent() && SameForks.inCommon(base, next);
        return new Saving(
                change,
                baseNs,
                paired.isEmpty() || sameForks ? baseNs * ratio.value() : Double.NaN,
                new Estimate(baseNs * (1 - ratio.value()), baseNs * (1 - ratio.high()), baseNs * (1 - ratio.low())),
                count(base, rows) - count(next, rows),
                sameForks);
    }

    /** Between CPU models only what is added to C compares. */
    private static double count(Row row, RowPair rows) {
        return Instructions.of(row)
                .map(count -> rows.differsInCpu() ? count.added() : count.binding())
                .orElse(Double.NaN);
    }
}
