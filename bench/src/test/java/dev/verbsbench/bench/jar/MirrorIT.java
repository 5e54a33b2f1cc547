package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.verbsbench.bench.peer.Peer;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PeerAddress;
import dev.verbsbench.fixtures.Token;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class MirrorIT extends WithJar {
    @Test
    void theBenchmarksFeedSummariesAndLimits() throws IOException {
        Jar.Launch run = jar.start(
                        "Mirror -p size=4096 -p sync=newest -p binding=ffm -f 0 --out run --max-latency p50=1ns"
                                + " --min-bandwidth 1Mbit/s" + Jar.BRIEFLY)
                .exits(1);

        Map<String, Double> means = new HashMap<>();
        jar.csv("run/summary.csv").stream()
                .filter(row -> !row.get("mean").isEmpty())
                .forEach(row -> means.put(
                        row.get("benchmark").replaceAll(".*Mirror|\\.sync", "") + " " + row.get("metric"),
                        Double.valueOf(row.get("mean"))));
        assertThat(means).containsKeys("Latency p50", "Latency cpu", "Latency paired.ratio", "Bandwidth paired.ratio");
        assertThat(means.get("Bandwidth bandwidth"))
                .isCloseTo(means.get("Bandwidth rate") * 4096 * 8 / 1e9, within(1e-6));
        assertThat(run.out()).contains("MirrorLatency.sync", "MirrorBandwidth.sync");
    }

    @Test
    void theCommandSweepsSizesAndSavesTheCopy() throws IOException {
        Jar.Launch run = jar.start(
                        "mirror --device builtin --sync range --offset 7 --size 100,5000 --time 0.05 --warmup 0"
                                + " --format csv --save copy")
                .exits(0);

        List<Map<String, String>> rows = jar.csv(run.outFile().toString());
        assertThat(rows).map(row -> row.get("size")).containsExactly("100", "5000");
        assertThat(rows).allSatisfy(row -> {
            double bytes = Double.parseDouble(row.get("size")) * Double.parseDouble(row.get("syncs"));
            assertThat(Double.parseDouble(row.get("gbit_per_s")) * Double.parseDouble(row.get("seconds")))
                    .isCloseTo(bytes * 8 / 1e9, within(1e-6));
            assertThat(row).containsEntry("device", "builtin").containsEntry("torn", "0");
        });
        assertThat(jar.folder.resolve("copy")).hasSize(5007);
        assertThat(run.err()).contains("NIC");
    }

    @Test
    void aSweepKeepsItsServerWhichContendsOnlyWithOthers() throws IOException {
        String sweep = "mirror --device builtin --size 64,128,256 --time 0.05 --warmup 0";
        String warning = "contended";
        Faults.apartFromOtherRuns(jar);
        Jar.Launch server = Faults.server(jar);

        assertThat(jar.start(sweep + " --peer " + Faults.address(server))
                        .exits(0)
                        .err())
                .doesNotContain(warning);
        server.await(() -> server.err().contains("The run has ended"));
        assertThat(server.err()).containsOnlyOnce("Serving");

        try (Owner remoteRun = new Owner()) {
            Token token = new Token(jar.environment.get(Token.VARIABLE));
            new Peer(PeerAddress.parse(Faults.address(server)), token, "elsewhere").openSession(remoteRun);
            assertThat(jar.start(sweep).exits(0).err()).contains(warning);
        }
    }

    @Test
    void aWatchEndsWhenItsServerDies() throws IOException {
        Jar.Launch watch = jar.start("mirror --device builtin --watch --sync newest --size 64 --push-every 1"
                + " --realloc-every 30 --time 0.05 --warmup 0 --format json");
        watch.await(() -> Pattern.compile("\"reallocations\" : [1-9]")
                .matcher(watch.out())
                .find());
        watch.child("OwnPeer").orElseThrow().destroyForcibly();

        assertThat(watch.exits(3).err()).contains("closed the control connection");
        assertThat(new ObjectMapper()
                        .readTree(watch.out().lines().findFirst().orElseThrow())
                        .path("size")
                        .asInt())
                .isEqualTo(64);
    }
}
