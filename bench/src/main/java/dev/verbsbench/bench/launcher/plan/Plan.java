package dev.verbsbench.bench.launcher.plan;

import dev.verbsbench.results.internal.model.Mode;
import dev.verbsbench.results.internal.model.RowKey;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.runner.Defaults;

/**
 * What the user asked to be measured, checked as far as it can be without a device.
 *
 * @param jmh their JMH options
 * @param suite the defaults behind those
 * @param variations whether the suite's variations were asked for
 * @param rows what to run
 * @param jvms where to run it
 * @param jars the users' bindings
 * @param seed the seed of the order of forks
 */
public record Plan(
        JmhArguments jmh,
        Suite suite,
        boolean variations,
        List<PlannedRow> rows,
        Jvms jvms,
        BindingJars jars,
        long seed) {
    /** The most forks of any row. 0 runs the benchmarks inside the launcher. */
    public int forks() {
        return rows.stream().mapToInt(row -> row.effort().forks()).max().orElse(0);
    }

    /** Whether rows get more forks than planned, as they need them. {@code -f} fixes the number. */
    public boolean addsForks() {
        return forks() > 0 && !jmh.getForkCount().hasValue();
    }

    public int threads() {
        int threads = jmh.getThreads().orElse(Defaults.THREADS);
        int group = IntStream.of(jmh.getThreadGroups().orElse(new int[] {1})).sum();
        return Math.ceilDiv(threads == Threads.MAX ? Runtime.getRuntime().availableProcessors() : threads, group)
                * group;
    }

    /** The rows, and those that the sweeps of the larger suites gain from the device's inline limit. */
    public List<PlannedRow> rowsWith(long maxInline) {
        if (suite == Suite.QUICK || maxInline == 0) {
            return rows;
        }
        List<PlannedRow> all = new ArrayList<>(rows);
        for (PlannedRow row : rows) {
            row.declaration().params().forEach((name, param) -> {
                if (param.withInlineLimit() && !jmh.getParameter(name).hasValue()) {
                    all.add(row.with(name, String.valueOf(maxInline)));
                }
            });
        }
        return all.stream().distinct().toList();
    }

    /** The most threads of any row. */
    public int mostThreads() {
        return rows.stream().mapToInt(row -> row.threads(threads())).max().orElse(threads());
    }

    /** Whether the benchmark threads are ours, which pinning and pairing need. */
    public boolean ownsThreads() {
        return Stream.concat(
                        Jvms.sharedOptions(jmh).stream(), jvms.all().stream().flatMap(jvm -> jvm.options().stream()))
                .noneMatch(option -> option.startsWith("-Djmh.executor"));
    }

    /** What results call the row. */
    public RowKey key(PlannedRow row, Jvm jvm) {
        return new RowKey(
                row.benchmark(),
                Mode.parse(row.mode().shortLabel()).orElseThrow(),
                row.threads(threads()),
                row.params(),
                jvm.label());
    }
}
