package dev.verbsbench.results.internal.findings;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.compare.Change;
import dev.verbsbench.results.internal.compare.CostVerdicts;
import dev.verbsbench.results.internal.compare.RowPair;
import dev.verbsbench.results.internal.model.Groups;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Two ways to do the same thing, over sizes: inline against non-inline, or registering against copying.
 *
 * @param usual the rows of non-inline sends, or of copying
 * @param changes the verdict on the other way at each size that both have, from the smallest
 */
public record SizeSweep(Question question, RowKey key, List<Row> usual, List<Row> other, List<Change> changes)
        implements Sweep {
    public static final String SIZE = "size";

    /** From rows with {@code inline=false} and {@code inline=true}. */
    public static List<SizeSweep> ofInline(List<Row> rows, CostVerdicts verdicts) {
        String inline = Question.INLINE.key();
        return of(
                Question.INLINE,
                rows,
                key -> key.without(inline),
                key -> "false".equals(key.params().get(inline)),
                key -> "true".equals(key.params().get(inline)),
                verdicts);
    }

    /** From the methods {@code copy} and {@code register} of one class. Its key has the name of the second. */
    public static List<SizeSweep> ofRegistering(List<Row> rows, CostVerdicts verdicts) {
        return of(
                Question.COPY_OR_REGISTER,
                rows,
                key -> new RowKey(
                        key.benchmark().replaceFirst("\\.copy$", ".register"),
                        key.mode(),
                        key.threads(),
                        key.params(),
                        key.jdk(),
                        key.pair()),
                key -> key.benchmark().endsWith(".copy"),
                key -> key.benchmark().endsWith(".register"),
                verdicts);
    }

    private static List<SizeSweep> of(
            Question question,
            List<Row> rows,
            UnaryOperator<RowKey> shared,
            Predicate<RowKey> isUsual,
            Predicate<RowKey> isOther,
            CostVerdicts verdicts) {
        List<Row> sized = rows.stream()
                .filter(row -> !Double.isNaN(size(row)) && isUsual.or(isOther).test(row.key()))
                .toList();
        List<SizeSweep> sweeps = new ArrayList<>();
        for (List<Row> group : Groups.by(
                sized,
                row -> List.of(
                        shared.apply(row.key()).without(SIZE),
                        row.device(),
                        row.primary().unit()))) {
            List<Row> usual = side(group, isUsual);
            List<Row> other = side(group, isOther);
            List<RowPair> pairs = usual.stream()
                    .flatMap(first -> other.stream()
                            .filter(second -> size(first) == size(second))
                            .map(second -> CostVerdicts.pair(first, second)))
                    .toList();
            if (!pairs.isEmpty()) {
                RowKey key = shared.apply(group.getFirst().key()).without(SIZE);
                sweeps.add(new SizeSweep(question, key, usual, other, verdicts.of(pairs)));
            }
        }
        return sweeps;
    }

    private static List<Row> side(List<Row> rows, Predicate<RowKey> belongs) {
        return rows.stream()
                .filter(row -> belongs.test(row.key()))
                .sorted(Comparator.comparingDouble(SizeSweep::size))
                .toList();
    }

    private static double size(Row row) {
        return row.key().number(SIZE);
    }

    /** From the smallest. */
    public List<Double> sizes(Verdict... verdicts) {
        return changes.stream()
                .filter(change -> List.of(verdicts).contains(change.verdict()))
                .map(change -> size(change.row()))
                .toList();
    }

    @Override
    public List<Row> rows() {
        return Stream.concat(usual.stream(), other.stream()).toList();
    }

    @Override
    public String param() {
        return SIZE;
    }

    /** Such as {@code Inline is cheaper up to 64 B, undecided at 128 B, dearer from 256 B}. */
    @Override
    public String statement() {
        List<String> parts = new ArrayList<>();
        int from = 0;
        for (int to = 0; to < changes.size(); to++) {
            String word = word(changes.get(to));
            if (to == changes.size() - 1 || !word.equals(word(changes.get(to + 1)))) {
                parts.add(word + " " + range(from, to));
                from = to + 1;
            }
        }
        return (question == Question.INLINE ? "Inline is " : "Against copying a warm message, registering is ")
                + String.join(", ", parts);
    }

    private static String word(Change change) {
        return switch (change.verdict()) {
            case IMPROVED -> "cheaper";
            case REGRESSED -> "dearer";
            case EQUIVALENT -> "equivalent";
            default -> "undecided";
        };
    }

    private String range(int from, int to) {
        String low = Words.bytes(size(changes.get(from).row()));
        String high = Words.bytes(size(changes.get(to).row()));
        if (from == to) {
            return "at " + low;
        }
        if ((from == 0) == (to == changes.size() - 1)) {
            return "from " + low + " to " + high;
        }
        return from == 0 ? "up to " + high : "from " + low;
    }

    /** Those at the size nearest to where the cheaper way changes. */
    @Override
    public String figures() {
        List<Change> towardsCrossover = question == Question.INLINE ? changes.reversed() : changes;
        Change change = towardsCrossover.stream()
                .filter(each -> each.verdict() == Verdict.IMPROVED)
                .findFirst()
                .orElse(towardsCrossover.getLast());
        return Words.times(change) + (changes.size() > 1 ? " at " + Words.bytes(size(change.row())) : "");
    }

    @Override
    public Lack lack() {
        if (changes.size() == 1) {
            return Lack.VALUES;
        }
        if (!sizes(Verdict.INCONCLUSIVE, Verdict.UNREPLICATED).isEmpty()) {
            return Lack.FORKS;
        }
        // The device limits the size of an inline send, but registering may yet pay for larger messages.
        return question == Question.COPY_OR_REGISTER && sizes(Verdict.IMPROVED).isEmpty()
                ? Lack.LARGER_VALUES
                : Lack.NOTHING;
    }
}
