package dev.verbsbench.bench.launcher.plan;

import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.verbs.traffic.TrafficRow;
import dev.verbsbench.fixtures.internal.traffic.Needs;
import dev.verbsbench.fixtures.internal.traffic.Traffic;
import dev.verbsbench.fixtures.internal.traffic.TrafficLink;
import dev.verbsbench.fixtures.internal.traffic.TrafficService;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The latency and bandwidth benchmarks. All their settings together would take days, so a suite varies one at a time. */
final class TrafficFamily implements Family {
    private static final long LARGEST = 8 << 20;

    @Override
    public Set<String> classes() {
        return Set.of(
                "SendLatency",
                "WriteLatency",
                "ReadLatency",
                "AtomicLatency",
                "SendBandwidth",
                "WriteBandwidth",
                "ReadBandwidth");
    }

    @Override
    public Map<String, Allowed> parameters() {
        return Map.ofEntries(
                Map.entry("size", Allowed.BYTES),
                Map.entry("transport", Allowed.oneOf("RC", "UC", "UD")),
                Map.entry("inline", Allowed.oneOf("auto", "true", "false")),
                Map.entry("srq", Allowed.BOOLEAN),
                Map.entry("api", Allowed.oneOf("post", "wr")),
                Map.entry("memory", Allowed.oneOf("pinned", "odp")),
                Map.entry("wait", Allowed.oneOf("poll", "event")),
                Map.entry("depth", Allowed.COUNT),
                Map.entry("batch", Allowed.COUNT),
                Map.entry(
                        "signalEvery",
                        new Allowed("auto|" + Allowed.COUNT.form(), Allowed.COUNT.advice() + ", or auto")),
                Map.entry("qps", Allowed.COUNT));
    }

    @Override
    public List<String> values(Suite suite, String className, String parameter, List<String> annotated) {
        if (!parameter.equals("size")) {
            return annotated;
        }
        return switch (suite) {
            case QUICK -> annotated.subList(0, 1);
            case STANDARD -> annotated;
            case FULL ->
                Stream.concat(Suite.powers(2, LARGEST, 4).stream(), annotated.stream())
                        .distinct()
                        .sorted(Comparator.comparingLong(Long::parseLong))
                        .toList();
        };
    }

    @Override
    public List<Map<String, String>> variations(Suite suite, String benchmark) {
        // A small message travels inside its request and its completion, and would never touch paged memory.
        String standard = switch (benchmark) {
            case "SendLatency.halfRoundTrip" ->
                "transport=UC transport=UD srq=true api=wr memory=odp,size=4096 wait=event";
            case "ReadLatency.roundTrip" -> "memory=odp,size=4096 wait=event";
            case "SendBandwidth.oneWay" -> "transport=UC transport=UD srq=true api=wr wait=event threads=2";
            case "WriteBandwidth.oneWay" ->
                "size=" + LARGEST + " depth=16 batch=16 signalEvery=1 qps=4 threads=2 memory=odp,size=4096";
            default -> "";
        };
        String full = switch (benchmark) {
            case "SendLatency.halfRoundTrip" -> "inline=false";
            case "WriteLatency.halfRoundTrip" -> "transport=UC inline=false api=wr memory=odp,size=4096";
            case "ReadLatency.roundTrip" -> "api=wr";
            case "AtomicLatency.fetchAddRoundTrip", "AtomicLatency.compareSwapRoundTrip" -> "api=wr wait=event";
            case "SendBandwidth.oneWay" -> "depth=16 batch=16 signalEvery=1 qps=4 inline=true memory=odp,size=4096";
            case "WriteBandwidth.oneWay" ->
                "transport=UC depth=1 depth=1024 batch=4 batch=64 signalEvery=16 qps=16 qps=64 threads=4 inline=true api=wr wait=event";
            case "ReadBandwidth.oneWay" -> "depth=16 batch=16 qps=4 threads=2 api=wr memory=odp,size=4096";
            default -> "";
        };
        String settings = switch (suite) {
            case QUICK -> "";
            case STANDARD -> standard;
            case FULL -> standard + " " + full;
        };
        return Stream.of(settings.split(" ", -1))
                .filter(setting -> !setting.isEmpty())
                .map(setting -> Stream.of(setting.split(",", -1))
                        .map(one -> one.split("=", 2))
                        .collect(Collectors.toMap(one -> one[0], one -> one[1])))
                .toList();
    }

    @Override
    public boolean samplesOperations(PlannedRow row) {
        return row.family().endsWith("Latency");
    }

    @Override
    public Fit fit(PlannedRow row, Probe probe) {
        TrafficRow asked = TrafficRow.of(row.shortName(), row.params());
        if (asked.size() == 0) {
            return new Fit.Skipped("a message needs at least one byte, which is then checked");
        }
        int ops = asked.wholeOps(probe.wantedOps().orElseGet(asked::usualOps));
        Optional<String> lack = Bindings.whyNot(row.binding(), Bindings.kindOf(asked.traffic(ops)));
        if (lack.isPresent()) {
            return new Fit.Skipped(lack.get());
        }
        // A stream of sends needs a receive for each, so it is shortened until the queues have room.
        while (true) {
            Traffic traffic = asked.traffic(ops);
            Optional<String> unmet = unmet(traffic, row.threads(probe.threads()), probe);
            int fewer = asked.wholeOps(ops / 2);
            if (unmet.isEmpty()) {
                return new Fit.Runs(ops);
            }
            if (asked.traffic(fewer).equals(traffic)) {
                return new Fit.Skipped(unmet.get());
            }
            ops = fewer;
        }
    }

    private static Optional<String> unmet(Traffic traffic, int threads, Probe probe) {
        return probe.once(
                List.of(traffic, threads),
                () -> Needs.unmet(probe.adapter(), traffic, threads)
                        .or(() -> probe.askPeer(
                                TrafficService.NAME, control -> TrafficLink.unmetAtPeer(control, traffic, threads))));
    }
}
