package dev.verbsbench.results.internal.findings;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.compare.Change;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.compare.CostVerdicts;
import dev.verbsbench.results.internal.compare.Policy;
import dev.verbsbench.results.internal.compare.Sides;
import dev.verbsbench.results.internal.model.Environment;
import dev.verbsbench.results.internal.model.Groups;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Which binding is cheapest, and the gate's verdicts between bindings. C itself is no candidate. */
record BindingAnswers(Run run, Environment environment, CostVerdicts verdicts, Commands commands) {
    /** One for each JDK that has two bindings, the newest first. */
    List<Answer> cheapest() {
        return jdksFromOldest().reversed().stream()
                .flatMap(jdk -> cheapest(jdk).stream())
                .toList();
    }

    /** In each line of the overhead table, tests the cheapest binding against the next. */
    private Optional<Answer> cheapest(String jdk) {
        List<Row> timed = rowsOn(jdk).stream()
                .filter(row -> verdicts.costs().overhead(row).isPresent())
                .toList();
        List<Change> lines = verdicts.of(Groups.by(timed, row -> row.key().withoutBinding()).stream()
                .filter(line -> line.size() > 1)
                .map(line -> line.stream()
                        .sorted(Comparator.comparingDouble(verdicts.costs()::nanoseconds))
                        .toList())
                .map(line -> CostVerdicts.pair(line.get(1), line.getFirst()))
                .toList());
        if (lines.isEmpty()) {
            return Optional.empty();
        }
        String where = run.jdks().size() > 1 ? " on JDK " + jdk : "";
        List<List<Change>> wins =
                Groups.by(
                                lines.stream()
                                        .filter(CostVerdicts::isSignificant)
                                        .toList(),
                                line -> line.key().binding())
                        .stream()
                        .sorted(Comparator.comparingInt(won -> -won.size()))
                        .toList();
        if (wins.isEmpty()) {
            return Optional.of(noWinner(lines, where));
        }
        List<Change> most = wins.getFirst();
        String others = wins.stream()
                .skip(1)
                .map(won -> "; " + won.getFirst().key().binding() + " in " + won.size())
                .collect(Collectors.joining());
        String margin = Words.range(
                most.stream()
                        .mapToDouble(line ->
                                line.effect().baseValue() - line.effect().newValue()),
                nanoseconds -> NumberText.significant(nanoseconds, nanoseconds < 0.95 ? 1 : 2));
        String share = Words.range(
                most.stream().mapToDouble(line -> 100 * (1 - line.ratio().value())),
                percent -> NumberText.fixed(percent, percent < 1 ? 1 : 0) + "%");
        String statement = most.getFirst().key().binding() + " is the cheapest binding" + where + " in " + most.size()
                + " of " + NumberText.counted(lines.size(), "row") + ", by " + margin + " ns (" + share
                + ") over the next" + others;
        return Optional.of(new Answer(Question.CHEAPEST_BINDING, statement + ". " + clearest(most), "", "", ""));
    }

    private static String clearest(List<Change> wins) {
        Change win = widest(wins);
        return "The share is largest in "
                + Text.join(" ", win.key().shortName(), win.key().paramsText()) + ", over "
                + win.baseRow().orElseThrow().key().binding() + ": " + Words.times(win) + " (95% interval "
                + NumberText.percentChange(win.ratio().low()) + " to "
                + NumberText.percentChange(win.ratio().high()) + ")";
    }

    private static Change widest(List<Change> lines) {
        return lines.stream()
                .min(Comparator.comparingDouble(line -> line.ratio().value()))
                .orElseThrow();
    }

    private Answer noWinner(List<Change> lines, String where) {
        Change widest = widest(lines);
        Row next = widest.baseRow().orElseThrow();
        String evidence = widest.key().shortName() + ": " + widest.key().binding() + " and "
                + next.key().binding() + " take " + Words.times(widest);
        return new Answer(
                Question.CHEAPEST_BINDING,
                "No binding is shown to be the cheapest" + where,
                evidence,
                "More forks may decide",
                commands.moreForks(List.of(next, widest.row())));
    }

