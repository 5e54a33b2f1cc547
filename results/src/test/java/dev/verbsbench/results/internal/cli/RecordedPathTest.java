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
