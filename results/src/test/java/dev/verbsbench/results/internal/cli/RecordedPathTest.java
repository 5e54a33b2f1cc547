package dev.verbsbench.results.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.results.RunFolder;
import dev.verbsbench.results.TestRuns;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the commands say of a run's path and host. */
class RecordedPathTest {
    @TempDir
    Path dir;

    /** A run on a NIC with two connected rows, as the first release recorded it, and then edited. */
    private Path run(String name, String peerHost, Consumer<ObjectNode> edit) {
        double[] forks = TestRuns.times(1 + name.length() / 1e4, TestRuns.TIGHT);
        return TestRuns.folder(
                dir.resolve(name),
                json -> {
                    json.putObject("device").put("name", "mlx5_0").put("kind", "hardware");
                    json.putObject("peer").put("host", peerHost).put("device.name", "mlx5_0");
                    for (String method : List.of("a", "b")) {
                        json.withArrayProperty("rows")
                                .addObject()
                                .put("benchmark", "org.example.Bench." + method)
                                .put("mtu", 4096);
                    }
                    edit.accept(json);
                },
                TestRuns.row("a", forks),
                TestRuns.row("b", forks));
    }

    private static Consumer<ObjectNode> path(int trafficClass, boolean relaxed) {
        return json -> json.path("rows")
                .forEach(row -> ((ObjectNode) row)
                        .put("sl", 0)
                        .put("tclass", trafficClass)
                        .put("relaxedOrdering", relaxed)
                        .put("loopback", false));
    }

    private static Consumer<ObjectNode> host(String rate, String node, String iommu, String pages, String variables) {
        return json -> {
            json.withObjectProperty("device")
                    .put("rate", rate)
                    .put("numaNode", node)
                    .put("iommu", iommu);
            json.withObjectProperty("client").put("transparentHugePages", pages);
            json.withObjectProperty("peer").put("mlx5Variables", variables);
        };
    }

    @Test
    void theGateNamesEachSettingThatDiffers() {
        Path base = run("base", "beta", path(0, true).andThen(host("100 Gb/sec", "0", "off", "always", "none")));
        Path next = run(
                "new", "beta", path(106, false).andThen(host("25 Gb/sec", "1", "DMA", "never", "MLX5_SHUT_UP_BF=1")));

        assertThat(Cli.run("compare", base, next).out())
                .contains(
                        "traffic class: 0 -> 106",
                        "relaxed ordering: true -> false",
                        "link rate: 100 Gb/sec -> 25 Gb/sec",
                        "NUMA node: 0 -> 1",
                        "IOMMU: off -> DMA",
                        "transparent huge pages: always -> never",
                        "peer's MLX5_* variables: none -> MLX5_SHUT_UP_BF=1")
                .doesNotContain("service level");
    }

    @Test
    void aBaselineWithoutThePathHadTheDefaultOneAndStrictOrdering() {
        Path old = run("old", "beta", _ -> {});
        Consumer<ObjectNode> host = host("100 Gb/sec", "0", "off", "always", "none");

        Cli same = Cli.run("compare", old, run("same", "beta", path(0, false).andThen(host)));
        assertThat(same.status()).isZero();
        assertThat(same.out()).doesNotContain("sides differ");
        assertThat(Cli.run("compare", old, run("other", "beta", path(106, true)))
                        .out())
                .contains("traffic class: 0 -> 106", "relaxed ordering: false -> true");
    }

    private static Consumer<ObjectNode> fact(String name, String value) {
        return json -> json.path("rows").forEach(row -> ((ObjectNode) row).put(name, value));
    }

    @ParameterizedTest
    @CsvSource({
        "mtu, 1024, MTU",
        "sl, 3, service level",
        "tclass, 106, traffic class",
        "pkeyIndex, 1, P_Key index",
        "loopback, true, loopback"
    })
    void rowsOverAnotherPathAreIncomparableOnANic(String fact, String value, String name) {
        Consumer<ObjectNode> usual = path(0, true).andThen(fact("pkeyIndex", "0"));
        Consumer<ObjectNode> other = usual.andThen(fact(fact, value));
        Path base = run("base", "beta", usual);
        Path next = run("new", "beta", other);

        Cli refused = Cli.run("compare", base, next);
        assertThat(refused.status()).isEqualTo(3);
        assertThat(refused.out()).contains("2 incomparable", "different " + name + ";");
        assertThat(Cli.run("compare", base, next, "--allow-different-devices").status())
                .isZero();

        Consumer<ObjectNode> emulated =
                json -> json.withObjectProperty("device").put("kind", "emulated");
        assertThat(Cli.run(
                                "compare",
                                run("soft", "beta", usual.andThen(emulated)),
                                run("softer", "beta", other.andThen(emulated)))
                        .status())
                .isZero();
    }

