package dev.verbsbench.bench.guest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.verbsbench.bench.fork.ForkSettings;
import dev.verbsbench.bench.fork.LostCmClients;
import dev.verbsbench.bench.fork.TrafficRows;
import dev.verbsbench.bench.fork.Vectors;
import dev.verbsbench.bench.jar.Jar;
import dev.verbsbench.bench.peer.Peer;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.PeerAddress;
import dev.verbsbench.fixtures.Token;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SharedServer.class)
class RdmaCmGuestTest extends GuestTestBase {
    /** The run starts its own peer, which listens on loopback and must find the device's address by itself. */
    @Test
    void benchmarksConnectThroughRdmaCm() throws IOException {
        measure("RdmaCm|Rsocket|PostPoll|PollCq.ready|fetchAddRoundTrip|(Send|Read)Bandwidth.bothWays --rdma-cm"
                        + " --peer-cpu none --no-pairing -f 0 -opi 16 -p binding=ffm -p size=4096 -p batch=2"
                        + " -p signalEvery=2 -p qps=2 -p transport=RC,UC,UD")
                .exits(0);

        JsonNode environment = environment();
        assertThat(environment.path("status").asText()).isEqualTo("complete");
        assertThat(environment.at("/device/connection").asText()).isEqualTo("rdma_cm");
        assertThat(environment.at("/device/mtu").asInt()).isEqualTo(1024);
        assertThat(environment.path("rows")).allSatisfy(row -> {
            if (name(row).matches("(Rsocket|RdmaCm).*")) {
                assertThat(row.path("route").asText()).isEqualTo(HERE + " to " + HERE);
            } else {
                assertThat(row.path("connection").asText()).isEqualTo("rdma_cm");
            }
        });
        assertThat(environment.path("skipped"))
                .allSatisfy(row -> assertThat(row.path("reason").asText()).contains("only RC"))
                .map(row -> name(row, "transport"))
                .containsExactlyInAnyOrder(
                        "SendBandwidth.bothWays transport=UC", "SendBandwidth.bothWays transport=UD");
        assertThat(scored("transport", "stack"))
                .containsExactlyInAnyOrder(
                        "AtomicLatency.fetchAddRoundTrip",
                        "PollCq.ready",
                        "PostPoll.postAndPoll",
                        "RdmaCmSetup.connect",
                        "RdmaCmSetup.createQp",
                        "RdmaCmSetup.disconnect",
                        "RdmaCmSetup.resolveAddress",
                        "RdmaCmSetup.resolveRoute",
                        "ReadBandwidth.bothWays",
                        "RsocketBandwidth.oneWay stack=rsocket",
                        "RsocketBandwidth.oneWay stack=tcp",
                        "RsocketLatency.halfRoundTrip stack=rsocket",
                        "RsocketLatency.halfRoundTrip stack=tcp",
                        "SendBandwidth.bothWays transport=RC");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "WriteLatency|WriteBandwidth.oneWay -p api=post,wr",
                "SendLatency|SendBandwidth.oneWay -p srq=true",
                "SendLatency|ReadLatency -p wait=event -p api=wr"
            })
    void writesSharedReceivesTheBuilderAndEventsDeliverTheirBytes(String rows) throws IOException {
        Peer peer = new Peer(PeerAddress.parse(SharedServer.address()), Token.fromEnvironment(), "guest");
        DeviceChoice device = new DeviceChoice("rxe0", null, null).overRdmaCm();
        ForkSettings settings = new ForkSettings(run.getParent(), device, peer, List.of(), Vectors.DEFAULT, false);

        assertThat(TrafficRows.runSelected(settings, rows + " -p size=100 -p binding=ffm"))
                .as("the skipped rows")
                .isEmpty();
    }

    @Test
    void fourThreadsConnectAtOnceAndDeliverTheirBytes() throws IOException {
        measure("(Send|Write)Bandwidth.bothWays --rdma-cm --no-pairing -f 0 -opi 16 -p binding=ffm -p size=64"
                        + " -p signalEvery=2 -p qps=2 -p srq=true -p api=wr -p wait=event -t 4 --peer "
                        + SharedServer.address())
                .exits(0);

        assertThat(scored("srq")).containsExactly("SendBandwidth.bothWays srq=true", "WriteBandwidth.bothWays");
        assertThat(rows()).allMatch(row -> row.path("threads").asInt() == 4);
        assertThat(environment().path("rows"))
                .allMatch(row -> row.path("connection").asText().equals("rdma_cm"));
    }

    /** A message is larger than the socket's buffer, so it takes several calls. */
    @Test
    void rsocketsRunThroughTheTwinAndInTurnWithIt() throws IOException {
        measure("Rsocket --peer-cpu none -f 0 -opi 4 -p stack=rsocket -p size=64,600000")
                .exits(0);

        assertThat(scored("binding", "size")).hasSize(8).doesNotHaveDuplicates();
        assertThat(scored("binding"))
                .contains("RsocketLatency.halfRoundTrip binding=c", "RsocketBandwidth.oneWay binding=c");
        assertThat(rows()).allMatch(row -> row.path("secondaryMetrics").has("paired.alloc"));
    }

    @Test
    void theServerGetsOverClientsThatVanish() throws IOException {
        LostCmClients.check(new DeviceChoice("rxe0", null, null));
    }

    /** Takes the messages that go one way before the direction turns, and how often it turns back. */
    @ParameterizedTest
    @CsvSource({"1, 8, 7471", "16, 1, 7472"})
    void rstreamRunsWithTheFlagsThatMatchOurRows(int messages, int turns, int port) throws IOException {
        String flags = HERE + " -S 4096 -C " + messages + " -I " + turns + " -p " + port;
        Jar.Launch server = program("rstream -b " + flags);
        server.await(() -> program("rdma resource show cm_id").exits(0).out().matches("(?s).*LISTEN.*:" + port + ".*"));

        assertThat(program("rstream -s " + flags).exits(0).out()).containsPattern("(?m)^custom +4k .*[1-9]");
        server.exits(0);
    }
}
