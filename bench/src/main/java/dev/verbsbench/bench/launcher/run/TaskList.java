package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.launcher.plan.Fit;
import dev.verbsbench.bench.launcher.plan.JdkNeed;
import dev.verbsbench.bench.launcher.plan.Jvm;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.fixtures.Owner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/** The rows that a run will measure on each JVM, and those that it skips because the JDK, the device or the peer cannot run them. */
public final class TaskList {
    /** What a JVM, the connection and JMH add to a fork, for the first estimate. */
    private static final Duration FORK_START = Duration.ofMillis(1500);

    private final List<Task> tasks = new ArrayList<>();
    private final Map<PlannedRow, String> skipped = new LinkedHashMap<>();

    private final Map<Jvm, List<PlannedRow>> tooNew = new LinkedHashMap<>();

    private final Bindings bindings;

    /** One row on one JVM, with its operations per invocation. */
    record Task(PlannedRow row, int ops, Jvm jvm) {}

    TaskList(Plan plan, RunEnvironment environment, BiPredicate<PlannedRow, Jvm> finished) {
        bindings = plan.jars().bindings();
        for (PlannedRow row : environment.rows()) {
            List<Jvm> jvms = new ArrayList<>();
            JdkNeed need = row.jdkNeed(bindings);
            for (Jvm jvm : plan.jvms().all()) {
                if (!need.isMetBy(jvm)) {
                    tooNew.computeIfAbsent(jvm, _ -> new ArrayList<>()).add(row);
                } else if (!finished.test(row, jvm)) {
                    jvms.add(jvm);
                }
            }
            if (!jvms.isEmpty()) {
                switch (environment.preflight().fit(row)) {
                    case Fit.Runs(int ops) -> jvms.forEach(jvm -> tasks.add(new Task(row, ops, jvm)));
                    case Fit.Skipped(String reason) -> skipped.put(row, reason);
                }
            }
        }
    }

    /** Asks the device and the peer as a run would, and measures and saves nothing. */
    public static TaskList dryRun(Plan plan, RunOptions options) {
        try (Owner owner = new Owner()) {
            RunEnvironment environment = new RunEnvironment(owner, plan, options, RunTarget.of(options), false);
            return new TaskList(plan, environment, (_, _) -> false);
        }
    }

    public List<PlannedRow> rows() {
        return tasks.stream().map(Task::row).distinct().toList();
    }

    /** The rows that the device or the peer cannot run, with the reasons. */
    public Map<PlannedRow, String> skipped() {
        return skipped;
    }

    /** The rows that each JVM is too old for. */
    Map<Jvm, List<PlannedRow>> tooNew() {
        return tooNew;
    }

    /** A line for each JVM and the release that its skipped rows need, which names their benchmarks and bindings. */
    public List<String> tooNewLines() {
        List<String> lines = new ArrayList<>();
        tooNew.forEach((jvm, rows) -> rows.stream()
                .map(row -> row.jdkNeed(bindings))
                .collect(Collectors.groupingBy(
                        JdkNeed::feature,
                        TreeMap::new,
                        Collectors.mapping(JdkNeed::cause, Collectors.toCollection(TreeSet::new))))
                .forEach((feature, causes) -> lines.add("Skipped on JDK " + jvm.label() + ": "
                        + String.join(", ", causes) + (causes.size() == 1 ? " needs" : " need") + " JDK " + feature
                        + " or later")));
        return lines;
    }

    List<Task> tasks() {
        return tasks;
    }

    /** Each group's rows differ only in binding and JVM, and so are compared with each other. */
    List<List<Task>> bySubject() {
        return List.copyOf(tasks.stream()
                .collect(Collectors.groupingBy(task -> task.row().subject(), LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    /** How many sets of rows share their forks. */
    long groups() {
        return tasks.stream()
                .map(task -> List.of(task.row().subject(), task.jvm()))
                .distinct()
                .count();
    }

    /** Without warm-up forks. */
    int forks() {
        return tasks.stream().mapToInt(task -> task.row().effort().rounds()).sum();
    }

    Duration estimate() {
        Duration total = Duration.ZERO;
        for (Task task : tasks) {
            long forks =
                    (long) task.row().effort().rounds() + task.row().effort().warmupForks();
            total = total.plus(task.row().forkTime(task.ops()).plus(FORK_START).multipliedBy(forks));
        }
        return total;
    }

    /** A line for each subject and reason, which names the bindings. */
    List<String> skippedLines() {
        record Skip(String subject, String reason) {}
        Map<Skip, List<String>> bindings = new LinkedHashMap<>();
        skipped.forEach(
                (row, reason) -> bindings.computeIfAbsent(new Skip(row.subject(), reason), _ -> new ArrayList<>())
                        .add(row.binding()));
        List<String> lines = tooNewLines();
        bindings.forEach((skip, names) ->
                lines.add("Skipped " + skip.subject() + " (" + String.join(", ", names) + "): " + skip.reason()));
        return lines;
    }
}
