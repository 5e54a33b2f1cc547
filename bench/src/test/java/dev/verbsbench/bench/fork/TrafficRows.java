package dev.verbsbench.bench.fork;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.launcher.plan.Fit;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bench.launcher.plan.Selection;
import dev.verbsbench.bench.launcher.plan.Suite;
import dev.verbsbench.bench.peer.traffic.Traffic;
import dev.verbsbench.bench.verbs.state.TrafficWorkload;
import dev.verbsbench.fixtures.Adapter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Runs latency and bandwidth rows without JMH, whose cost per row would be most of a test's time. It also runs in the guest. */
public final class TrafficRows {
    private static final String TRAFFIC = "verbs.(Send|Write|Read|Atomic)(Latency|Bandwidth)";
    private static final int OPS = 16;

    private TrafficRows() {}

    /** Runs every setting of the full suite through the bindings, with checked payloads, and returns the reasons for what it skipped. */
    public static Map<String, String> runAll(ForkSettings settings, String bindings) {
        List<PlannedRow> rows = new ArrayList<>(select(TRAFFIC + " -t 1 -p size=100 -p binding=" + bindings, true));
        rows.addAll(select(TRAFFIC + " -p size=100 -p memory=odp -p binding=ffm", false));
        rows.addAll(select(TRAFFIC + " -e Atomic -p size=300000 -p binding=ffm", false));
        return runRows(settings, rows);
    }

    /** The same for the rows that JMH's arguments select. */
    public static Map<String, String> runSelected(ForkSettings settings, String arguments) {
        return runRows(settings, select(arguments, false));
    }

    private static Map<String, String> runRows(ForkSettings settings, List<PlannedRow> rows) {
        assertThat(rows).isNotEmpty();
        Map<String, String> skipped = new TreeMap<>();
        try (Adapter adapter = Adapter.open(settings.device())) {
            Probe probe = new Probe(adapter, settings.peer(), adapter.maxDepth(), 1, OPS, Optional.empty());
            for (PlannedRow row : rows) {
                switch (row.fit(probe, Bindings.bundled())) {
                    case Fit.Skipped(String reason) -> skipped.put(row.toString(), reason);
                    case Fit.Runs(int ops) -> run(settings, row, ops);
                }
            }
        }
        return skipped;
    }

    static List<PlannedRow> select(String arguments, boolean varied) {
        return Selection.of(List.of(arguments.split(" ")), Suite.FULL, varied, Bindings.bundled());
    }

    private static void run(ForkSettings settings, PlannedRow row, int ops) {
        TrafficWorkload state = stateOf(row);
        try {
            open(state, settings, row, ops);
            for (int iteration = 0; iteration < 2; iteration++) {
                state.prepare();
                invoke(state);
                state.verify();
            }
        } catch (RuntimeException e) {
            throw new IllegalStateException(row + ": " + e.getMessage(), e);
        } finally {
            ((Workload) state).close();
        }
    }

    static void open(Workload state, ForkSettings settings, PlannedRow row, int ops) {
        state.open(settings, new ThreadRole(ThreadRole.shortName(row.benchmark()), row.params(), ops, 0, 1));
    }

    static void invoke(Workload state) {
        state.before();
        state.invoke();
        state.after();
    }

    static TrafficWorkload stateOf(PlannedRow row) {
        return (TrafficWorkload) Declaration.of(row.benchmark()).requirements(row.params());
    }

    /** What the first row that the arguments select asks of both ends. */
    public static Traffic traffic(String arguments, int ops) {
        return stateOf(select(arguments, false).getFirst()).traffic(ops);
    }
}
