package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.internal.compare.JdkVerdicts;
import dev.verbsbench.results.internal.model.Environment;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.output.Notes;
import java.util.Comparator;
import java.util.List;

/** The run that the page is about, with its rows in the page's order. */
record Subject(Run run, List<Row> rows, Names names, JdkVerdicts jdkVerdicts, boolean softwareUnderTools) {
    static final String NO_INTERVALS = "no intervals: they need data from two forks";

    static Subject of(Run run) {
        List<String> jdks = jdks(run);
        List<Row> rows = run.rows().stream()
                .sorted(Comparator.comparing(
                        Row::key, Groups.KEY_ORDER.thenComparingInt(key -> jdks.indexOf(key.jdk()))))
                .toList();
        return new Subject(
                run,
                rows,
                new Names(rows.stream().map(Row::key).toList()),
                JdkVerdicts.of(run),
                !Notes.devicesOfTools(rows).isEmpty());
    }

    /** The baseline JDK first. */
    static List<String> jdks(Run run) {
        String baseline = run.baselineJdk();
        return run.jdks().stream()
                .sorted(Comparator.comparing(jdk -> !jdk.equals(baseline)))
                .toList();
    }

    /** What a chart of this run must say when it travels without the page. */
    String device() {
        return run.environment().map(Subject::device).orElse(softwareUnderTools ? "software device, not a NIC" : "");
    }

    static String device(Environment environment) {
        return switch (environment.deviceKind()) {
            case "builtin" -> "built-in device, not a NIC";
            case "emulated" -> "emulated device " + environment.deviceName() + ", not a NIC";
            default -> environment.deviceName();
        };
    }

    /** Says what the whiskers of a chart of these rows are, and on which device. */
    String caption(List<Row> shown) {
        boolean intervals = shown.stream().anyMatch(row -> row.primary().forks().size() > 1);
        if (!intervals && shown.stream().allMatch(row -> row.key().isFromCTool())) {
            return Names.join("one run, no intervals", device());
        }
        return Names.join(intervals ? "95% intervals over " + Digits.forks(shown) : NO_INTERVALS, device());
    }

    static String axisTitle(Row row) {
        return axisTitle(row.primary().unit(), row.higherIsBetter(row.primary()));
    }

    static String axisTitle(String unit, boolean higherIsBetter) {
        return unit + (higherIsBetter ? " (higher is better)" : " (lower is better)");
    }
}
