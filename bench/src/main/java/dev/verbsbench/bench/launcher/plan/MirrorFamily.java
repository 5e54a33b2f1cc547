package dev.verbsbench.bench.launcher.plan;

import dev.verbsbench.bench.tools.mirror.Layout;
import dev.verbsbench.bench.tools.mirror.MirrorRow;
import dev.verbsbench.bench.tools.mirror.OverTcp;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The mirror benchmarks. */
final class MirrorFamily implements Family {
    @Override
    public Set<String> classes() {
        return Set.of("MirrorLatency", "MirrorBandwidth");
    }

    @Override
    public Map<String, Allowed> parameters() {
        return Map.of("size", Allowed.BYTES, "sync", Allowed.oneOf("whole", "range", "newest"));
    }

    @Override
    public List<String> values(Suite suite, String className, String parameter, List<String> annotated) {
        return switch (suite) {
            case QUICK -> annotated.subList(0, 1);
            case STANDARD -> annotated;
            case FULL -> parameter.equals("size") ? Suite.powers(64, 16 << 20, 4) : annotated;
        };
    }

    @Override
    public List<Map<String, String>> variations(Suite suite, String benchmark) {
        return suite == Suite.FULL ? List.of(Map.of("sync", "range")) : List.of();
    }

    @Override
    public boolean samplesOperations(PlannedRow row) {
        return row.family().endsWith("Latency");
    }

    @Override
    public long lockedBytes(PlannedRow row) {
        return MirrorRow.of(row.params()).layout().length();
    }

    @Override
    public Fit fit(PlannedRow row, Probe probe) {
        MirrorRow asked = MirrorRow.of(row.params());
        if (!row.binding().equals("ffm")) {
            return new Fit.Skipped("the mirror is written with ffm only");
        }
        if (asked.size() == 0) {
            return new Fit.Skipped("a sync needs at least one byte, which is then checked");
        }
        Layout layout = asked.layout();
        return probe.once(
                        layout,
                        () -> layout.unmet(2 * probe.threads())
                                .or(() -> probe.askPeer(
                                        OverTcp.SERVICE,
                                        control -> OverTcp.unmetAtPeer(control, layout, probe.threads()))))
                .<Fit>map(Fit.Skipped::new)
                .orElseGet(() -> new Fit.Runs(probe.wantedOps().orElseGet(asked::usualOps)));
    }
}
