package dev.verbsbench.bench.launcher.plan;

import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.binding.LoopKind;
import dev.verbsbench.bench.tools.raweth.Headers;
import dev.verbsbench.bench.tools.raweth.RawPackets;
import dev.verbsbench.bench.verbs.raweth.FrameStream;
import dev.verbsbench.bench.verbs.raweth.Rules;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.fixtures.internal.FixtureException;
import dev.verbsbench.fixtures.internal.Owner;
import dev.verbsbench.fixtures.internal.device.Adapter;
import dev.verbsbench.fixtures.internal.traffic.Traffic;
import dev.verbsbench.fixtures.internal.traffic.TrafficEnd;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** The raw Ethernet benchmarks, which run on the device's Ethernet port whichever port the others use. */
final class RawEthFamily implements Family {
    private static final String SEND = "RawEthSend";
    private static final int FRAMES = 8192;
    private static final int MOST_RULES = 4096;

    /** The frame sizes of RFC 2544. */
    private static final List<String> EVERY_SIZE = List.of("64", "128", "256", "512", "1024", "1280", "1518");

    @Override
    public Set<String> classes() {
        return Set.of(SEND, "RawEthRule");
    }

    @Override
    public Optional<String> onlyWhenNamed(String className) {
        return className.equals("RawEthSend") ? Optional.of("RawEth") : Optional.empty();
    }

    @Override
    public Map<String, Allowed> parameters() {
        return Map.of(
                "size", Allowed.BYTES,
                "depth", Allowed.COUNT,
                "batch", Allowed.COUNT,
                "inline", Allowed.oneOf("auto", "true", "false"),
                "match", Allowed.oneOf("mac", "udp4", "udp6"));
    }

    @Override
    public List<String> values(Suite suite, String className, String parameter, List<String> annotated) {
        if (suite == Suite.FULL && parameter.equals("size")) {
            return EVERY_SIZE;
        }
        if (suite == Suite.FULL && parameter.equals("match")) {
            return List.of("mac", "udp4", "udp6");
        }
        return suite == Suite.QUICK && !parameter.equals(PlannedRow.BINDING) ? annotated.subList(0, 1) : annotated;
    }

    @Override
    public List<Map<String, String>> variations(Suite suite, String benchmark) {
        return suite == Suite.FULL && benchmark.startsWith(SEND)
                ? List.of(Map.of("batch", "16"), Map.of("inline", "true"))
                : List.of();
    }

    @Override
    public boolean needsPeer(PlannedRow row) {
        return false;
    }

    @Override
    public Fit fit(PlannedRow row, Probe probe) {
        return row.family().equals(SEND) ? frames(row, probe) : rules(row, probe);
    }

    private static Fit frames(PlannedRow row, Probe probe) {
        long size = row.number("size", 0);
        // No verb tells whether a port takes jumbo frames, and one that drops them still completes the sends.
        if (size < Headers.SMALLEST || size > Headers.STANDARD) {
            return new Fit.Skipped("a frame has from 64 to 1518 bytes with its CRC");
        }
        Traffic traffic = FrameStream.traffic(
                (int) size,
                (int) row.number("depth", 1),
                (int) row.number("batch", 1),
                row.params().getOrDefault("inline", "false"));
        int group = traffic.pipeline().group();
        int wanted =
                probe.wantedOps().orElse(Math.max(FRAMES, 4 * traffic.pipeline().depth()));
        return Bindings.whyNot(row.binding(), Bindings.kindOf(traffic))
                .or(() -> traffic.pipeline().conflict())
                .or(() -> refusal(traffic, probe, (owner, adapter) -> {
                    for (int i = 0; i < probe.threads(); i++) {
                        TrafficEnd _ = TrafficEnd.withoutPeer(owner, adapter, traffic);
                    }
                }))
                .<Fit>map(Fit.Skipped::new)
                .orElseGet(() -> new Fit.Runs(Math.max(wanted - wanted % group, group)));
    }

    private static Fit rules(PlannedRow row, Probe probe) {
        Optional<String> lack = Bindings.whyNot(row.binding(), LoopKind.RULES);
        if (lack.isPresent()) {
            return new Fit.Skipped(lack.get());
        }
        String match = row.params().getOrDefault("match", "mac");
        int count = Math.min(probe.wantedOps().orElse(Rules.USUAL_COUNT), MOST_RULES);
        return refusal(List.of(match, count), probe, (owner, adapter) -> {
                    for (int thread = 0; thread < probe.threads(); thread++) {
                        QueuePair pair = Rules.pair(owner, adapter);
                        Rules.steerings(match, thread, count)
                                .forEach(rule -> owner.own(
                                        pair.createFlowRule(adapter.port().number(), rule)));
                    }
                })
                .<Fit>map(Fit.Skipped::new)
                .orElseGet(() -> new Fit.Runs(count));
    }

    private static Optional<String> refusal(Object question, Probe probe, BiConsumer<Owner, Adapter> attempt) {
        return probe.once(question, () -> {
            try {
                return Probe.refusal(owner -> attempt.accept(owner, RawPackets.beside(owner, probe.adapter())));
            } catch (FixtureException e) {
                return Optional.of(String.valueOf(e.getMessage()));
            }
        });
    }
}
