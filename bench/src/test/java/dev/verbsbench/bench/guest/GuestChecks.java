package dev.verbsbench.bench.guest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.verbsbench.bench.fork.ForkSettings;
import dev.verbsbench.bench.fork.TrafficRows;
import dev.verbsbench.bench.fork.Vectors;
import dev.verbsbench.fixtures.internal.control.PeerAddress;
import dev.verbsbench.fixtures.internal.control.Token;
import dev.verbsbench.fixtures.internal.device.DeviceChoice;
import dev.verbsbench.fixtures.internal.peer.Peer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The assertions of scripts/lib/guest-checks. The guest has only the jar, so they use no test library. */
final class GuestChecks {
    private static final List<String> BINDINGS = List.of("c", "jni", "jna", "jextract", "ffm", "ffm-critical");
    private static final List<String> SUBJECTS = List.of(
            "CqTimestamp.withoutRead",
            "InlineSend.complete inline=false",
            "InlineSend.complete inline=true",
            "InlineSend.post inline=false",
            "InlineSend.post inline=true",
            "MrRegistration.deregister",
            "MrRegistration.register",
            "NativeCall.empty",
            "PollCq.empty",
            "PollCq.ready",
            "PostPoll.postAndPoll",
            "PostRecv.post",
            "PostSend.post signalled=false",
            "PostSend.post signalled=true");

    private static final List<String> TRAFFIC = List.of(
            "AtomicLatency.compareSwapRoundTrip",
            "AtomicLatency.fetchAddRoundTrip",
            "ReadBandwidth.bothWays",
            "ReadBandwidth.oneWay",
            "ReadLatency.roundTrip",
            "SendBandwidth.bothWays inline=false",
            "SendBandwidth.oneWay inline=false",
            "SendLatency.halfRoundTrip inline=auto",
            "WriteBandwidth.bothWays inline=false",
            "WriteBandwidth.oneWay inline=false",
            "WriteLatency.halfRoundTrip inline=auto");

    private GuestChecks() {}

    /** Takes the folder of the runs, and the server's address. */
    public static void main(String[] args) throws IOException {
        Path out = Path.of(args[0]);
        check(
                out.resolve("every"),
                rows(SUBJECTS),
                rows(List.of(
                        "CqTimestamp.withRead",
                        "MrRegistration.onDemandDeregister",
                        "MrRegistration.onDemandRegister")));
        check(
                out.resolve("traffic"),
                TRAFFIC.stream().map(subject -> subject + " ffm").collect(Collectors.toSet()),
                Set.of());
        JsonNode forked = check(out.resolve("forked"), Set.of("PostSend.post signalled=true ffm"), Set.of());
        same("forks", forked.at("/0/forks").asInt(), 1);
        same("a ratio to C", forked.at("/0/secondaryMetrics/paired.ratio/score").asDouble() > 0, true);
        ChannelCheck.run("rxe0");
        DoctorCheck.run(PeerAddress.parse(args[1]));
        checkEverySetting(out, new Peer(PeerAddress.parse(args[1]), Token.fromEnvironment(), "guest"));
    }

    private static void checkEverySetting(Path out, Peer peer) {
        ForkSettings settings = new ForkSettings(
                out, new DeviceChoice("rxe0", null, null), peer, List.of(), new Vectors(List.of(1), List.of(1)), false);
        Map<String, String> skipped = TrafficRows.runAll(settings, "c,jni,ffm");
        skipped.forEach((row, reason) -> same(
                row + ": " + reason,
                row.contains("memory=odp") && reason.startsWith("rxe0 has no on-demand paging"),
                true));
        same("rows that need on-demand paging are skipped", skipped.isEmpty(), false);
    }

    static void same(String what, Object found, Object expected) {
        if (!Objects.equals(found, expected)) {
            throw new AssertionError(what + ": expected " + expected + " but found " + found);
        }
    }

    private static Set<String> rows(List<String> subjects) {
        Set<String> rows = new TreeSet<>();
        subjects.forEach(subject -> BINDINGS.forEach(binding -> rows.add(subject + " " + binding)));
        rows.removeIf(row -> row.matches("MrRegistration.* ffm-critical"));
        return rows;
    }

    private static JsonNode check(Path run, Set<String> measured, Set<String> lacking) throws IOException {
        ObjectMapper json = new ObjectMapper();
        JsonNode environment = json.readTree(run.resolve("environment.json").toFile());
        same("status", environment.path("status").asText(), "complete");
        same("device", environment.at("/device/name").asText(), "rxe0");
        same("kind", environment.at("/device/kind").asText(), "emulated");
        same("the peer's device", environment.at("/peer/device.name").asText(), "rxe0");
        same("failed rows", environment.path("failed").toString(), "[]");
        Set<String> skipped = new TreeSet<>();
        for (JsonNode row : environment.path("skipped")) {
            same(
                    name(row),
                    row.path("reason").asText(),
                    "rxe0 has no " + (name(row).contains("onDemand") ? "on-demand paging" : "completion timestamps"));
            skipped.add(name(row));
        }
        same("skipped rows", skipped, lacking);
        JsonNode results = json.readTree(run.resolve("results.json").toFile());
        Set<String> scored = new TreeSet<>();
        for (JsonNode row : results) {
            if (row.at("/primaryMetric/score").asDouble() > 0) {
                scored.add(name(row));
            }
        }
        same("rows with a score", scored, measured);
        return results;
    }

    private static String name(JsonNode row) {
        StringBuilder name =
                new StringBuilder(row.path("benchmark").asText().replace("dev.verbsbench.bench.verbs.", ""));
        for (String param : List.of("inline", "signalled")) {
            if (row.path("params").has(param)) {
                name.append(' ')
                        .append(param)
                        .append('=')
                        .append(row.at("/params/" + param).asText());
            }
        }
        return name + " " + row.at("/params/binding").asText();
    }
}