    @Test
    void thePartitionsKeyCountsAboveItsIndex() {
        Consumer<ObjectNode> first =
                path(0, true).andThen(fact("pkeyIndex", "1")).andThen(fact("pkey", "0x8001"));
        Path base = run("base", "beta", first);

        assertThat(Cli.run("compare", base, run("moved", "beta", first.andThen(fact("pkeyIndex", "2"))))
                        .status())
                .isZero();
        assertThat(Cli.run("compare", base, run("new", "beta", first.andThen(fact("pkey", "0x8002"))))
                        .status())
                .isEqualTo(3);
    }

    @Test
    void aSocketRowHasThePathOfItsRun() {
        Consumer<ObjectNode> sockets = json -> json.path("rows")
                .forEach(row -> ((ObjectNode) row).put("route", "a to b").remove("mtu"));
        Path base = run(
                "base",
                "beta",
                sockets.andThen(json -> json.withObjectProperty("device").put("mtu", 4096)));
        Path next = run(
                "new",
                "beta",
                sockets.andThen(json -> json.withObjectProperty("device").put("mtu", 1024)));

        assertThat(Cli.run("compare", base, next).out()).contains("2 incomparable", "different MTU");
    }

    @Test
    void aBaselineWithoutTheLayoutHadOneSlotAndOneBuffer() {
        Consumer<ObjectNode> traffic = fact("inlined", "false");
        Path next = run("new", "beta", traffic.andThen(fact("slots", "64")).andThen(fact("buffers", "4")));

        assertThat(Cli.run("compare", run("old", "beta", traffic), next).out())
                .contains("slots per buffer: 1 -> 64", "buffers per direction: 1 -> 4");
    }

    @Test
    void onlyABaselineFromOneHostImpliesLoopback() {
        Path toItself = run("new", "beta", path(0, false).andThen(fact("loopback", "true")));
        Cli twoHosts = Cli.run("compare", run("old", "beta", _ -> {}), toItself);

        assertThat(twoHosts.status()).isZero();
        assertThat(twoHosts.out()).doesNotContain("sides differ");
        assertThat(Cli.run("compare", run("local", "alpha", _ -> {}), run("remote", "beta", path(0, false)))
                        .out())
                .contains("loopback: true -> false", "2 incomparable");
    }

    @Test
    void aComparisonSaysWhichSideStayedOnOneHost() {
        Path local = run("local", "alpha", _ -> {});
        Path remote = run("remote", "beta", _ -> {});

        assertThat(Cli.run("compare", local, remote).out()).contains("Base run: Every connection");
        assertThat(Cli.run("compare", remote, local).out()).contains("New run: Every connection");
        assertThat(Cli.run("compare", local, run("again", "alpha", _ -> {})).out())
                .contains("Both runs: Every connection");
    }

    @Test
    void aRunOnOneHostSaysSoInTheTerminalAndTheReport() {
        Path local = run("local", "alpha", _ -> {});
        RunFolder.open(local).writeDerivedFiles();

        assertThat(Cli.run("summarize", local).out()).contains("stayed on one host and never reached the wire");
        assertThat(local.resolve("report.html")).content(StandardCharsets.UTF_8).contains("never reached the wire");
        assertThat(Cli.run("summarize", run("remote", "beta", _ -> {})).out()).doesNotContain("the wire");
    }

    @Test
    void whatEachRowRecordsCountsAboveTheHostsNames() {
        Path mixed = run(
                "mixed",
                "alpha",
                path(0, true).andThen(json -> json.withObject("/rows/1").put("loopback", true)));

        assertThat(Cli.run("summarize", mixed).out()).contains("In 1 row, of Bench.b, both ends were on one port");
    }
}
