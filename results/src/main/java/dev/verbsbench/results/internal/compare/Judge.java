package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.stats.Flag;
import dev.verbsbench.results.internal.stats.Holm;
import dev.verbsbench.results.internal.stats.Welch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Gives verdicts to one family of changes, with Holm's correction across it. */
final class Judge {
    static final double ALPHA = 0.05;

    /** One metric of one pair of rows. */
    record Case(RowPair rows, String metric) {}

    private final Policy policy;
    private final boolean gated;

    Judge(Policy policy, boolean gated) {
        this.policy = policy;
        this.gated = gated;
    }

    /** The changes, in the order of the cases. */
    List<Change> judge(List<Case> cases) {
        return decideTogether(cases.stream().map(this::measure).toList());
    }

    /** Gives their verdicts to those of the changes that have a test. */
    static List<Change> decideTogether(List<Change> family) {
        List<Change> changes = new ArrayList<>(family);
        int[] tested = IntStream.range(0, changes.size())
                .filter(i -> changes.get(i).judged() && !changes.get(i).isCount())
                .toArray();
        double[] adjusted = Holm.adjust(Arrays.stream(tested)
                .mapToDouble(i -> changes.get(i).effect().p())
                .toArray());
        for (int i = 0; i < tested.length; i++) {
            changes.set(tested[i], decide(changes.get(tested[i]), adjusted[i], tested.length));
        }
        return changes;
    }

    private record PreliminaryVerdict(Effect effect, Verdict verdict, String note) {}

    private Change measure(Case subject) {
        RowPair rows = subject.rows();
        Optional<Metric> base = rows.base().flatMap(row -> row.metric(subject.metric()));
        Optional<Metric> next = rows.next().flatMap(row -> row.metric(subject.metric()));
        Metric shown = base.or(() -> next).orElseThrow();
        Set<Flag> flags = EnumSet.noneOf(Flag.class);
        base.ifPresent(metric -> flags.addAll(Flag.of(rows.base().orElseThrow(), metric)));
        next.ifPresent(metric -> flags.addAll(Flag.of(rows.next().orElseThrow(), metric)));
        PreliminaryVerdict finding = base.isPresent() && next.isPresent()
                ? examine(rows, base.get(), next.get())
                : new PreliminaryVerdict(
                        Effect.oneSided(base, next), base.isEmpty() ? Verdict.ADDED : Verdict.MISSING, "");
        boolean count = Metric.isInstructionCount(subject.metric());
        RowKey key = rows.any().key();
        Change change = new Change(
                rows,
                subject.metric(),
                shown.unit(),
                rows.any().higherIsBetter(shown),
                gated,
                count
                        ? policy.thresholds().ofInstructions(key)
                        : policy.thresholds().of(key),
                finding.effect(),
                Double.NaN,
                finding.verdict(),
                0,
                flags,
                finding.note(),
                Optional.empty());
        return count && change.verdict() != Verdict.INCOMPARABLE
                ? InstructionRule.of(rows).map(rule -> rule.judge(change)).orElse(change)
                : change;
    }

    private PreliminaryVerdict examine(RowPair rows, Metric base, Metric unconverted) {
        Optional<Metric> next = unconverted.in(base.unit());
        Effect untested = Effect.oneSided(Optional.of(base), next);
        if (next.isEmpty()) {
            return new PreliminaryVerdict(
                    untested, Verdict.INCOMPARABLE, unconverted.unit() + " does not convert to " + base.unit());
        }
        String baseDevice = rows.base().orElseThrow().device();
        String newDevice = rows.next().orElseThrow().device();
        if (!policy.allowDifferentDevices()
                && !baseDevice.isEmpty()
                && !newDevice.isEmpty()
                && !baseDevice.equals(newDevice)) {
            return new PreliminaryVerdict(
                    untested, Verdict.INCOMPARABLE, "different devices; see --allow-different-devices");
        }
        List<String> path = rows.pathDifferences();
        if (!policy.allowDifferentDevices() && !path.isEmpty()) {
            return new PreliminaryVerdict(
                    untested,
                    Verdict.INCOMPARABLE,
                    "different " + String.join(", ", path) + "; see --allow-different-devices");
        }
        if (base.isPaired() && !base.name().equals(Metric.PAIRED_ALLOC) && rows.differsInPairing()) {
            return new PreliminaryVerdict(
                    untested, Verdict.INCOMPARABLE, "paired by another method; measure the base again");
        }
        if (Double.isNaN(next.get().mean())) {
            return new PreliminaryVerdict(untested, Verdict.MISSING, "the new side has no score");
        }
        if (Double.isNaN(base.mean())) {
            return new PreliminaryVerdict(untested, Verdict.INCOMPARABLE, "the base has no score");
        }
        Effect effect = Optional.of(rows)
                .filter(_ -> base.name().equals(Metric.PAIRED_RATIO))
                .flatMap(PairedSides::of)
                .flatMap(PairedSides::ratio)
                .orElseGet(() -> Effect.between(base, next.get()));
        if (effect.test().isPresent()) {
            return new PreliminaryVerdict(effect, Verdict.INCONCLUSIVE, "");
        }
        boolean noForkData = effect.baseForks() == 0 || effect.newForks() == 0;
        if (rows.any().key().isFromCTool()) {
            return new PreliminaryVerdict(
                    effect, Verdict.UNREPLICATED, "one run on a side; give several files with --pool");
        }
        return new PreliminaryVerdict(
                effect,
                Verdict.UNREPLICATED,
                noForkData ? "no per-fork data; use JMH's JSON" : "one fork; run with -f 5");
    }

    /** The verdict on a change that has a test. */
    static Change decide(Change change, double pAdjusted, int familySize) {
        Effect effect = change.effect();
        Welch test = effect.test().orElseThrow();
        Estimate shift = test.difference();
        double lower = effect.lowerEdge(change.threshold(), change.unit());
        double upper = effect.upperEdge(change.threshold(), change.unit());
        boolean beyond = shift.value() < lower || shift.value() > upper;
        Verdict verdict = Verdict.INCONCLUSIVE;
        int forksNeeded = 0;
        if (beyond && pAdjusted < ALPHA) {
            verdict = (shift.value() > 0) == change.higherIsBetter() ? Verdict.IMPROVED : Verdict.REGRESSED;
        } else if (shift.low() >= lower && shift.high() <= upper) {
            verdict = Verdict.EQUIVALENT;
        } else {
            int needed = beyond
                    ? test.forksToResolve(Math.abs(shift.value()), ALPHA / familySize)
                    : test.forksToResolve(Math.min(upper - shift.value(), shift.value() - lower), ALPHA);
            int oneMore = Math.min(effect.baseForks(), effect.newForks()) + 1;
            forksNeeded = Math.max(needed, Math.max(oneMore, Change.SAFE_FORKS));
        }
        return new Change(
                change.rows(),
                change.metric(),
                change.unit(),
                change.higherIsBetter(),
                change.gated(),
                change.threshold(),
                effect,
                pAdjusted,
                verdict,
                forksNeeded,
                change.flags(),
                change.note(),
                change.cause());
    }
}
