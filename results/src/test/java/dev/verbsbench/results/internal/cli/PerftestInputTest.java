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
import static org.assertj.core.api.Assertions.within;

import dev.verbsbench.results.TestRuns;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PerftestInputTest {
    @TempDir
    Path dir;

    private Cli summarize(String text) {
        return Cli.run("summarize", TestRuns.text(dir.resolve("out.txt"), text), "--format", "csv");
    }

    private List<Map<String, String>> rows(String text, String metric) {
        Cli cli = summarize(text);
        assertThat(cli.status()).as(cli.err()).isZero();
        return cli.csv().stream()
                .filter(row -> metric.equals(row.get("metric")))
                .toList();
    }

    private void assertRefused(String text, String cause) {
        Cli cli = summarize(text);
        assertThat(cli.status()).isEqualTo(2);
        assertThat(cli.err()).contains("out.txt, line ", cause);
    }

    @Test
    void aLatencyHasPercentilesButNeitherForksNorADeviation() {
        assertThat(rows(SEND_LAT, "primary").getFirst())
                .containsAllEntriesOf(Map.of("mean", "1.3", "p50", "1.25", "p99", "2", "p999", "7.5", "p9999", ""))
                .containsAllEntriesOf(Map.of("forks", "", "ci_low", "", "stddev", "", "unit", "us/op"))
                .containsEntry("params", "mtu=4096;size=2;transport=RC")
                .containsEntry("device", "mlx5_0");
        assertThat(rows(SEND_LAT.replace("5000", "999"), "primary").getFirst()).containsEntry("p999", "");
    }

    @ParameterizedTest
    @CsvSource({
        "Send Latency Test, ib_send_lat.halfRoundTrip",
        "RDMA_Write Latency Test, ib_write_lat.halfRoundTrip",
        "RDMA_Write_imm Latency Test, ib_write_lat.halfRoundTrip",
        "RDMA_Read Latency Test, ib_read_lat.roundTrip",
        "Atomic FETCH_AND_ADD Latency Test, ib_atomic_lat.fetchAddRoundTrip",
        "Atomic CMP_AND_SWAP Latency Test, ib_atomic_lat.compareSwapRoundTrip",
        "no title, latency.halfOrWholeUnknown"
    })
    void theTitleTellsHalfFromWhole(String test, String name) {
        assertThat(rows(title(test) + LATENCY_HEADER + LATENCY_ROW + RULE, "primary")
                        .getFirst())
                .containsEntry("benchmark", "c-tools.perftest." + name);
    }

    @Test
    void aLaterTableDoesNotInheritATitle() {
        assertThat(rows(SEND_LAT + LATENCY_HEADER + LATENCY_ROW.replace("1.30", "1.40") + RULE, "primary"))
                .extracting(row -> row.get("benchmark"))
                .containsExactly(
                        "c-tools.perftest.ib_send_lat.halfRoundTrip", "c-tools.perftest.latency.halfOrWholeUnknown");
    }

    @ParameterizedTest
    @CsvSource({"MB/sec, 10000.00, 83.88608", "MiB/sec, 10000.00, 83.88608", "Gb/sec, 83.89, 83.89"})
    void megabytesAreMebibytes(String unit, String printed, String gigabits) {
        String table = BANDWIDTH_HEADER.replace("MB/sec", unit) + " 65536 5000 0.00 " + printed + " 0.160000\n" + RULE;
        assertThat(rows(table, "bandwidth").getFirst()).containsEntry("mean", gigabits);
        assertThat(rows(table, "rate").getFirst()).containsEntry("mean", "160000");
        assertThat(rows(table, "bandwidth.peak")).isEmpty();
    }

    @Test
    void bothEndsInOneTerminalGiveEachRowOnce() {
        String title = title("RDMA_Write BW Test");
        String last = BANDWIDTH_ROWS.lines().toList().getLast() + "\n";
        String text = title + title + BANDWIDTH_HEADER + BANDWIDTH_HEADER + BANDWIDTH_ROWS + RULE + last + RULE;
        assertThat(summarize(text)).isEqualTo(summarize(WRITE_BW));
    }

    @Test
    void repeatsAreNumberedAndNeverForks() {
        assertThat(rows(SEND_LAT + SEND_LAT.replace("1.30", "1.40"), "primary"))
                .extracting(row -> row.get("params") + row.get("forks"))
                .containsExactly("mtu=4096;repeat=#1;size=2;transport=RC", "mtu=4096;repeat=#2;size=2;transport=RC");
    }

    @Test
    void eachSideOfABidirectionalTestHasItsRow() {
        String half = RULE + BANDWIDTH_HEADER + " 65536 5000 0.00 5000.00 0.080000\n" + RULE;
        String text = WRITE_BW.replace("BW Test", "Bidirectional Post List BW Test") + "\n Local results: \n" + half
                + "\n Remote results: \n" + half;
        assertThat(rows(text, "primary"))
                .allMatch(row -> "c-tools.perftest.ib_write_bw.bothWays".equals(row.get("benchmark")))
                .extracting(row -> row.get("params"))
                .hasSize(4)
                .endsWith("depth=128;mtu=4096;side=remote;size=65536;transport=RC");
    }

    @Test
    void anOldTableWithoutAMeanGivesItsMedian() {
        String table = " #bytes #iterations t_min[usec] t_max[usec] t_typical[usec]\n 2 1000 1.10 9.50 1.25\n";
        assertThat(rows(table + RULE, "p50").getFirst()).containsEntry("mean", "1.25");
    }

    @Test
    void aTimedTestHasAMeanAndTheMachinesCpuUse() {
        String text = title("Send Latency Test") + " #bytes  #iterations  t_avg[usec]  tps average  CPU_Util[%]\n"
                + " 2  400000  1.25  400000.00\t 6.25\n" + RULE;
        assertThat(rows(text, "primary").getFirst())
                .containsEntry("mean", "1.25")
                .containsEntry("p50", "");
        assertThat(rows(text, "cpu.machine").getFirst()).containsEntry("mean", "6.25");
    }

    @ParameterizedTest
    @CsvSource({"'0.251 9 0.253 0.258 8'", "'0.251 0.253 0.258'"})
    void rawSamplesGiveMoreDigitsByPerftestsOwnRule(String samples) {
        String raw = "#, usec\n" + samples.replaceAll("(\\S+) ?", "1, $1\n");
        String text = title("Send Latency Test") + LATENCY_HEADER + raw + RULE + LATENCY_HEADER
                + " 2 6 0.25 8.00 0.25 0.25 0.00 8.00 8.00\n" + RULE;
        assertThat(rows(text, "primary").getFirst())
                .containsEntry("mean", "0.254")
                .containsEntry("p50", "0.253");
        assertRefused(text.replace("#, usec", "#, cycles"), "run without -C");
    }

    @Test
    void damageIsRefused() {
        assertRefused(WRITE_BW.replace("MB/sec", "Gb/sec"), "not #bytes times MsgRate");
        assertRefused(WRITE_BW.replace("MB/sec", "GB/sec"), "is not that of perftest's");
        assertRefused(SEND_LAT.replace("1.30", "-nan"), "in place of the 9 numbers");
        assertRefused(SEND_LAT.substring(0, SEND_LAT.indexOf("7.50") + 1), "ends within");
        assertRefused(title("Send BW Test") + BANDWIDTH_HEADER + " Completion with error at client\n", "no figures");
    }

    @Test
    void anUnfinishedTestPassesNoLimit() {
        for (String text :
                List.of(title("Send BW Test") + BANDWIDTH_HEADER + BANDWIDTH_ROWS, title("Send BW Test") + WRITE_BW)) {
            Cli cli = Cli.run("check", TestRuns.text(dir.resolve("out.txt"), text), "--min-rate=1k");
            assertThat(cli.status()).isEqualTo(3);
            assertThat(cli.out()).contains("did not finish");
        }
    }

    @Test
    void aSoftwareDeviceIsNamed() {
        Path file = TestRuns.text(dir.resolve("out.txt"), SEND_LAT.replace("mlx5_0", "rxe0"));
        assertThat(Cli.run("summarize", file).out()).contains("rxe0 is software", "have no interval");
    }

    @Test
    void pingpongIsAWholeRoundTripFromItsFinerFigure() {
        Map<String, String> row = rows(PINGPONG, "primary").getFirst();
        assertThat(row)
                .containsEntry("benchmark", "c-tools.ibverbs.pingpong.roundTrip")
                .containsEntry("params", "size=4096");
        assertThat(TestRuns.number(row, "mean")).isCloseTo(0.802, within(1e-6));
        assertRefused(PINGPONG.replace("0.80", "0.90"), "disagree");
    }
}
