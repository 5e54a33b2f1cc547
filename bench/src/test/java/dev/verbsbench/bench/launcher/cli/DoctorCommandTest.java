package dev.verbsbench.bench.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.fork.PeerServer;
import dev.verbsbench.bench.launcher.plan.Selection;
import dev.verbsbench.bench.launcher.plan.Suite;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Listener;
import dev.verbsbench.fixtures.Token;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class DoctorCommandTest {
    private final StringWriter out = new StringWriter();

    private int doctor(String arguments) {
        return Main.commands()
                .setOut(new PrintWriter(out))
                .execute(("doctor --suite quick " + arguments).split(" ", -1));
    }

    @Test
    void aloneItMakesARoundTripAndTriesEveryRow() throws IOException {
        assertThat(doctor("--device builtin --gid-index 0 --mtu 512 --sl 2 --tclass 8 --format json"))
                .isZero();
        JsonNode json = new ObjectMapper().readTree(out.toString());
        assertThat(json.path("canRun").asBoolean()).isTrue();
        assertThat(json.at("/attempt/roundTrip").asText())
                .contains("RC in RTS", "from GID 0", "path MTU 512", "service level 2, traffic class 8");
        assertThat(json.at("/attempt/benchmarks").findValues("runnable").stream()
                        .mapToInt(JsonNode::asInt)
                        .sum())
                .isEqualTo(Selection.of(List.of(), Suite.QUICK, true, Bindings.bundled())
                        .size());
        assertThat(json.at("/host/devices").findValuesAsText("why")).contains("its index was asked for");
        assertThat(json.path("findings").findValuesAsText("topic"))
                .contains("library", "memlock", "jdk", "governor", "numa");
        assertThat(json.path("findings").findValuesAsText("level")).isSubsetOf("ok", "warning");
        assertThat(json.path("findings").toString()).doesNotContain("builtin port 2");
    }

    private static Listener server(Token token) {
        return PeerServer.listen(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), DeviceChoice.builtin(), token, List.of());
    }

    @Test
    void withAPeerItComparesBothEnds() {
        try (Listener server = server(Token.fromEnvironment())) {
            String peer = "127.0.0.1:" + server.port();
            assertThat(doctor("--device builtin --peer " + peer)).isZero();
            assertThat(out.toString())
                    .containsPattern("device.portMtu +4096 +4096\n")
                    .contains("a message went to " + peer + " and back")
                    .endsWith("Runs can be made.\n");
        }
    }

    @Test
    void aMissingDeviceAndARefusingPeerShowTogether() {
        try (Listener server = server(Token.random())) {
            assertThat(doctor("--device absent0 --peer 127.0.0.1:" + server.port()))
                    .isEqualTo(3);
        }
        assertThat(out.toString())
                .containsPattern("error +device +no device is named 'absent0'\n +fix: choose from: .*builtin")
                .containsPattern("error +peer +.*token.*\n +fix: set VERBSBENCH_TOKEN")
                .contains("Runs cannot be made");
    }

    @Test
    void aPeerThatEndsGetsAFix() throws IOException {
        try (ServerSocket dying = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Thread.ofPlatform().daemon().start(new FutureTask<>(() -> {
                dying.accept().close();
                return true;
            }));
            assertThat(doctor("--device builtin --peer 127.0.0.1:" + dying.getLocalPort()))
                    .isEqualTo(3);
        }
        assertThat(out.toString()).containsPattern("error +peer +.*was killed\n +fix: .*start it again");
    }

    @Test
    void aTemporaryFolderThatRunsRefuseIsAnError(@TempDir Path folder) {
        // The libraries load from the real one, as they do where an earlier run has left them.
        assertThat(doctor("--device builtin")).isZero();
        String real =
                System.setProperty("java.io.tmpdir", folder.resolve("absent").toString());
        try {
            assertThat(doctor("--device builtin")).isEqualTo(3);
        } finally {
            System.setProperty("java.io.tmpdir", real);
        }
        assertThat(out.toString())
                .containsPattern("error +temporary +.*absent is no folder\n +fix: .*-Djava.io.tmpdir=DIR");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--format csv", "--peer a:b:c:/", "--gid-index x"})
    void badUsageExaminesNothing(String arguments) {
        assertThat(doctor(arguments)).isEqualTo(2);
        assertThat(out.toString()).isEmpty();
    }
}
