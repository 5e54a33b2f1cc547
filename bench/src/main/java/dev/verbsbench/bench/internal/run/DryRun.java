package dev.verbsbench.bench.internal.run;

import dev.verbsbench.bench.internal.plan.Fit;
import dev.verbsbench.bench.internal.plan.Plan;
import dev.verbsbench.bench.internal.plan.Row;
import dev.verbsbench.fixtures.internal.Owner;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a run would do, found as a run finds it: by asking the device and the peer. Nothing is measured or saved.
 *
 * @param rows the rows that it would measure
 * @param skipped those that it would skip, with the reasons
 */
public record DryRun(List<Row> rows, Map<Row, String> skipped) {
    public static DryRun of(Plan plan, RunOptions options) {
        List<Row> rows = new ArrayList<>();
        Map<Row, String> skipped = new LinkedHashMap<>();
        try (Owner owner = new Owner()) {
            Stage stage = Stage.forListing(owner, plan, options);
            for (Row row : stage.rows(plan)) {
                switch (stage.fit(row)) {
                    case Fit.Runs _ -> rows.add(row);
                    case Fit.Skipped(String reason) -> skipped.put(row, reason);
                }
            }
        }
        return new DryRun(rows, skipped);
    }
}
