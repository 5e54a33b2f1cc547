package dev.verbsbench.bench.guest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.jr.ob.JSON;
import dev.verbsbench.bench.fork.ForkSettings;
import dev.verbsbench.bench.fork.TrafficRows;
import dev.verbsbench.bench.fork.Vectors;
import dev.verbsbench.bench.launcher.cli.InProcess;
import dev.verbsbench.bench.peer.Peer;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.PeerAddress;
import dev.verbsbench.fixtures.Token;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The benchmarks, against a server in another process. */
@ExtendWith(SharedServer.class)
class BenchmarksGuestTest extends GuestTestBase {
    private static final String[] PARAMS = {"inline", "signalled", "binding"};

    @Test
    void everyPrimitiveRunsThroughEveryBindingOrIsSkippedWithTheReason() throws IOException {
        complete("--suite standard -e Latency|Bandwidth|RdmaCm|RawEth -f 0 -opi 8 --no-pairing -p pages=fresh");

        assertThat(scored(PARAMS))
                .containsExactlyInAnyOrderElementsOf(withEveryBinding(
                        "CopyOrRegister.copy",
                        "CopyOrRegister.register",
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
                        "PostSend.post signalled=true"));
        assertThat(environment().path("skipped"))
                .allSatisfy(row -> assertThat(row.path("reason").asText())
                        .contains(name(row).contains("onDemand") ? "no on-demand paging" : "no completion timestamps"))
                .map(row -> name(row, PARAMS))
                .containsExactlyInAnyOrderElementsOf(withEveryBinding(
                        "CqTimestamp.withRead",
                        "MrRegistration.onDemandDeregister",
                        "MrRegistration.onDemandRegister"));
    }

    @Test
    void everyLatencyAndBandwidthBenchmarkRuns() throws IOException {
        complete("Latency|Bandwidth -e Mirror|Rsocket -f 0 -opi 8 --no-pairing -p binding=ffm");

        assertThat(environment().path("skipped")).isEmpty();
        assertThat(scored("inline"))
                .containsExactlyInAnyOrder(
                        "AtomicBandwidth.oneWay",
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
    }

    @Test
    void everySettingOfLatencyAndBandwidthDeliversItsBytes() throws IOException {
        Peer peer = new Peer(PeerAddress.parse(SharedServer.address()), Token.fromEnvironment(), "guest");
        ForkSettings settings = new ForkSettings(
                run.getParent(),
                new DeviceChoice("rxe0", null, null),
                peer,
                List.of(),
                new Vectors(List.of(1), List.of(1)),
                false);

        assertThat(TrafficRows.runAll(settings, "c,jni,ffm"))
                .as("the skipped rows")
                .isNotEmpty()
                .allSatisfy((row, reason) -> {
                    assertThat(row).contains("memory=odp");
                    assertThat(reason).contains("no on-demand paging");
                });
    }

    @Test
    void aForkGivesARatioToC() throws IOException {
        // A ratio needs a longer invocation than the other tests have.
        complete("PostSend -f 1 -opi 256 -p binding=ffm -p signalled=true");

        assertThat(scored(PARAMS)).containsExactly("PostSend.post signalled=true binding=ffm");
        assertThat(rows().at("/0/forks").asInt()).isOne();
        assertThat(rows().at("/0/secondaryMetrics/paired.ratio/score").asDouble())
                .isPositive();
    }

    @Test
    void aListingLeavesOutWhatTheDeviceCannotRun() throws IOException {
        InProcess listing = InProcess.start("CqTimestamp -p binding=ffm -l --peer " + SharedServer.address())
                .exits(0);

        assertThat(listing.out()).contains("CqTimestamp.withoutRead").doesNotContain("CqTimestamp.withRead");
        assertThat(listing.err()).contains("no completion timestamps");
    }

    @Test
    void theDoctorFindsTheDeviceAndThePeer() throws IOException {
        String doctor = "doctor --suite quick --peer " + SharedServer.address();

        assertThat(InProcess.start(doctor).exits(0).out())
                .contains("rxe0 has its provider", "* GID 1  ::ffff:", "IPv4", "no completion timestamps");
        JsonNode attempt = JSON.readTree(
                        InProcess.start(doctor + " --format json").exits(0).out())
                .path("attempt");
        assertThat(attempt.path("roundTrip").asText()).contains("RC in RTS", "GID 1 (::ffff:", "timeout 14");
        assertThat(attempt.at("/peer/device.name").asText()).isEqualTo("rxe0");
    }

    private void complete(String rows) throws IOException {
        measure(rows + " -p size=64 -p batch=4 --peer " + SharedServer.address())
                .exits(0);
        JsonNode environment = environment();
        assertThat(environment.path("status").asText()).isEqualTo("complete");
        assertThat(environment.at("/device/name").asText()).isEqualTo("rxe0");
        assertThat(environment.at("/device/kind").asText()).isEqualTo("emulated");
        assertThat(environment.at("/peer/device.name").asText()).isEqualTo("rxe0");
        assertThat(environment.path("failed")).isEmpty();
    }

    private static List<String> withEveryBinding(String... rows) {
        return Stream.of(rows)
                .flatMap(row -> Stream.of("c", "jni", "jna", "jextract", "ffm", "ffm-critical")
                        .map(binding -> row + " binding=" + binding))
                .filter(row -> !row.matches("(MrRegistration|CopyOrRegister).*ffm-critical"))
                .filter(row -> !row.matches("CopyOrRegister.copy binding=j.*"))
                .toList();
    }
}
