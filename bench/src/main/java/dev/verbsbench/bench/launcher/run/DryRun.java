package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.launcher.plan.Fit;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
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
public record DryRun(List<PlannedRow> rows, Map<PlannedRow, String> skipped) {
    public static DryRun of(Plan plan, RunOptions options) {
        List<PlannedRow> rows = new ArrayList<>();
        Map<PlannedRow, String> skipped = new LinkedHashMap<>();
        try (Owner owner = new Owner()) {
            RunEnvironment runEnvironment = RunEnvironment.forListing(owner, plan, options);
            for (PlannedRow row : runEnvironment.rows(plan)) {
                switch (runEnvironment.fit(row)) {
                    case Fit.Runs _ -> rows.add(row);
                    case Fit.Skipped(String reason) -> skipped.put(row, reason);
                }
            }
        }
        return new DryRun(rows, skipped);
    }
}
