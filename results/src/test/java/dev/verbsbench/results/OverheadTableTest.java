package dev.verbsbench.results;

import static dev.verbsbench.results.TestRuns.number;
import static dev.verbsbench.results.TestRuns.paired;
import static dev.verbsbench.results.TestRuns.param;
import static dev.verbsbench.results.TestRuns.row;
import static dev.verbsbench.results.TestRuns.secondary;
import static dev.verbsbench.results.TestRuns.sharing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.output.OverheadOutput;
import dev.verbsbench.results.internal.read.Inputs;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OverheadTableTest {
    private static final List<String> MAIN = List.of("c", "jni", "ffm", "ffm-critical");
    private static final List<String> SEVEN =
            List.of("c", "jni", "jna", "jextract", "ffm", "ffm-critical", "direct", "somebody-elses-binding");
    private static final List<String> SUITE = List.of(
            "CqTimestamp.withRead",
            "CqTimestamp.withoutRead",
            "InlineSend.post inline=true size=32",
            "InlineSend.post inline=false size=32",
            "MrRegistration.register pages=touched size=4096",
            "NativeCall.empty",
            "PollCq.ready batch=1",
            "PostPoll.postAndPoll batch=1",
            "PostRecv.post batch=1",
            "PostSend.post batch=1 signalled=true size=64");

    @TempDir
    Path dir;

    /** Every row has a slow mode and a disturbed fork, and those of the registration allocate. */
    private static List<ObjectNode> suite(List<String> bindings) {
        List<ObjectNode> rows = new ArrayList<>();
        for (String line : SUITE) {
            List<String> words = List.of(line.split(" "));
            boolean registers = line.startsWith("Mr");
            for (String binding : bindings) {
                double c = registers ? 25_000 : 21.3;
                double[] ratios = TestRuns.times(registers ? 1.02 : 1.6, new double[] {1, 1.01, 0.99, 1, 1.01, 1.2, 1});
                ObjectNode row = sharing("", binding, new double[] {c, c, c, c, c, c, 2 * c}, ratios)
                        .put("benchmark", "org.example." + words.getFirst());
                words.stream().skip(1).map(word -> word.split("=", 2)).forEach(pair -> param(row, pair[0], pair[1]));
                secondary(row, "paired.alloc", "B/op", registers ? 80 : 0);
                secondary(row, "gap.mean", "ns", 50);
                rows.add(counted(row, 1538, 659));
            }
        }
        return rows;
    }

    private static ObjectNode counted(ObjectNode row, double binding, double twin) {
        secondary(row, "paired.instructions", "#/op", binding);
        return secondary(row, "paired.instructions.c", "#/op", twin);
    }

    private String brief(List<ObjectNode> rows) {
        return RunFolder.open(TestRuns.folder(dir, rows.toArray(ObjectNode[]::new)))
                .briefTable();
    }

    private static void assertFits(String table) {

        assertThat(table.lines()).as(table).allMatch(line -> line.length() <= 100);
    }

    @Test
    void theDefaultSuiteFitsOneScreen() {
        String table = brief(suite(MAIN));
        assertFits(table);
        assertThat(table.lines().takeWhile(line -> !line.isEmpty())).as(table).hasSizeBetween(2, 6);
        assertThat(table.lines().dropWhile(line -> !line.isEmpty()).skip(1))
                .as(table)
                .hasSizeLessThanOrEqualTo(20);
        assertThat(table)
                .contains("JDK 25", "device builtin", "signalled=true", "InlineSend size=32", "PostSend size=64")
                .containsPattern("jni -+ +-+ ffm -+ +-+ ffm-critical -+\n")
                .containsPattern("\nInlineSend inline=false +21.3( +\\+12.\\d +1.\\d\\d +\\d.\\d +\\+879){3}\n")
                .contains("30 of 30 rows: 17% of forks", "1 of 6 forks at a ratio of", "slow: 10 of 70.")
                .containsOnlyOnce("not of a NIC")
                .doesNotContain("gap.", "ns/op");
    }

    @Test
    void manyBindingsAndJdksKeepEveryFigureWithinTheWidth() {
        String one = brief(suite(SEVEN));
        String two = RunFolder.open(TestRuns.twoJdks(dir, suite(SEVEN), suite(SEVEN)))
                .briefTable();
        assertFits(one);
        assertFits(two);
        assertThat(one.split("\\+879", -1)).hasSize(7 * SUITE.size() + 1);
        assertThat(two.split("\\+879", -1)).hasSize(2 * 7 * SUITE.size() + 1);
        assertThat(two).contains("JDKs 25, 26").contains(SEVEN);
    }

    @Test
    void whatTheOverheadTableLacksStaysInTheBriefOutput() {
        List<ObjectNode> rows = new ArrayList<>(suite(MAIN));
        secondary(rows.get(1), "gc.count", "counts", 3);
        for (String binding : SEVEN) {
            rows.add(param(row("unpaired", 123_456, 234_567, 345_678), "binding", binding));
        }
        ObjectNode latency = TrafficRuns.latency("SendLatency.halfRoundTrip", 20_000, 9000, 9100);
        rows.add(param(latency, "binding", "somebody-elses-binding"));
        rows.add(TrafficRuns.bandwidth("WriteBandwidth.oneWay", 65_536, 90, 91));
        String table = brief(rows);
        assertFits(table);
        assertThat(table)
                .contains("CqTimestamp.withRead gc.count", "SendLatency.halfRoundTrip size=2", "p99.9", "90.50");
        assertThat(table.split("234567", -1)).hasSize(SEVEN.size() + 1);
    }

    @Test
    void aRunWithoutRatiosNamesItsJdkAndDeviceToo() {
        assertThat(brief(List.of(row("a", 1, 2)))).contains("JDK 25", "device builtin", "Bench.a", "not of a NIC");
    }

    @Test
    void slowAndDisturbedForksMoveNoFigureAndAreReported() throws IOException {
        double[] twins = {10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 20};
        ObjectNode row = sharing("a", "jni", twins, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 1.2);
        secondary(row, "paired.instructions", "#/op", Double.NaN, 700, 659, 650, 900);
        row.withArray("/secondaryMetrics/paired.instructions/rawData/2").add("NaN");
        secondary(row, "paired.instructions.c", "#/op", Double.NaN, 538, 538, 538, 538);
        assertThat(brief(List.of(row, paired("old", "jni", 10, 2, 2))))
                .containsPattern("Bench.a +10.0 +\\+10.0 +2.00 +0.5 +\\+112\n")
                .contains("2 of 14 forks at a ratio of 3.00", "slow: 1 of 15.");
        RunFolder.open(dir).writeDerivedFiles();
        assertThat(Files.readAllLines(dir.resolve("overhead.csv")))
                .satisfiesExactly(
                        line -> assertThat(line)
                                .endsWith(",instructions,c_instructions,disturbed_forks,slow_forks,slow_ratio"),
                        line -> assertThat(line).endsWith(",650,538,1,2,3"),
                        line -> assertThat(line).endsWith(",,,,,"));
        assertThat(Jsoup.parse(dir.resolve("report.html"))
                        .select("#overhead tbody")
                        .text())
                .contains("+112 instructions", "slow in 2 of 14 forks: 3.00×", "1 disturbed fork");
    }

    @Test
    void whyNothingWasCountedIsSaidOnce() {
        TestRuns.folder(
                dir,
                environment -> List.of("jni", "ffm")
                        .forEach(binding -> environment
                                .withArrayProperty("rows")
                                .addObject()
                                .put("benchmark", "org.example.Bench.a")
                                .put("uncounted", "a debugger is attached")
                                .putObject("params")
                                .put("binding", binding)),
                paired("a", "jni", 10, 2, 2),
                paired("a", "ffm", 10, 2, 2));
        assertThat(RunFolder.open(dir).briefTable())
                .containsOnlyOnce("a debugger is attached")
                .doesNotContain("instr ");
    }

    @Property(tries = 150, seed = "1")
    void thePrintedFiguresOfALineAgree(@ForAll long seed, @ForAll boolean olderMethod) throws IOException {
        Random random = new Random(seed);
        double c = Math.pow(10, 5 * random.nextDouble());
        List<ObjectNode> rows = new ArrayList<>();
        for (String binding : List.of("jni", "ffm")) {
            int forks = 5 + random.nextInt(8);
            double ratio = Math.exp(3 * random.nextDouble() - 0.3);
            ObjectNode row = sharing(
                    "a",
                    binding,
                    random.doubles(forks, c, 2 * c).toArray(),
                    random.doubles(forks, ratio, 1.5 * ratio).toArray());
            rows.add(olderMethod ? secondary(row, "paired.method", "version", 2) : row);
        }
        Path file = Files.createTempFile("overhead", ".json");
        Run run = Inputs.read(TestRuns.file(file, rows.toArray(ObjectNode[]::new)));
        Files.delete(file);

        String line = new OverheadOutput(run)
                .table()
                .lines()
                .filter(each -> each.startsWith("Bench.a"))
                .findFirst()
                .orElseThrow();
        // Each binding's added time is the only figure with a sign, and its ratio follows it.
        List<String> words = List.of(line.split(" +"));
        assertThat(words).filteredOn(word -> word.matches("[+-].+")).hasSize(2);
        BigDecimal twin = new BigDecimal(words.get(1));
        for (int i = 2; i < words.size(); i++) {
            if (words.get(i).matches("[+-].+")) {
                BigDecimal added = new BigDecimal(words.get(i));
                BigDecimal ratio = new BigDecimal(words.get(i + 1));
                double excess = ratio.doubleValue() - 1;
                double rounding = halfDigit(added)
                        + halfDigit(ratio) * (twin.doubleValue() + halfDigit(twin))
                        + halfDigit(twin) * Math.abs(excess);
                assertThat(added.doubleValue()).as(line).isCloseTo(excess * twin.doubleValue(), within(rounding));
            }
        }
        if (!olderMethod) {
            assertAgree(TestRuns.csv(new OverheadOutput(run).csv()));
        }
    }

    private static void assertAgree(List<Map<String, String>> rows) {
        double c = number(rows.getFirst(), "c_ns_per_op");
        for (Map<String, String> row : rows) {
            assertThat(number(row, "c_ns_per_op")).isEqualTo(c);
            assertThat(number(row, "ns_per_op")).isCloseTo(c + number(row, "overhead_ns"), within(1e-8 * c));
            Map.of("overhead_ns", "ratio", "overhead_low", "ratio_low", "overhead_high", "ratio_high")
                    .forEach((added, ratio) -> {
                        if (!row.get(added).isEmpty() || !row.get(ratio).isEmpty()) {
                            assertThat(number(row, added)).isCloseTo((number(row, ratio) - 1) * c, within(1e-8 * c));
                        }
                    });
        }
    }

    private static double halfDigit(BigDecimal printed) {
        return printed.ulp().doubleValue() / 2;
    }
}
