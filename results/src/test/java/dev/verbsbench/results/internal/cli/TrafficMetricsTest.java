package dev.verbsbench.results.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.results.RunFolder;
import dev.verbsbench.results.TestRuns;
import dev.verbsbench.results.TrafficRuns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Latency and bandwidth rows in the commands that know any JMH row. */
class TrafficMetricsTest {
    private static final String SEND = "SendLatency.halfRoundTrip";
    private static final String WRITE = "WriteBandwidth.oneWay";

    @TempDir
    Path dir;

    private Path run(String name, double slower) {
        return TestRuns.folder(
                dir.resolve(name),
                TrafficRuns.latency(SEND, 20_000, TestRuns.times(80 * slower, TestRuns.TIGHT)),
                TrafficRuns.bandwidth(WRITE, 65536, TestRuns.times(1 / slower, TestRuns.TIGHT)));
    }

    @ParameterizedTest
    @CsvSource({
        "bandwidth, higher",
        "bandwidth.mib, higher",
        "rate, higher",
        "p9999, lower",
        "p99.99, lower",
        "p999, lower"
    })
    void aSlowerRunRegresses(String metric, String better) {
        Cli cli = Cli.run("compare", run("a", 1), run("b", 1.5), "--gate-on", metric, "--format", "csv");
        assertThat(cli.status()).isEqualTo(1);
        assertThat(cli.column("better")).containsExactly(better);
        assertThat(cli.column("verdict")).containsExactly("REGRESSED");
    }

    @Test
    void theLastColumnIsP9999() {
        Cli cli = Cli.run("summarize", run("a", 1), "--format", "csv");
        assertThat(cli.out().lines().findFirst().orElseThrow()).endsWith(",p999,jmh_score,flags,p9999");
        assertThat(cli.csv().getFirst()).containsEntry("p9999", "8024");
    }

    @Test
    void theClosingTableHasOneLineARow() {
        assertThat(RunFolder.open(run("a", 1)).summaryTable())
                .containsPattern("mean us +\\+-95% +p50 +p99 +p99.9 +p99.99\n")
                .containsPattern(SEND + " +size=2 +ffm +1.04 +\\S+ +1.00 +1.00 +8.02 +8.02\n")
                .containsPattern(WRITE + " +size=65536 +ffm +100.0 +0.24 +11923 +0.1908 +100\n")
                .contains("Unless a row differs: transport=RC");
    }

    @Test
    void aProfilersMetricStaysInTheTable() {
        ObjectNode row = TestRuns.secondary(TrafficRuns.bandwidth(WRITE, 2, 1, 2), "gc.count", "counts", 3, 3);
        assertThat(RunFolder.open(TestRuns.folder(dir, row)).summaryTable()).contains("gc.count", "Gbit/s");
    }

    @Test
    void exportsKeepTheDirection() throws IOException {
        Path run = TestRuns.folder(dir, TrafficRuns.bandwidth(WRITE, 1000, 8, 8));
        JsonNode github = TestRuns.JSON.readTree(
                Cli.run("summarize", run, "--format", "github-action-benchmark").out());
        assertThat(github.findValuesAsText("unit")).containsExactly("ns/op", "ns/Gbit", "ns/message");
        assertThat(github.findValuesAsText("value")).containsExactly("1000", "125000000", "1000");
        JsonNode bencher = TestRuns.JSON.readTree(
                Cli.run("summarize", run, "--format", "bencher").out());
        assertThat(bencher.findValue("bandwidth").path("value").asDouble()).isCloseTo(8, within(1e-9));
    }

    @Test
    void aHundredRowsMakeASmallReport() throws IOException {
        ObjectNode[] rows = IntStream.range(0, 100)
                .mapToObj(i -> i < 50
                        ? TestRuns.param(TrafficRuns.latency(SEND, 2_000_000, 8000, 9000), "size", "" + (i + 1))
                        : TrafficRuns.bandwidth(WRITE, i, TestRuns.STEADY))
                .toArray(ObjectNode[]::new);
        Path page = dir.resolve("page.html");
        assertThat(Cli.run("report", TestRuns.folder(dir.resolve("run"), rows), "-o", page)
                        .status())
                .isZero();
        assertThat(Files.size(page)).isLessThan(1_600_000);
        String html = Files.readString(page);
        assertThat(html.contains("Gbit/s (higher is better)")).isTrue();
        assertThat(html.contains("single operations, half a round trip")).isTrue();
        assertThat(html.contains("hides the tail")).isFalse();
    }
}
