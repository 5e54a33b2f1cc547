package dev.verbsbench.bench.verbs.traffic;

import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.fixtures.internal.traffic.Traffic;
import dev.verbsbench.fixtures.internal.traffic.TrafficEnd;
import dev.verbsbench.fixtures.internal.traffic.TrafficLoops;
import java.util.Optional;

/** Finds a binding's loops. */
public final class TrafficBindings {
    private TrafficBindings() {}

    /** Why the binding has no loops for this traffic, if it has none. */
    public static Optional<String> lack(String binding, Traffic traffic) {
        return switch (binding) {
            case "c", "jni", "ffm" -> Optional.empty();
            case "ffm-critical" ->
                traffic.has(Traffic.Feature.BUILDER) ? Optional.of("ibv_wr_* has no critical calls") : Optional.empty();
            default -> Optional.of("latency and bandwidth run through c, jni, ffm and ffm-critical");
        };
    }

    public static TrafficLoops named(String binding, TrafficEnd trafficEnd) {
        return switch (binding) {
            case "c" -> new CTraffic(trafficEnd);
            case "jni" -> new JniTraffic(trafficEnd);
            case "ffm" -> new FfmTraffic.Plain(trafficEnd);
            case "ffm-critical" -> new FfmTraffic.Critical(trafficEnd);
            default -> throw new IllegalArgumentException(binding + " has no loops for latency and bandwidth");
        };
    }

    /** The peer's: C, or FFM where the bundled C does not load. */
    public static TrafficLoops ofPeer(TrafficEnd trafficEnd) {
        return named(Twins.problem().isEmpty() ? "c" : "ffm", trafficEnd);
    }
}
