package dev.verbsbench.results.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.results.TestRuns;
import dev.verbsbench.results.TrafficRuns;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class CheckCommandTest {
    private static final ObjectNode LATENCY = TrafficRuns.latency("SendLatency.halfRoundTrip", 2000, 8000, 8000);
    private static final ObjectNode LARGE = TrafficRuns.bandwidth("WriteBandwidth.oneWay", 65536, 89, 91);
    private static final ObjectNode SMALL = TrafficRuns.bandwidth("WriteBandwidth.oneWay", 2, 0.08, 0.08);

    @TempDir
    Path dir;

    @ParameterizedTest
    @CsvSource({
        "--min-bandwidth, size=65536=90Gbit/s, 0",
        "--min-bandwidth, size=65536=90.001Gb/sec, 1",
        "--min-bandwidth, size=65536=10728MiB/s, 0",
        "--min-bandwidth, size=65536=10729 MiB/s, 1",
        "--min-bandwidth, size=65536=10.4GiB/s, 0",
        "--min-bandwidth, size=65536=10.5GiB/s, 1",
        "--min-bandwidth, 80Mbps, 0",
        "--min-bandwidth, 1Gbit/s, 1",
        "--min-bandwidth, Latency=1Gbit/s, 3",
        "--min-bandwidth, Typo=1Gbit/s, 3",
        "--min-rate, size=2\\b=5M, 0",
        "--min-rate, size=2\\b=5.01Mpps, 1",
        "--min-rate, 171k, 0",
        "--min-rate, 172000/s, 1",
        "--max-latency, p99=1us, 0",
        "--max-latency, p99=999ns, 1",
        "--max-latency, p99.9=5us, 1",
        "--max-latency, Send=p99.9=0.008ms, 0",
        "--max-latency, mean=1.035\u00b5s, 0",
        "--max-latency, mean=1.034us, 1",
        "--max-latency, p99.99=1s, 3",
        "--max-latency, Bandwidth=p50=1s, 3"
    })
    void aLimitGivesItsStatus(String option, String value, int status) {
        Cli cli = Cli.run("check", TestRuns.folder(dir, LATENCY, LARGE, SMALL), option, value);
        assertThat(cli.status()).as(cli.out() + cli.err()).isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource({
        "--min-bandwidth, 10000MB/s, MiB/s",
        "--min-bandwidth, 90, Gbit/s",
        "--min-bandwidth, 90gb/s, Gbit/s",
        "--min-bandwidth, 0Gbit/s, tests nothing",
        "--min-bandwidth, (=1Gbit/s, not a regular expression",
        "--min-rate, 5, 5M",
        "--min-rate, 5m, 5M",
        "--min-rate, '1,5M', 5M",
        "--max-latency, 5us, p99.9=5us",
        "--max-latency, p99=5, p99.9=5us",
        "--max-latency, p100=5us, below 100",
        "--max-latency, p999=5us, p99.9=5us"
    })
    void badSyntaxIsRefusedBeforeAnyInputIsRead(String option, String value, String advice) {
        Cli cli = Cli.run("check", dir.resolve("absent"), option, value);
        assertThat(cli.status()).isEqualTo(2);
        assertThat(cli.err()).contains(option + " " + value, advice);
    }

    @ParameterizedTest
    @CsvSource({"1k, 0, 0", "1k, 1, 1", "1k, 3, 3", "1G, 0, 1", "1G, 3, 1", "Typo=1k, 0, 3", "Typo=1k, 1, 1"})
    void aRunJoinsItsLimitsWithItsBaseline(String rate, int againstBaseline, int status) {
        LimitOptions limits = CommandLine.populateCommand(new LimitOptions(), "--min-rate", rate);
        assertThat(limits.judge(TestRuns.folder(dir, LARGE), againstBaseline)).isEqualTo(status);
    }

    @Test
    void checkNeedsALimit() {
        assertThat(Cli.run("check", TestRuns.folder(dir, LARGE)).status()).isEqualTo(2);
    }

    @Test
    void theTableNamesRowLimitAndValueWithMissesFirst() {
        Cli cli = Cli.run("check", TestRuns.folder(dir, LARGE, SMALL), "--min-bandwidth", "1Gbit/s");
        assertThat(cli.out().lines().toList().get(1))
                .matches("WriteBandwidth.oneWay +size=2 +ffm +min-bandwidth 1Gbit/s +0.08000 Gbit/s +MISSED");
        assertThat(cli.out()).contains("1 met, 1 missed", "not of a NIC");
    }

    @Test
    void everyLimitHoldsAndAMissOutranksADoubt() {
        Path run = TestRuns.folder(dir, LATENCY);
        Cli cli = Cli.run(
                "check",
                run,
                "--max-latency=p50=1ns",
                "--max-latency=p50=1s",
                "--max-latency=p99.99=1s",
                "--format=csv");
        assertThat(cli.status()).isEqualTo(1);
        assertThat(cli.column("result")).containsExactly("MISSED", "MET", "UNJUDGED");
        assertThat(cli.column("note").getLast()).contains("needs 10000 samples");
        assertThat(cli.err()).contains("FAILED");
    }

    @Test
    void oneRowWithTooFewSamplesKeepsTheOthersFromPassing() {
        Path run = TestRuns.folder(dir, LATENCY, TrafficRuns.latency("ReadLatency.roundTrip", 400, 8000));
        assertThat(Cli.run("check", run, "--max-latency=p99.9=1s").status()).isEqualTo(3);
    }

    @Test
    void aRunThatIsNotWholeDoesNotPass() {
        Path interrupted = TestRuns.folder(dir.resolve("a"), run -> run.put("status", "interrupted"), LARGE);
        Path cutShort = TestRuns.folder(dir.resolve("b"), LARGE.deepCopy().put("forks", 5));
        assertThat(Cli.run("check", interrupted, "--min-rate=1k").status()).isEqualTo(3);
        assertThat(Cli.run("check", cutShort, "--min-rate=1k").status()).isEqualTo(3);
    }

    @Test
    void sampledInvocationsAreNoLatency() {
        Path run = TestRuns.folder(dir, TrafficRuns.latency("PostPoll.roundTrip", 2000, 8000));
        Cli cli = Cli.run("check", run, "--max-latency=p50=1s");
        assertThat(cli.status()).isEqualTo(3);
        assertThat(cli.err()).contains("leaves out PostPoll.roundTrip");
    }

    @Test
    void perftestIsJudgedInItsOwnMegabytes() {
        Path file = TestRuns.text(dir.resolve("perftest.txt"), TrafficRuns.WRITE_BW + TrafficRuns.SEND_LAT);
        assertThat(Cli.run("check", file, "--min-bandwidth=65536=83.8Gbit/s", "--max-latency=p99.9=7.5us")
                        .status())
                .isZero();
        assertThat(Cli.run("check", file, "--min-bandwidth=65536=83.9Gbit/s").status())
                .isEqualTo(1);
        assertThat(Cli.run("check", file, "--max-latency=p90=1s").status()).isEqualTo(3);
    }
}
