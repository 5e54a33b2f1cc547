package dev.verbsbench.results.internal.cli;

import static dev.verbsbench.results.TrafficRuns.BANDWIDTH_HEADER;
import static dev.verbsbench.results.TrafficRuns.BANDWIDTH_ROWS;
import static dev.verbsbench.results.TrafficRuns.LATENCY_HEADER;
import static dev.verbsbench.results.TrafficRuns.LATENCY_ROW;
import static dev.verbsbench.results.TrafficRuns.PINGPONG;
import static dev.verbsbench.results.TrafficRuns.RULE;
import static dev.verbsbench.results.TrafficRuns.SEND_LAT;
import static dev.verbsbench.results.TrafficRuns.WRITE_BW;
import static dev.verbsbench.results.TrafficRuns.title;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.results.TestRuns;
import dev.verbsbench.results.TrafficRuns;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Logs as people keep them: with several runs, tools and prefixes. */
class LogInputTest {
    private static final String SERVER = "* Waiting for client to connect... *\n";

    @TempDir
    Path dir;

    private static String log(String name) throws IOException {
        try (InputStream in = TestRuns.class.getResourceAsStream("logs/" + name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private Cli run(String command, String text, String option) {
        return Cli.run(command, TestRuns.text(dir.resolve("in"), text), "--format=csv", option);
    }

    private Cli summarize(String text) {
        return Cli.run("summarize", TestRuns.text(dir.resolve("in"), text), "--format=csv");
    }

    private static String means(Cli cli, String metric) {
        return cli.csv().stream()
                .filter(row -> metric.equals(row.get("metric")))
                .map(row -> String.valueOf(row.get("benchmark")).replaceAll(".*\\.(?=\\w+\\.\\w+$)", "") + "="
                        + row.get("mean"))
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            equal-rows-dropped.txt          | bandwidth     | bandwidth.directionUnknown=97.31 bandwidth.directionUnknown=97.31 |
            server-without-report-gbits.txt | bandwidth     | ib_write_bw.oneWay=88.4 | line 11: .*does not fit its header
            rank-prefix.txt                 | primary       | ib_send_lat.halfRoundTrip=2.35 |
            markdown-table.md               | primary       | RingBench.offer=4812.377 RingBench.drain=2290.615 |
            complete-run-then-cancelled.log | primary       | RingBench.offer=41.5 | line 25: .*did not finish
            jenkins-time-prefix.log         | primary       | RingBench.offer=41.5 |
            rows-above-first-header.txt     | primary       | RingBench.offer=63.21 RingBench.drain=27.45 |
            out-json.json                   | bandwidth.mib | ib_write_bw.oneWay=8000 |
            perftest-4.5-gbits.json         | bandwidth     | ib_write_bw.bothWays=145.55 |
            grouped-thousands.csv           | primary       | RingBench.offer=2345678 |
            order-of-magnitude.txt          | primary       | RingBench.offer= | line 2: .*order of magnitude.*-tu ns
            latency-jmh.log                 | p999          | SendLatency.halfRoundTrip=10176 |
            """)
    void aLogGivesItsRowsAndNamesWhatItLacks(String file, String metric, String means, String warning)
            throws IOException {
        Cli cli = summarize(log(file));
        assertThat(cli.status()).as(cli.err()).isZero();
        assertThat(means(cli, metric)).isEqualTo(means);
        assertThat(cli.err()).matches(warning == null ? "" : "warning: .*" + warning + ".*\n");
    }

    @ParameterizedTest
    @CsvSource({"After", "After:"})
    void aCaptionBeforeTheHeaderTakesNoNameFromTheRows(String caption) {
        Cli cli = summarize(caption + """
                 Benchmark Mode Cnt Score Error Units
                Ring.offer avgt 4 41.500 ns/op
                Ring.offer:paired.c avgt 4 11.500 ns/op
                """);
        assertThat(cli.err()).isEmpty();
        assertThat(means(cli, "primary")).isEqualTo("Ring.offer=41.5");
        assertThat(means(cli, "paired.c")).isEqualTo("Ring.offer=11.5");
    }

    @ParameterizedTest
    @CsvSource({
        "failed-sweep-then-next-run.txt, --min-bandwidth=60Gbit/s, 3, MET MET MET MET MET",
        "pingpong-and-perftest.txt, --max-latency=mean=5us, 1, MISSED MET",
        "latency-jmh.log, --max-latency=p99.9=9us, 1, MISSED",
        "latency-jmh.log, --max-latency=p99.99=19us, 0, MET"
    })
    void checkJudgesAllOfALog(String file, String limit, int status, String results) throws IOException {
        Cli cli = run("check", log(file), limit);
        assertThat(cli.status()).isEqualTo(status);
        assertThat(String.join(" ", cli.column("result"))).isEqualTo(results);
    }

    @Test
    void latencyIsThatOfSingleOperationsInJsonAndCsvToo() {
        ObjectNode row = TrafficRuns.latency("SendLatency.halfRoundTrip", 2000, 8000);
        TestRuns.secondary(row, "everyOperation", "ns/op", 900);
        TestRuns.secondary(row, "everyOperation:p0.999", "ns/op", 10176);
        String csv = """
                Benchmark,Mode,Samples,Score,Unit
                a.SendLatency.halfRoundTrip,sample,20,1035.0,ns/op
                a.SendLatency.halfRoundTrip:everyOperation,sample,5000,900.0,ns/op
                a.SendLatency.halfRoundTrip:everyOperation:p0.999,sample,1,10176.0,ns/op
                a.SendLatency.halfRoundTrip:p0.50,sample,1,1000.0,ns/op
                """;
        for (String text : List.of("[" + row + "]", csv)) {
            assertThat(run("check", text, "--max-latency=p99.9=9us").column("value"))
                    .containsExactly("10.176");
            assertThat(run("check", text, "--max-latency=mean=1us").column("value"))
                    .containsExactly("0.9");
            assertThat(run("check", text, "--max-latency=p50=1s").column("result"))
                    .containsExactly("UNJUDGED");
        }
    }

    @Test
    void finishedRunsOfOneBenchmarkAreNumberedOrPooled() throws IOException {
        String first = log("jenkins-time-prefix.log");
        String cancelled = first.substring(0, first.indexOf("# Fork: 2")) + "\n";
        String text = first + cancelled + first.replaceAll("4(\\d\\.\\d00)", "5$1");
        Cli cli = summarize(text);
        assertThat(means(cli, "primary")).isEqualTo("RingBench.offer=41.5 RingBench.offer=51.5");
        assertThat(cli.column("params")).containsExactly("repeat=#1", "repeat=#2");
        assertThat(cli.column("forks")).containsExactly("2", "2");
        assertThat(cli.err()).hasLineCount(1).contains("line 25", "did not finish");
        assertThat(run("summarize", text, "--pool").column("forks")).containsExactly("4");
    }

    @Test
    void ranksThatMixTheirLinesKeepTheirOwnTitles() {
        List<String> send = SEND_LAT.lines().toList();
        List<String> read = SEND_LAT.replace("Send", "RDMA_Read")
                .replace("1.30", "1.40")
                .lines()
                .toList();
        Cli cli = summarize(IntStream.range(0, send.size())
                .mapToObj(i -> " 9: " + send.get(i) + "\n10: " + read.get(i) + "\n")
                .collect(Collectors.joining()));
        assertThat(means(cli, "primary")).isEqualTo("ib_send_lat.halfRoundTrip=1.3 ib_read_lat.roundTrip=1.4");
        assertThat(cli.err()).isEmpty();
    }

    /** Two ranks on two devices, line by line in turn. The prefix is a format for the line's number and the rank. */
    private static String twoRanks(String prefix) {
        List<String> first = SEND_LAT.replace("mlx5_0", "hca_7").lines().toList();
        List<String> second = SEND_LAT.replace("mlx5_0", "hca_8")
                .replace("1.30", "1.40")
                .lines()
                .toList();
        return IntStream.range(0, first.size())
                .mapToObj(i ->
                        prefix.formatted(i, 0) + first.get(i) + "\n" + prefix.formatted(i, 1) + second.get(i) + "\n")
                .collect(Collectors.joining());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-01-02T03:04:%02d.123Z [1,%d]<stdout>:",
                "Jan  2 03:04:%02d node%d: ",
                "[%4d.5] %d: ",
                "17000000%02d 10.0.0.%d: ",
                "[+1m %ds] [rank %d] ",
                "03:04:05 %2$d: "
            })
    void ranksBehindATimeKeepTheirOwnDevices(String prefix) {
        Cli cli = run("check", twoRanks(prefix), "--max-latency=mean=9us");
        assertThat(cli.status()).as(cli.err()).isZero();
        assertThat(cli.column("device")).containsExactly("hca_7", "hca_8");
        assertThat(cli.column("value")).containsExactly("1.3", "1.4");
        assertThat(cli.column("params")).noneMatch(params -> params.contains("repeat"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "03:04:%02d ", "line%d rank%d: "})
    void ranksThatCannotBeToldApartDoNotPass(String prefix) {
        Cli cli = run("check", twoRanks(prefix), "--max-latency=mean=9us");
        assertThat(cli.status()).isEqualTo(3);
        assertThat(cli.err()).contains("different devices");
    }

    @Test
    void csvAndJsonBehindAPrefixAreRefused() throws IOException {
        for (String text : List.of(log("out-json.json"), TestRuns.jmh("jmh-1.37.csv"), TestRuns.jmh("jmh-1.37.json"))) {
            assertThat(summarize(text.replaceAll("(?m)^", "[INFO] ")).status()).isEqualTo(2);
        }
    }

    @Test
    void aRunThatDiedIsNamedWhateverFollowsIt() {
        String unclosed = title("Send BW Test") + BANDWIDTH_HEADER + BANDWIDTH_ROWS;
        for (String text : List.of(
                unclosed + WRITE_BW,
                unclosed + " Completion with error\n" + RULE + "mpirun noticed a failure\n" + WRITE_BW,
                title("RDMA_Write BW Test") + "Failed to modify QP to RTR\n" + WRITE_BW,
                PINGPONG.substring(0, PINGPONG.indexOf("8192000")) + WRITE_BW)) {
            assertThat(summarize(text).err()).hasLineCount(1).containsPattern("line [12]: .*did not finish");
            assertThat(run("check", text, "--min-rate=1k").status()).isEqualTo(3);
        }
    }

    @Test
    void aServerWithoutATableAndCountersBelowOneAreNoFailure() {
        String title = title("RDMA_Read Latency Test");
        String client = title + LATENCY_HEADER + LATENCY_ROW + "\tcounters/port_xmit_data=5\n\n" + RULE;
        assertThat(run("check", SERVER + title + client, "--max-latency=mean=1s")
                        .status())
                .isZero();
        assertThat(run("check", client + SERVER + title, "--max-latency=mean=1s")
                        .status())
                .isZero();
        assertThat(run("check", client + title, "--max-latency=mean=1s").status())
                .isEqualTo(3);
    }

    @Test
    void perftestsJsonGivesTheRowOfItsText() throws IOException {
        String json = log("perftest-4.5-latency.json");
        assertThat(summarize(json)).isEqualTo(summarize(log("perftest-4.5-latency.txt")));
        assertThat(means(summarize(json), "primary")).isEqualTo("ib_send_lat.halfRoundTrip=0.46");
        assertThat(summarize(json.substring(0, json.indexOf("0.46") + 3)).status())
                .isEqualTo(2);
        assertThat(summarize(log("out-json.json").replace("8000.00", "800.00")).err())
                .contains("does not fit");
    }

    @Test
    void perftestsJsonMayBeSavedAgain() throws IOException {
        String json = log("out-json.json");
        String saved = json.replace("\n", "").replace("8100.40", "8.1004e+03").replace("4096", "4096.0");
        assertThat(summarize(saved.replace("\"RC", "\" RC "))).isEqualTo(summarize(json));
    }

    @Test
    void aMarkdownPageGivesItsJmhTablesAlone() {
        Cli cli = summarize("""
                | host | cores |
                | --- | --- |
                | "a" b | 8 |

                Benchmark | (size) | kind | Mode | Score | Units
                :-- | --: | --- | --- | --: | ---
                `Ring.offer` | 8 | a\\|b | thrpt | **4,812.377** \u00b1 31.904 | ops/ms
                Ring.drain\\_all | N/A | c | avgt | 41.500 \u00b1 8.342 | ns/op

                | Ring.late | avgt | 5 | 1.500 | ns/op |
                """);
        assertThat(means(cli, "primary")).isEqualTo("Ring.offer=4812.377 Ring.drain_all=41.5");
        assertThat(cli.column("params")).containsExactly("kind=a|b;size=8", "kind=c");
        assertThat(cli.err()).hasLineCount(1).contains("line 10: cannot read");
    }

    @Test
    void aProfilerWithoutAScoreHasNoRow() {
        String json = "[" + TestRuns.secondary(TestRuns.row("a", 7), "jfr", "---", Double.NaN) + "]";
        String csv = "Benchmark,Mode,Score,Unit\nB.a,avgt,7.5,ns/op\nB.a:stack,avgt,NaN,---\n";
        String table =
                "Benchmark  Mode  Cnt  Score  Error  Units\nB.a  avgt  5  7.500  ns/op\nB.a:\u00b7jfr  avgt  NaN  ---\n";
        for (String text : List.of(json, csv, table)) {
            assertThat(summarize(text).column("metric")).containsExactly("primary");
            assertThat(summarize(text).err()).isEmpty();
        }
    }
}
