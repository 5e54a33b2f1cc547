package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.stats.Flag;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Turns the verdicts of the statistical tests into what the gate holds against each row, and against the suite. */
final class GateRules {
    /** With fewer rows, their agreement says nothing that the rows do not say themselves. */
    static final int SMALLEST_SUITE = 3;

    private final Policy policy;
    private final AbsentRows absent;
    private final TwinTimes twins;
    private final IdentityHashMap<RowPair, Change> ratios = new IdentityHashMap<>();

    GateRules(List<RowPair> pairs, AbsentRows absent, Policy policy) {
        this.policy = policy;
        this.absent = absent;
        List<RowPair> withTwins = pairs.stream().filter(RowPair::hasTwins).toList();
        List<Judge.Case> paired = withTwins.stream()
                .map(pair -> new Judge.Case(pair, Metric.PAIRED_RATIO))
                .toList();
        List<Change> judged = new Judge(policy, false)
                .judge(paired).stream().filter(Change::judged).toList();
        judged.forEach(ratio -> ratios.put(ratio.rows(), ratio));
        this.twins = TwinTimes.of(withTwins);
    }

    TwinTimes twins() {
        return twins;
    }

    /** The change with its final verdict, and with its cause if it keeps the gate from passing. */
    Change apply(Change tested) {
        Change change = switch (tested.verdict()) {
            case ADDED ->
                tested.baseRow().isPresent()
                        ? tested.heldFor(new Reason(Cause.NO_SCORE, "the base has no score"))
                        : tested;
            case MISSING -> missing(tested);
            case INCOMPARABLE -> tested.heldFor(new Reason(Cause.INCOMPARABLE, tested.note()));
            case UNREPLICATED -> tested.heldFor(new Reason(Cause.UNREPLICATED, tested.note()));
            default -> tested.isCount() ? tested : judged(tested);
        };
        return strictly(change);
    }

    private Change judged(Change tested) {
        return isPaired(tested) ? paired(tested) : unpaired(tested);
    }

    /** Holds a change that is not cleared, if the policy is strict. */
    Change strictly(Change change) {
        boolean cleared =
                change.verdict() != Verdict.INCONCLUSIVE && !change.flags().contains(Flag.CUT_SHORT);
        return policy.strict() && change.cause().isEmpty() && !cleared
                ? change.heldFor(new Reason(Cause.STRICT, change.note()))
                : change;
    }

    private Change missing(Change change) {
        if (change.newRow().isPresent()) {
            String unpaired = change.row().settings().get(Row.UNPAIRED);
            boolean recorded = unpaired != null && change.metric().startsWith(Metric.PAIRED_PREFIX);
            return change.heldFor(
                    new Reason(Cause.NO_SCORE, "the new side has no score" + (recorded ? ": " + unpaired : "")));
        }
        Reason reason = absent.why(change.row());
        boolean allowed = reason.cause() == Cause.MISSING ? policy.allowMissing() : policy.allowPartial();
        return allowed ? change.with(Verdict.MISSING, reason.text()) : change.heldFor(reason);
    }

    private boolean isPaired(Change change) {
        return change.metric().equals(Metric.PRIMARY)
                && change.effect().logScale()
                && ratios.containsKey(change.rows());
    }

    private Change ratioOf(Change change) {
        return Objects.requireNonNull(ratios.get(change.rows()));
    }

    private Change unpaired(Change change) {
        // Ratios of two pairing methods do not compare, but the twin's time still shows the machine's speed.
        double twin = twins.shiftFor(change.rows());
        return unpairedAttribution(Shift.of(change), change, twin)
                .ofUnpaired()
                .map(change::heldFor)
                .orElse(change);
    }

    /** Load and the twins say nothing about bytes or ratios, and a gate on the twin's own time asks for just that. */
    private Attribution unpairedAttribution(Shift shift, Change like, double twin) {
        boolean explained = like.isTime() && !like.metric().equals(Metric.PAIRED_C);
        return new Attribution(
                shift,
                explained ? twin : 0,
                like.threshold(),
                like.isTime() ? like.rows().busy() : "");
    }

    private Change paired(Change change) {
        Change ratioChange = ratioOf(change);
        Shift ratio = Shift.of(ratioChange);
        Attribution attribution = new Attribution(
                Shift.of(change),
                TwinTimes.shiftOf(change.rows()),
                change.threshold(),
                change.rows().busy());
        Optional<Reason> reason = attribution.ofPaired(ratio, twins.spread(), twins.isSteady());
        if (reason.isPresent()) {
            return change.heldFor(reason.get());
        }
        boolean moved = change.verdict() == Verdict.REGRESSED || change.verdict() == Verdict.IMPROVED;
        if (!(moved && attribution.isShared()) && attribution.busy().isEmpty()) {
            return change;
        }
        // A slowdown that C shares may still be the driver's, so it is never called equivalent.
        return change.verdict() == Verdict.REGRESSED
                ? change.with(Verdict.INCONCLUSIVE, "slower machine or driver: " + attribution.evidence(ratio))
                : change.with(ratioChange.verdict(), "judged beside C: " + attribution.evidence(ratio));
    }

    /** Rows count as one suite if they share a metric and a threshold, and all have twins or none has. */
    List<Reason> ofSuites(List<Change> tested) {
        Map<List<Object>, List<Change>> suites = tested.stream()
                .filter(change -> change.effect().logScale() && !change.isCount())
                .filter(change -> isPaired(change)
                        || !change.isTime()
                        || change.rows().busy().isEmpty())
                .collect(Collectors.groupingBy(
                        change -> List.of(change.metric(), change.threshold(), isPaired(change)),
                        LinkedHashMap::new,
                        Collectors.toList()));
        List<Reason> reasons = new ArrayList<>();
        suites.values().stream()
                .filter(suite -> suite.size() >= SMALLEST_SUITE)
                .forEach(suite -> ofSuite(suite).ifPresent(reasons::add));
        return reasons;
    }

    private Optional<Reason> ofSuite(List<Change> suite) {
        Change first = suite.getFirst();
        Shift score = Shift.ofSuite(suite, first.threshold());
        Optional<Reason> reason = isPaired(first)
                ? ofPairedSuite(suite, score)
                : unpairedAttribution(score, first, twins.shift()).ofUnpaired();
        return reason.map(found -> new Reason(
                found.cause(),
                "The suite as a whole: " + (first.metric().equals(Metric.PRIMARY) ? "cost" : first.metric()) + " "
                        + Shift.percent(score.size()) + " over " + suite.size() + " rows"
                        + (found.text().isEmpty() ? "" : "; " + found.text())));
    }

    private Optional<Reason> ofPairedSuite(List<Change> suite, Shift score) {
        double threshold = suite.getFirst().threshold();
        double twin = suite.stream()
                .mapToDouble(change -> TwinTimes.shiftOf(change.rows()))
                .average()
                .orElseThrow();
        String busy = suite.stream()
                .map(change -> change.rows().busy())
                .filter(words -> !words.isEmpty())
                .findFirst()
                .orElse("");
        Shift ratio = Shift.ofSuite(suite.stream().map(this::ratioOf).toList(), threshold);
        return new Attribution(score, twin, threshold, busy).ofPaired(ratio, 0, twins.isSteady());
    }
}
