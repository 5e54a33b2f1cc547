package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SimulatedIT extends WithJar {
    private static final String BRIEFLY = Jar.BRIEFLY.replace("builtin", "mlx5-sim");

    @Test
    void thePrimitivesRunThroughEveryBindingAndTheRestIsSkippedWithTheReason() throws IOException {
        Jar.Launch run = jar.start(
                        ". -f 0 -opi 8 -p size=32 -p batch=4 -p inline=true -p signalled=false -p pages=fresh --out run"
                                + BRIEFLY)
                .exits(0);
        Map<String, List<String>> bindings = Jar.names(jar.json("run/results.json")).stream()
                .collect(Collectors.groupingBy(
                        name -> name.replaceFirst(" .*", ""),
                        Collectors.mapping(name -> name.replaceFirst(".* ", ""), Collectors.toList())));
        assertThat(bindings.remove("NativeCall.empty")).hasSize(6);
        assertThat(bindings)
                .containsOnlyKeys(
                        "PostSend.post",
                        "PostRecv.post",
                        "PollCq.empty",
                        "PollCq.ready",
                        "CqTimestamp.withRead",
                        "CqTimestamp.withoutRead",
                        "InlineSend.post")
                .allSatisfy((_, names) -> assertThat(names)
                        .containsExactlyInAnyOrder(
                                "c", "jni", "jna", "jextract", "ffm", "ffm-critical", "c-direct", "direct"));
        assertThat(jar.text("run/results.json")).doesNotContain("gap.mean");

        JsonNode environment = jar.json("run/environment.json");
        assertThat(environment.at("/device/kind").asText()).isEqualTo("simulated");
        assertThat(environment.path("skipped"))
                .isNotEmpty()
                .allSatisfy(row -> assertThat(row.path("reason").asText()).contains("would be the model's"));
        String version = "rdma-core " + environment.at("/client/rdmaCore").asText();
        assertThat(version).matches("rdma-core \\d+\\.\\d+");
        assertThat(run.out().replaceAll("\\s+", " "))
                .contains("is simulated", version, "PCIe and the wire are missing");
        assertThat(jar.text("run/report.html")).contains("Simulated device mlx5-sim, not a NIC", version);
    }

    /** Only the real driver knows this variable, which makes it skip its locks. */
    @Test
    void theCountedInstructionsAreTheDrivers() throws IOException {
        jar.startQuickly = false;
        String row = "PostRecv -p binding=direct -p batch=1 -f 1 -wi 1 -w 10ms -i 1 -r 10ms --device mlx5-sim"
                + " -jvmArgsAppend -Xbatch --out ";
        jar.start(row + "locked").exits(0);
        jar.environment.put("MLX5_SINGLE_THREADED", "1");
        jar.start(row + "unlocked").exits(0);
        Map<String, String> locked = jar.csv("locked/overhead.csv").getFirst();
        Map<String, String> unlocked = jar.csv("unlocked/overhead.csv").getFirst();
        assertThat(unlocked.get("c_instructions")).isNotEmpty().isNotEqualTo(locked.get("c_instructions"));
        assertThat(Double.parseDouble(locked.get("instructions")))
                .isLessThan(Double.parseDouble(locked.get("c_instructions")));
    }

    @Test
    void theDirectBindingsAreSkippedWhereTheyDoNotKnowTheRings() throws IOException {
        String rows = "-l PostRecv -p binding=direct,c-direct,ffm -p batch=1 --device ";
        assertThat(jar.start(rows + "builtin").exits(0).err()).contains("needs the mlx5 driver");
        jar.environment.put("MLX5_CQE_SIZE", "128");
        assertThat(jar.start(rows + "mlx5-sim").exits(0).err()).contains("CQEs of 128 bytes", "MLX5_CQE_SIZE");
    }

    @Test
    void thePathsOptionsReachTheKernelAndTwoThreadsRun() throws IOException {
        jar.start("PostSend -p binding=ffm -p size=64 -p batch=1 -p signalled=true -f 0 -t 2 --out run"
                        + " --mtu 1024 --sl 3 --tclass 106 --pkey-index 1 --gid-index 0" + BRIEFLY)
                .exits(0);
        // These are what ibv_query_qp gave.
        JsonNode device = jar.json("run/environment.json").path("device");
        assertThat(List.of("mtu", "sl", "tclass", "pkeyIndex"))
                .map(name -> device.path(name).asText())
                .containsExactly("1024", "3", "106", "1");
    }

    @Test
    void doctorDescribesItAndWhatNeedsAnotherProcessIsRefused() throws IOException {
        assertThat(jar.start("doctor --device mlx5-sim").exits(0).out())
                .contains("Device mlx5-sim, simulated", "PCIe and the wire are missing")
                .doesNotContain("memlock", "server on loopback");
        for (String command : List.of(
                "server --bind 127.0.0.1 --port 0 --device",
                "PostRecv --peer 127.0.0.1:1 --device",
                "mirror --device",
                "pingpong -d")) {
            assertThat(jar.start(command + " mlx5-sim").exits(2).err()).contains("has no wire");
        }
    }

    @Test
    void anRdmaCoreThatCannotBeServedGetsAMessage() throws IOException {
        Path libraries = Files.createDirectory(jar.folder.resolve("lib"));
        Files.writeString(libraries.resolve("libmlx5.so.1"), "no library");
        jar.environment.put("LD_LIBRARY_PATH", libraries.toString());
        assertThat(jar.start("PostRecv" + BRIEFLY).exits(2).err()).contains("libmlx5.so.1", "ibverbs-providers");

        // The driver then refuses to open its device.
        jar.environment.remove("LD_LIBRARY_PATH");
        jar.environment.put("MLX5_TOTAL_UUARS", "0");
        assertThat(jar.start("PostRecv" + BRIEFLY).exits(2).err()).contains("cannot serve rdma-core", "MLX5_");
    }
}
