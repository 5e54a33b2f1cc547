package dev.verbsbench.results.internal.cli;

import static dev.verbsbench.results.TestRuns.TIGHT;
import static dev.verbsbench.results.TestRuns.times;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.results.TestRuns;
import dev.verbsbench.results.internal.read.Inputs;
import dev.verbsbench.results.internal.stats.LinkMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The result commands on the run folder of a job with three ranks. */
class GatheredRunTest {
    private static final List<String> HOSTS = List.of("a", "b", "c");
    private static final int[][] PAIRS = {{0, 1}, {0, 2}, {1, 2}};

    @TempDir
    Path dir;

    /** Takes the forks' Gbit/s of each pair. */
    private Path job(String name, List<String> hosts, double[]... gbits) {
        ObjectNode job =
                TestRuns.JSON.createObjectNode().put("formatVersion", 1).put("status", "complete");
        hosts.forEach(host -> job.withArrayProperty("ranks").addObject().put("host", host));
        for (int i = 0; i < gbits.length; i++) {
            job.withArrayProperty("pairs")
                    .addObject()
                    .put("client", PAIRS[i][0])
                    .put("server", PAIRS[i][1])
                    .put("round", i + 1)
                    .put("status", "complete");
            TestRuns.folder(
                    dir.resolve(name + "/pairs/" + PAIRS[i][0] + "-" + PAIRS[i][1]),
                    TestRuns.secondary(
                            TestRuns.row("write", "thrpt", "ops/s", gbits[i]), "bandwidth", "Gbit/s", gbits[i]));
        }
        TestRuns.text(dir.resolve(name + "/environment.json"), job.toString());
        return dir.resolve(name);
    }

    private List<String> marks(Path job) {
        return LinkMap.of(Inputs.read(job).rows()).getFirst().links().stream()
                .map(link -> link.mark().label())
                .toList();
    }

    @Test
    void everyPairHasItsOwnRowsAndOtherRunsKeepTheirColumns() {
        Path job = job("job", List.of("a", "b", "=c"), TIGHT, TIGHT, times(0.5, TIGHT));
        Cli summary = Cli.run("summarize", job, "--format", "csv");
        String usual = Cli.run("summarize", job.resolve("pairs/0-1"), "--format", "csv")
                .out();

        assertThat(usual.lines().findFirst().orElseThrow()).endsWith(",p9999");
        assertThat(summary.out().lines().findFirst().orElseThrow())
                .endsWith(",p9999,client_rank,server_rank,client_host,server_host");
        assertThat(summary.column("client_rank")).containsExactly("0", "0", "0", "0", "1", "1");
        assertThat(summary.column("server_host")).containsExactly("b", "b", "'=c", "'=c", "'=c", "'=c");
        assertThat(summary.column("params")).containsOnly("");
        assertThat(Cli.run("summarize", job).out()).contains("0-1 a>b", "SLOW link 1-2 b>=c", "2.00 times", "software");
    }

    @Test
    void aLinkIsMarkedByTheStatedRule() {
        assertThat(marks(job("slow", HOSTS, TIGHT, times(1 / 1.21, TIGHT), TIGHT)))
                .containsExactly("", "SLOW", "");
        assertThat(marks(job("near", HOSTS, TIGHT, times(1 / 1.19, TIGHT), TIGHT)))
                .containsOnly("");
        assertThat(marks(job("noisy", HOSTS, TIGHT, new double[] {40, 90}, TIGHT)))
                .containsExactly("", "slow?", "");
        assertThat(marks(job("once", HOSTS, TIGHT, new double[] {40}))).containsExactly("", "slow?");
        assertThat(marks(job("local", List.of("a", "a", "b"), times(9, TIGHT), TIGHT, TIGHT)))
                .containsOnly("");
    }

    @Test
    void theMapMarksInWordsAndKeepsHostNamesAsText() throws IOException {
        Path job = job("job", List.of("a", "b", "<i>c"), TIGHT, times(0.5, TIGHT), TIGHT);
        Path page = dir.resolve("page.html");
        assertThat(Cli.run("report", job, "-o", page).status()).isZero();

        String html = Files.readString(page);
        assertThat(html)
                .contains("1 slow link.", "&lt;i&gt;c</th>", "over 1.2 times")
                .doesNotContain("<i>c");
        assertThat(html.lines()
                        .filter(line -> line.matches("<tr><td><span>[ab]</span>.*"))
                        .map(line -> line.replaceAll("</td>", "|").replaceAll("<[^>]*>", "")))
                .containsExactly("a|100.0 0.75×|SLOW 50.01 2.00×|", "b||100.0 0.75×|");

        Cli.run("report", job.resolve("pairs/0-1"), "-o", page);
        assertThat(Files.readString(page)).doesNotContain("Host-by-host map");
    }

