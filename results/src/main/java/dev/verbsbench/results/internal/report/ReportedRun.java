package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.internal.compare.JdkVerdicts;
import dev.verbsbench.results.internal.model.Environment;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.RowOrder;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.output.Notes;
import dev.verbsbench.results.internal.stats.Costs;
import dev.verbsbench.results.internal.stats.Overhead;
import java.util.Comparator;
import java.util.List;

/** The run that the page is about, with its rows in the page's order. */
record ReportedRun(
        Run run,
        List<Row> rows,
        RowNames names,
        List<String> bindings,
        JdkVerdicts jdkVerdicts,
        Costs costs,
        boolean softwareUnderTools) {
    static final String NO_INTERVALS = "no intervals: they need data from two forks";

    static ReportedRun of(Run run) {
        List<String> jdks = run.jdksFromBaseline();
        List<RowKey> keys = run.rows().stream().map(Row::key).toList();
        Comparator<RowKey> order = RowOrder.of(keys).thenComparingInt(key -> jdks.indexOf(key.jdk()));
        List<Row> rows = run.rows().stream()
                .sorted(Comparator.comparing(Row::key, order))
                .toList();
        return new ReportedRun(
                run,
                rows,
                new RowNames(keys),
                run.bindings(),
                JdkVerdicts.of(run),
                new Costs(run.rows()),
                !Notes.devicesOfTools(rows).isEmpty());
    }

    /** What a chart of this run must say when it is saved without the page. */
    String device() {
        return run.environment()
                .map(ReportedRun::device)
                .orElse(softwareUnderTools ? "software device, not a NIC" : "");
    }

    static String device(Environment environment) {
        return switch (environment.deviceKind()) {
            case "builtin" -> "built-in device, not a NIC";
            case "simulated" -> "simulated device " + environment.deviceName() + ", not a NIC";
            case "emulated" -> "emulated device " + environment.deviceName() + ", not a NIC";
            default -> environment.deviceName();
        };
    }

    /** Says what the whiskers of a chart of these rows are, and on which device. */
    String caption(List<Row> shown) {
        boolean intervals = shown.stream().anyMatch(row -> row.primary().forks().size() > 1);
        if (!intervals && shown.stream().allMatch(row -> row.key().isFromCTool())) {
            return RowNames.join("one run, no intervals", device());
        }
        return RowNames.join(intervals ? "95% intervals over " + HtmlNumbers.forks(shown) : NO_INTERVALS, device());
    }

    /** The same for a chart of their {@linkplain Costs times}. */
    String costCaption(List<Row> shown) {
        List<Overhead> paired =
                shown.stream().flatMap(row -> costs.overhead(row).stream()).toList();
        if (paired.isEmpty()) {
            return caption(shown);
        }
        boolean intervals =
                paired.stream().anyMatch(overhead -> overhead.ratio().hasInterval());
        return RowNames.join(
                intervals
                        ? "timed beside C, with 95% intervals over forks"
                        : "timed beside C, too few forks for intervals",
                device());
    }

    static String axisTitle(Row row) {
        return axisTitle(row.primary().unit(), row.higherIsBetter(row.primary()));
    }

    static String axisTitle(String unit, boolean higherIsBetter) {
        return unit + (higherIsBetter ? " (higher is better)" : " (lower is better)");
    }
}