    /** The first binding of the oldest JDK is the base, and each binding of the newest is judged as {@code compare} would. */
    Optional<Answer> againstFirst() {
        List<String> jdks = jdksFromOldest();
        if (jdks.isEmpty() || bindingsOn(jdks.getFirst()).isEmpty()) {
            return Optional.empty();
        }
        boolean across = !run.hasOneJdk();
        List<String> older = bindingsOn(jdks.getFirst());
        Sides.Side base = new Sides.Side(across ? jdks.getFirst() : "", older.getFirst());
        List<Sides> judged = new ArrayList<>();
        List<String> parts = new ArrayList<>();
        for (String binding : bindingsOn(jdks.getLast())) {
            Sides sides = new Sides(base, new Sides.Side(across ? jdks.getLast() : "", binding));
            String tally = binding.equals(base.binding()) ? "" : tally(Comparison.of(run, run, Policy.DEFAULT, sides));
            if (!tally.isEmpty()) {
                judged.add(sides);
                parts.add(binding + " " + tally);
            }
        }
        // Of most interest is a binding that the oldest JDK cannot run.
        return judged.stream()
                .min(Comparator.comparing(sides -> older.contains(sides.next().binding())))
                .map(example -> new Answer(
                        Question.BINDING_VERDICTS,
                        (across ? "From " + base.describe() + " to JDK " + jdks.getLast() : "Against " + base.binding())
                                + ", " + String.join("; ", parts),
                        "",
                        "For each verb",
                        commands.compare(example)));
    }

    /**
     * Such as {@code regressed in 6 of 10 rows}, or empty if no row could be judged. Improved and regressed are said only of
     * the binding's time, by which the cheapest is chosen too.
     */
    private static String tally(Comparison comparison) {
        List<Change> judged = comparison.gated().stream().filter(Change::judged).toList();
        if (judged.isEmpty()) {
            return "";
        }
        List<Change> moved = judged.stream()
                .filter(change -> change.verdict() == Verdict.IMPROVED || change.verdict() == Verdict.REGRESSED)
                .sorted(Comparator.comparing(change -> change.verdict() == Verdict.REGRESSED))
                .toList();
        long same = comparison.count(Verdict.EQUIVALENT);
        List<String> parts = new ArrayList<>();
        Groups.by(moved, BindingAnswers::movement)
                .forEach(alike -> parts.add(movement(alike.getFirst()) + " in " + alike.size()));
        if (same > 0) {
            parts.add("is equivalent in " + same);
        }
        return parts.isEmpty()
                ? "is undecided"
                : String.join(" and ", parts) + " of " + NumberText.counted(judged.size(), "row");
    }

    private static String movement(Change change) {
        boolean worse = change.verdict() == Verdict.REGRESSED;
        return switch (change.metric()) {
            case Metric.PAIRED_INSTRUCTIONS -> worse ? "runs more instructions" : "runs fewer instructions";
            case Metric.PAIRED_ALLOC -> "allocates more";
            case Metric.PAIRED_C -> "ran beside a slower C";
            default -> worse ? "regressed" : "improved";
        };
    }

    private List<Row> rowsOn(String jdk) {
        return run.rows().stream()
                .filter(row -> row.key().jdk().equals(jdk))
                .filter(row -> !row.key().binding().isEmpty()
                        && !Metric.isWrittenInC(row.key().binding()))
                .toList();
    }

    private List<String> bindingsOn(String jdk) {
        List<String> present =
                rowsOn(jdk).stream().map(row -> row.key().binding()).distinct().toList();
        return run.bindings().stream().filter(present::contains).toList();
    }

    /** JDKs of one feature version stay in the run's order, the baseline first. */
    private List<String> jdksFromOldest() {
        return run.jdksFromBaseline().stream()
                .sorted(Comparator.comparingInt(environment::featureVersion))
                .toList();
    }
}
