package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Each JDK of one run against the run's baseline JDK, as one family for Holm's correction. A row is judged on its ratio
 * to C where both sides were paired, because that ratio is steadier than the score, and otherwise on the score.
 *
 * @param changes by the key of the row that was judged; the baseline's rows and rows that it lacks have none
 */
public record JdkVerdicts(String baselineJdk, Map<RowKey, Change> changes) {
    /** Judges with the default threshold. */
    public static JdkVerdicts of(Run run) {
        String baselineJdk = run.baselineJdk();
        Map<List<Object>, Row> rows = new HashMap<>();
        run.rows().forEach(row -> rows.put(List.of(row.key(), row.device()), row));
        List<Judge.Case> cases = new ArrayList<>();
        for (Row row : run.rows()) {
            Row base = rows.get(List.<Object>of(row.key().withJdk(baselineJdk), row.device()));
            if (base != null && !row.key().jdk().equals(baselineJdk)) {
                boolean paired = base.metric(Metric.PAIRED_RATIO).isPresent()
                        && row.metric(Metric.PAIRED_RATIO).isPresent();
                cases.add(new Judge.Case(
                        new RowPair(Optional.of(base), Optional.of(row)),
                        paired ? Metric.PAIRED_RATIO : Metric.PRIMARY));
            }
        }
        Map<RowKey, Change> changes = new LinkedHashMap<>();
        new Judge(Policy.DEFAULT, true).judge(cases).forEach(change -> changes.put(change.key(), change));
        return new JdkVerdicts(baselineJdk, Collections.unmodifiableMap(changes));
    }

    public Optional<Change> of(Row row) {
        return Optional.ofNullable(changes.get(row.key()));
    }
}
