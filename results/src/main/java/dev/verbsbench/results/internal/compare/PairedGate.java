package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.model.Groups;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The default gate for rows with shared forks that never wait. It judges each on several measures, and gives the change of
 * the one that decides. Every other row it leaves to {@link GateRules}.
 */
final class PairedGate {
    private static final Comparator<Change> MOST_URGENT = Comparator.comparing(
            (Change change) -> change.cause().map(Cause::ordinal).orElse(Integer.MAX_VALUE));

    private final Policy policy;
    private final GateRules rules;
    private final boolean judgesInstructions;

    /** For a row of the binding {@code c}, the times are a sibling's. */
    private final IdentityHashMap<RowPair, PairedSides> times = new IdentityHashMap<>();

    private final IdentityHashMap<RowPair, Change> allocations = new IdentityHashMap<>();

    PairedGate(Run base, Run next, List<RowPair> pairs, Policy policy, GateRules rules, boolean judgesInstructions) {
        this.policy = policy;
        this.judgesInstructions = judgesInstructions;
        this.rules = rules;
        List<RowPair> candidates = pairs.stream()
                .filter(pair ->
                        policy.isDefaultGate() && pair.isWhole() && !pair.any().isLatencyOrBandwidth())
                .toList();
        Map<Row.Identity, Row> baseSiblings = siblings(base);
        Map<Row.Identity, Row> newSiblings = siblings(next);
        for (RowPair pair : candidates) {
            RowPair timed = pair.isOfC()
                    ? new RowPair(
                            pair.base().map(row -> baseSiblings.get(family(row))),
                            pair.next().map(row -> newSiblings.get(family(row))))
                    : pair;
            PairedSides.of(timed).ifPresent(sides -> times.put(pair, sides));
        }
        List<Judge.Case> allocating = candidates.stream()
                .filter(pair -> pair.any().sharesForks())
                .filter(pair ->
                        pair.base().orElseThrow().metric(Metric.PAIRED_ALLOC).isPresent())
                .map(pair -> new Judge.Case(pair, Metric.PAIRED_ALLOC))
                .toList();
        new Judge(policy, true).judge(allocating).forEach(change -> allocations.put(change.rows(), change));
    }

    /** Of each benchmark's bindings, the one with the most samples of the twin. */
    private static Map<Row.Identity, Row> siblings(Run run) {
        return run.rows().stream()
                .filter(Row::sharesForks)
                .collect(Collectors.toMap(
                        PairedGate::family,
                        row -> row,
                        (first, second) ->
                                TwinTimes.forks(second).length > TwinTimes.forks(first).length ? second : first));
    }

    private static Row.Identity family(Row row) {
        return new Row.Identity(row.key().withoutBinding(), row.device());
    }

    boolean covers(RowPair pair) {
        return times.containsKey(pair);
    }

    /** The metrics of a row that Holm's correction takes together with those of the other rows. */
    List<String> testedMetrics(RowPair pair) {
        return covers(pair) && !pair.isOfC() ? List.of(Metric.PAIRED_RATIO) : policy.metrics();
    }

    /** The logarithm of the change in the row's cost. */
    double logCost(Change tested) {
        if (!covers(tested.rows())) {
            return tested.logCost();
        }
        return tested.rows().isOfC() ? sides(tested).twinShift() : sides(tested).timeShift();
    }

    /** Takes a change of one of {@link #testedMetrics}. */
    Change decide(Change tested) {
        RowPair rows = tested.rows();
        if (!policy.isDefaultGate()
                || !rows.isWhole()
                || rows.any().isLatencyOrBandwidth()
                || tested.verdict() == Verdict.INCOMPARABLE) {
            return rules.apply(tested);
        }
        boolean ofC = covers(rows) && rows.isOfC();
        Optional<InstructionRule> counts = InstructionRule.of(
                        ofC ? sides(tested).rows() : rows)
                .filter(_ -> judgesInstructions)
                .filter(rule -> !rule.rows().differsInPairing() && !(ofC && rows.differsInCpu()));
        String countName = ofC ? Metric.PAIRED_C_INSTRUCTIONS : Metric.PAIRED_INSTRUCTIONS;
        double countThreshold = policy.thresholds().ofInstructions(rows.any().key());
        Optional<Change> instructions = counts.map(rule -> rules.strictly(rule.judge(
                Change.blank(rows, rule.rows().any().metric(countName).orElseThrow(), true, countThreshold))));
        Optional<Change> twin = covers(rows)
                ? Optional.of(twin(
                        tested,
                        counts.filter(rule -> rule.twinRose(countThreshold)).isPresent()))
                : Optional.empty();
        Change time = ofC ? rules.strictly(twin.orElseThrow()) : time(tested);
        return Stream.of(
                        instructions,
                        Optional.of(time),
                        Optional.ofNullable(allocations.get(rows)).map(rules::apply),
                        twin,
                        fastestScore(tested))
                .flatMap(Optional::stream)
                .filter(change -> change.cause().isPresent())
                .min(MOST_URGENT)
                .or(() -> instructions.filter(
                        change -> change.verdict() == Verdict.IMPROVED && time.verdict() == Verdict.EQUIVALENT))
                .orElse(time);
    }

    private Change time(Change tested) {
        return covers(tested.rows()) && tested.judged()
                ? rules.strictly(RatioRule.judge(tested, sides(tested)))
                : rules.apply(tested);
    }

    private Change twin(Change tested, boolean countRose) {
        PairedSides sides = sides(tested);
        Metric metric = new Metric(Metric.PAIRED_C, "ns/op", sides.base().twinNs(), List.of());
        return new TwinRule(sides).judge(Change.blank(tested.rows(), metric, true, tested.threshold()), countRose);
    }

    private Optional<Change> fastestScore(Change tested) {
        return covers(tested.rows()) && !tested.rows().isOfC()
                ? FastestScoreRule.judge(sides(tested), tested.threshold())
                : Optional.empty();
    }

    private PairedSides sides(Change change) {
        return Objects.requireNonNull(times.get(change.rows()));
    }

    /** What the rows show together, though none may show it alone. */
    List<Reason> ofSuites(List<Change> tested) {
        List<Reason> reasons = new ArrayList<>(rules.ofSuites(
                tested.stream().filter(change -> !covers(change.rows())).toList()));
        List<Change> bindings = tested.stream()
                .filter(change -> covers(change.rows()) && !change.rows().isOfC() && change.judged())
                .toList();
        suites(bindings.stream().filter(change -> sides(change).inSameState()))
                .forEach(suite -> ofRatios(suite).ifPresent(reasons::add));
        suites(bindings.stream().flatMap(change -> fastestScore(change).stream()))
                .forEach(suite -> FastestScoreRule.ofSuite(suite).ifPresent(reasons::add));
        return reasons;
    }

    private static Stream<List<Change>> suites(Stream<Change> changes) {
        return Groups.by(changes.toList(), Change::threshold).stream()
                .filter(suite -> suite.size() >= GateRules.SMALLEST_SUITE);
    }

    private Optional<Reason> ofRatios(List<Change> suite) {
        Shift ratio = Shift.ofSuite(suite, suite.getFirst().threshold());
        return ratio.regressed() && suite.stream().mapToDouble(this::logCost).sum() > 0
                ? Optional.of(new Reason(
                        Cause.REGRESSION,
                        "The suite as a whole: " + Metric.PAIRED_RATIO + " " + Shift.percent(ratio.size()) + " over "
                                + suite.size() + " rows; slower code"))
                : Optional.empty();
    }
}
