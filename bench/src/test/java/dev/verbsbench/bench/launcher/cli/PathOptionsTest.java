package dev.verbsbench.bench.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.verbsbench.bench.fork.PeerServer;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Listener;
import dev.verbsbench.fixtures.Token;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The options for the path, from the command line to the run folder, on the built-in device. */
@Timeout(120)
class PathOptionsTest {
    @TempDir
    Path folder;

    private JsonNode run(String words) throws IOException {
        try (Listener server = PeerServer.listen(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                DeviceChoice.builtin(),
                Token.fromEnvironment(),
                List.of())) {
            InProcess.start(
                            words
                                    + " --device builtin --cpu none --no-pairing -f 0 -wi 0 -i 1 -r 1ms -opi 8 -p binding=ffm"
                                    + " --peer 127.0.0.1:" + server.port() + " --out",
                            folder.resolve("run"))
                    .exits(0);
        }
        return new ObjectMapper()
                .readTree(folder.resolve("run/environment.json").toFile());
    }

    private static String name(JsonNode row) {
        return row.path("benchmark").asText().replaceFirst(".*verbs\\.", "");
    }

    @Test
    void orderingIsRelaxedExceptWhereARowDependsOnIt() throws IOException {
        JsonNode environment = run("Write(Latency|Bandwidth.oneWay)|AtomicBandwidth|MirrorBandwidth|PostPoll"
                + " -p size=64 -p sync=whole -p atomic=fetchAdd");

        assertThat(environment.path("rows"))
                .map(row -> name(row) + " " + row.get("relaxedOrdering"))
                .containsOnly(
                        "WriteLatency.halfRoundTrip false",
                        "AtomicBandwidth.oneWay true",
                        "WriteBandwidth.oneWay true",
                        "MirrorBandwidth.sync true",
                        "PostPoll.postAndPoll true");
        assertThat(environment.path("rows"))
                .filteredOn(row -> row.has("slots"))
                .map(row -> name(row) + " " + row.get("slots") + " " + row.get("buffers"))
                .containsOnly(
                        "WriteLatency.halfRoundTrip 1 1", "AtomicBandwidth.oneWay 64 1", "WriteBandwidth.oneWay 64 1");
        assertThat(environment.at("/client/mlx5Variables").asText())
                .isNotEmpty()
                .isEqualTo(environment.at("/peer/mlx5Variables").asText());
    }

    @Test
    void everyConnectionTakesTheOptionsAndWhatCannotIsSkipped() throws IOException {
        JsonNode environment = run("SendLatency|MirrorLatency|PostPoll|RsocketLatency --gid-index 0 --mtu 512 --sl 3"
                + " --tclass 106 --pkey-index 0 --no-relaxed-ordering -p size=1024 -p sync=whole -p stack=tcp"
                + " -p transport=RC,UD -p batch=1");

        assertThat(environment.path("rows"))
                .map(PathOptionsTest::name)
                .containsOnly("SendLatency.halfRoundTrip", "MirrorLatency.sync", "PostPoll.postAndPoll");
        assertThat(Stream.concat(
                        Stream.of(environment.path("device")),
                        environment.path("rows").valueStream()))
                .map(facts -> Stream.of("mtu", "sl", "tclass", "pkeyIndex", "relaxedOrdering", "loopback")
                        .map(facts::get)
                        .toList()
                        .toString())
                .containsOnly("[512, 3, 106, 0, false, true]");
        assertThat(environment.path("skipped").findValuesAsText("reason"))
                .satisfiesExactlyInAnyOrder(
                        reason -> assertThat(reason).contains("at most 512 bytes in a UD"),
                        reason -> assertThat(reason).contains("sockets cannot apply --mtu"));
    }
}
