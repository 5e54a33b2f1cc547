package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.fork.ForkTask.Counting;
import dev.verbsbench.bench.launcher.run.TaskList.Task;
import dev.verbsbench.results.internal.model.Metric;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.openjdk.jmh.results.BenchmarkResult;

/** A task with the results of its forks so far. */
final class MeasuredRow {
    private static final int COUNTED_FORKS = 3;

    private final Task task;
    private final List<MeasuredRow> siblings;
    private final List<BenchmarkResult> forks = new ArrayList<>();
    private final Map<String, String> facts = new TreeMap<>();
    private Duration forkTime = Duration.ZERO;
    private boolean failed;

    private MeasuredRow(Task task, List<MeasuredRow> siblings) {
        this.task = task;
        this.siblings = siblings;
    }

    /** Takes the tasks of one subject. */
    static List<MeasuredRow> of(List<Task> subject) {
        List<MeasuredRow> rows = new ArrayList<>();
        subject.forEach(task -> rows.add(new MeasuredRow(task, rows)));
        return rows;
    }

    Task task() {
        return task;
    }

    /** The rows that differ from this one in their binding alone, and have not failed. It is among them. */
    List<MeasuredRow> group() {
        return siblings.stream()
                .filter(row -> !row.failed && row.task.jvm().equals(task.jvm()) && row.task.ops() == task.ops())
                .toList();
    }

    List<BenchmarkResult> forks() {
        return forks;
    }

    Map<String, String> facts() {
        return facts;
    }

    /** How long the latest fork took. */
    Duration forkTime() {
        return forkTime;
    }

    void add(BenchmarkResult fork, Map<String, String> itsFacts, Duration time) {
        forks.add(fork);
        facts.putAll(itsFacts);
        forkTime = time;
    }

    /** In any fork of the group, or 0. */
    double bestTwinNs() {
        return group().stream()
                .flatMapToDouble(row -> SecondaryResults.values(row.forks, Metric.PAIRED_C))
                .filter(nanos -> nanos > 0)
                .min()
                .orElse(0);
    }

    boolean isCounted() {
        return SecondaryResults.values(forks, Metric.PAIRED_C_INSTRUCTIONS)
                .findAny()
                .isPresent();
    }

    /** The JIT now and then compiles a loop in another way, so a row is counted in several forks, and in all if they differ. */
    Counting counting() {
        double[] counts =
                SecondaryResults.values(forks, Metric.PAIRED_INSTRUCTIONS).toArray();
        boolean tooFew = counts.length < COUNTED_FORKS && forks.size() < 2 * COUNTED_FORKS;
        if (!tooFew && Arrays.stream(counts).distinct().count() <= 1) {
            return Counting.NONE;
        }
        return isCounted() ? Counting.BINDING : Counting.BINDING_AND_TWIN;
    }

    boolean hasFailed() {
        return failed;
    }

    void fail() {
        failed = true;
    }
}
