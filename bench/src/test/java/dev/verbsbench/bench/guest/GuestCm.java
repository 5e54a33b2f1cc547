package dev.verbsbench.bench.guest;

import static dev.verbsbench.bench.guest.GuestChecks.same;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.verbsbench.bench.fork.LostCmClients;
import dev.verbsbench.fixtures.internal.device.DeviceChoice;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The assertions of scripts/lib/guest-cm. */
final class GuestCm {
    private static final ObjectMapper JSON = new ObjectMapper();

    private GuestCm() {}

    /** Takes the folder of the run. */
    public static void main(String[] args) throws IOException {
        checkRun(Path.of(args[0]));
        CmApiCheck.run();
        LostCmClients.check(new DeviceChoice("rxe0", null, null));
    }

    private static void checkRun(Path run) throws IOException {
        JsonNode environment = JSON.readTree(run.resolve("environment.json").toFile());
        same("status", environment.path("status").asText(), "complete");
        same("the connection", environment.at("/device/connection").asText(), "rdma_cm");
        same("the MTU", environment.at("/device/mtu").asInt(), 1024);
        for (JsonNode row : environment.path("rows")) {
            if (name(row).matches("(Rsocket|RdmaCm).*")) {
                String here = CmApiCheck.HERE.getHostAddress();
                same(name(row), row.path("route").asText(), here + " to " + here);
            } else {
                same(name(row), row.path("connection").asText(), "rdma_cm");
            }
        }
        Set<String> skipped = new TreeSet<>();
        for (JsonNode row : environment.path("skipped")) {
            same(name(row), row.path("reason").asText().startsWith("rdma_cm connects only RC"), true);
            skipped.add(name(row));
        }
        same("skipped rows", skipped, Set.of("SendBandwidth.bothWays UC", "SendBandwidth.bothWays UD"));
        Set<String> scored = new TreeSet<>();
        for (JsonNode row : JSON.readTree(run.resolve("results.json").toFile())) {
            if (row.at("/primaryMetric/score").asDouble() > 0) {
                scored.add(name(row));
            }
        }
        same(
                "rows with a score",
                scored,
                Set.of(
                        "AtomicLatency.fetchAddRoundTrip",
                        "PollCq.ready",
                        "PostPoll.postAndPoll",
                        "RdmaCmSetup.connect",
                        "RdmaCmSetup.createQp",
                        "RdmaCmSetup.disconnect",
                        "RdmaCmSetup.resolveAddress",
                        "RdmaCmSetup.resolveRoute",
                        "ReadBandwidth.bothWays",
                        "RsocketBandwidth.oneWay rsocket",
                        "RsocketBandwidth.oneWay tcp",
                        "RsocketLatency.halfRoundTrip rsocket",
                        "RsocketLatency.halfRoundTrip tcp",
                        "SendBandwidth.bothWays RC"));
    }

    private static String name(JsonNode row) {
        StringBuilder name =
                new StringBuilder(row.path("benchmark").asText().replace("dev.verbsbench.bench.verbs.", ""));
        for (String param : List.of("transport", "stack")) {
            if (row.path("params").has(param)) {
                name.append(' ').append(row.at("/params/" + param).asText());
            }
        }
        return name.toString();
    }
}