    @Test
    void compareMatchesPairsByRankWhateverTheHosts() {
        Path base = job("base", HOSTS, TIGHT, TIGHT, TIGHT);
        Path next = job("next", List.of("x", "y", "z"), TIGHT, TIGHT, times(0.5, TIGHT));
        Cli compared = Cli.run("compare", base, next, "--format", "csv");

        assertThat(compared.status()).isEqualTo(1);
        assertThat(compared.column("verdict")).containsExactly("EQUIVALENT", "EQUIVALENT", "REGRESSED");
        assertThat(compared.column("client_host")).containsExactly("x", "x", "y");
        assertThat(compared.err()).contains("differ in host");
        assertThat(Cli.run("compare", base, base).out()).doesNotContain("differ");

        Cli unlike = Cli.run("compare", base.resolve("pairs/0-1"), next);
        assertThat(unlike.status()).isEqualTo(3);
        assertThat(unlike.out()).contains("different pairs");
    }

    @Test
    void theSameHostsInOtherRanksOrAnotherPeerAreWarnedOf() {
        Path block = job("block", List.of("a", "a", "b"), TIGHT);
        Path cyclic = job("cyclic", List.of("a", "b", "a"), TIGHT);
        assertThat(Cli.run("compare", block, cyclic).out()).contains("peer's host: a -> b");

        assertThat(Cli.run("compare", against("b", "tcp"), against("c", "tcp")).out())
                .contains("peer's host: b -> c")
                .doesNotContain("rdma_cm");
        assertThat(Cli.run("compare", against("b", "tcp"), against("b", "rdma_cm"))
                        .out())
                .contains("connection: tcp -> rdma_cm")
                .doesNotContain("host");
    }

    private Path against(String peer, String connection) {
        return TestRuns.folder(
                dir.resolve(peer + connection),
                environment -> {
                    environment.putObject("peer").put("host", peer);
                    environment.withObjectProperty("device").put("connection", connection);
                },
                TestRuns.row("write", "thrpt", "ops/s", TIGHT));
    }

    @Test
    void aHostWithAnotherJdkStaysInTheMapAndTheGate() throws IOException {
        Path base = job("base", HOSTS, TIGHT, TIGHT, TIGHT);
        Path next = job("next", HOSTS, TIGHT, TIGHT, times(0.5, TIGHT));
        Path patched = next.resolve("pairs/1-2/environment.json");
        Files.writeString(patched, Files.readString(patched).replace("\"25\"", "\"25.0.9\""));

        assertThat(marks(next)).containsExactly("", "", "SLOW");
        assertThat(Cli.run("compare", base, next).status()).isEqualTo(1);
        assertThat(Inputs.read(next).environment().orElseThrow().warnings())
                .singleElement()
                .asString()
                .endsWith("0-1, 0-2 on 25; 1-2 on 25.0.9");
        assertThat(Inputs.read(base).environment().orElseThrow().warnings()).isEmpty();
    }

    @Test
    void checkNamesThePairThatMissed() {
        Cli check = Cli.run("check", job("job", HOSTS, TIGHT, times(0.5, TIGHT), TIGHT), "--min-bandwidth", "90Gbit/s");
        assertThat(check.status()).isEqualTo(1);
        assertThat(check.out().lines().filter(line -> line.contains("MISSED")))
                .singleElement()
                .asString()
                .contains("0-2 a>c");
    }

    @Test
    void aPairsFilesAreNeitherOverwrittenNorSilentlyMissed() throws IOException {
        Path job = job("job", HOSTS, TIGHT, TIGHT);
        assertThat(Cli.run("summarize", job, "-o", job.resolve("pairs/0-2/results.json"))
                        .status())
                .isEqualTo(2);

        Files.delete(job.resolve("pairs/0-2/environment.json"));
        assertThat(Cli.run("summarize", job).err()).contains("copy the whole run folder");
    }
}
