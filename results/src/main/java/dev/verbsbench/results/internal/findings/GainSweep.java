package dev.verbsbench.results.internal.findings;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.compare.Change;
import dev.verbsbench.results.internal.compare.CostVerdicts;
import dev.verbsbench.results.internal.model.Groups;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.table.NumberText;
import java.util.Comparator;
import java.util.List;

/**
 * A setting that spreads a fixed cost over more operations, and the value from which more of it gains under the threshold.
 *
 * @param rows from the smallest value
 */
record GainSweep(Question question, RowKey key, List<Row> rows, String statement, String figures, Lack lack)
        implements Sweep {
    static List<GainSweep> of(Question question, List<Row> rows, CostVerdicts verdicts) {
        String param = question.key();
        List<Row> numeric = rows.stream()
                .filter(row -> !Double.isNaN(row.key().number(param)))
                .toList();
        return Groups.by(numeric, row -> List.of(row.key().without(param), row.device())).stream()
                .filter(group -> group.size() > 1)
                .map(group -> group.stream()
                        .sorted(Comparator.comparingDouble(row -> row.key().number(param)))
                        .toList())
                .map(sorted -> judge(question, sorted, verdicts))
                .toList();
    }

    /** Takes the smallest value that no larger one is shown to beat, and asks whether none can. */
    private static GainSweep judge(Question question, List<Row> rows, CostVerdicts verdicts) {
        String param = question.key();
        RowKey key = rows.getFirst().key().without(param);
        String limit = NumberText.fixed(100 * CostVerdicts.THRESHOLD, 0) + "%";
        for (int i = 0; ; i++) {
            Row row = rows.get(i);
            List<Change> larger = verdicts.of(rows.stream()
                    .skip(i + 1L)
                    .map(other -> CostVerdicts.pair(row, other))
                    .toList());
            Change best = larger.stream()
                    .min(Comparator.comparingDouble(change -> change.effect().newValue()))
                    .orElseThrow();
            String figures = Words.times(best) + " at " + value(best.row(), param) + " and " + value(row, param);
            if (larger.stream().noneMatch(change -> change.verdict() == Verdict.IMPROVED)) {
                String from = param + "=" + value(row, param);
                return larger.stream().allMatch(change -> change.ratio().low() >= 1 - CostVerdicts.THRESHOLD)
                        ? new GainSweep(
                                question,
                                key,
                                rows,
                                "From " + from + " up to " + value(rows.getLast(), param) + ", more gains under "
                                        + limit,
                                figures,
                                Lack.NOTHING)
                        : new GainSweep(
                                question,
                                key,
                                rows,
                                "It is undecided whether more than " + from + " gains " + limit,
                                figures,
                                Lack.FORKS);
            }
            if (larger.size() == 1) {
                String statement = "The largest " + param + " measured, " + value(rows.getLast(), param)
                        + ", still gains over " + limit;
                return new GainSweep(question, key, rows, statement, figures, Lack.LARGER_VALUES);
            }
        }
    }

    @Override
    public String param() {
        return question.key();
    }

    private static String value(Row row, String param) {
        return row.key().params().getOrDefault(param, "");
    }
}
