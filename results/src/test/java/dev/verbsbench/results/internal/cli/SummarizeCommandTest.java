package dev.verbsbench.results.internal.cli;

import static dev.verbsbench.results.TestRuns.STEADY;
import static dev.verbsbench.results.TestRuns.number;
import static dev.verbsbench.results.TestRuns.param;
import static dev.verbsbench.results.TestRuns.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.results.TestRuns;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Element;
import org.xml.sax.InputSource;

/** Reference intervals are SciPy 1.17's {@code t.interval}. */
class SummarizeCommandTest {
    @TempDir
    Path dir;

    private Cli summarize(String format, ObjectNode... rows) {
        return Cli.run("summarize", TestRuns.file(dir.resolve("in.json"), rows), "--format", format);
    }

    private static ObjectNode withRaw(ObjectNode row, String field, String raw) throws IOException {
        row.withObjectProperty("primaryMetric").set(field, TestRuns.JSON.readTree(raw));
        return row;
    }

    @Test
    void matchesScipyInAnyLocale() {
        Locale before = Locale.getDefault();
        Locale.setDefault(Locale.GERMANY);
        try {
            Cli result = summarize(
                    "csv", param(param(param(row("a", STEADY), "size", "8"), "binding", "ffm"), "batch", "1"));
            assertThat(result.out())
                    .startsWith(
                            "benchmark,mode,threads,params,binding,jdk,device,metric,unit,forks,mean,ci_low,ci_high,median,stddev,min,max,p50,p99,p999,")
                    .contains(
                            "\r\norg.example.Bench.a,avgt,1,batch=1;size=8,ffm,25,,primary,ns/op,5,100.68,98.4512217699,102.90877823,100.2,1.7949930362,98.7,103.1,,,,");
            assertThat(summarize("table", row("a", STEADY)).out())
                    .containsPattern("Bench.a +5 +100\\.7 +2\\.2 +100\\.2 +1\\.8 +ns/op");
        } finally {
            Locale.setDefault(before);
        }
    }

    @Test
    void sampleModeWeighsByCountAndGivesOnlyPercentilesThatItsSamplesReach() throws IOException {
        ObjectNode sampled = withRaw(
                row("a", "sample", "ns/op", 0, 0),
                "rawDataHistogram",
                "[[[[10, 90]], [[110, 10]]], [[[10, 60], [35, 40]]]]");
        List<Map<String, String>> rows = summarize("csv", sampled).csv();
        assertThat(rows.getFirst())
                .containsEntry("mean", "20")
                .containsEntry("p50", "10")
                .containsEntry("p99", "110")
                .containsEntry("p999", "");
        assertThat(rows.getLast())
                .containsEntry("metric", "p99")
                .containsEntry("min", "35")
                .containsEntry("max", "110");
    }

    @Test
    void whatWasNotMeasuredIsEmptyOrNull() throws IOException {
        assertThat(summarize("csv", row("a", 7)).csv().getFirst())
                .containsEntry("mean", "7")
                .containsEntry("ci_low", "")
                .containsEntry("stddev", "");
        JsonNode json = TestRuns.JSON.readTree(summarize(
                        "json", withRaw(withRaw(row("a", 7), "score", "\"NaN\""), "rawData", "[[\"NaN\"]]"))
                .out());
        assertThat(json.at("/0/mean").isNull()).isTrue();
        assertThat(summarize("csv", row("a", 7).put("forks", 0)).csv().getFirst())
                .containsEntry("forks", "1")
                .containsEntry("flags", "");
    }

    @Test
    void flagsWithoutRemoving() throws IOException {
        String falling = "[[130, 121, 109, 101], [128, 118, 111, 99]]";
        Cli result = summarize(
                "csv",
                row("odd", 100, 101, 99, 100, 180),
                row("steady", STEADY),
                withRaw(row("warming", 0, 0), "rawData", falling),
                withRaw(row("fading", "thrpt", "ops/s", 0, 0), "rawData", falling),
                withRaw(row("noisy", 0, 0), "rawData", "[[130, 99, 121, 109], [99, 128, 118, 111]]"));
        assertThat(result.column("flags")).containsExactly("odd-fork", "", "warm-up", "drift", "");
        assertThat(number(result.csv().getFirst(), "mean")).isEqualTo(116);
    }

    @Test
    void exportsKeepDirectionUnitsAndParameters() throws IOException {
        ObjectNode[] rows = {
            param(row("a", "thrpt", "ops/ms", 400, 600), "size", "8"),
            param(row("a", "avgt", "us/op", 3, 3), "binding", "jni")
        };
        JsonNode action = TestRuns.JSON.readTree(
                summarize("github-action-benchmark", rows).out());
        assertThat(action.valueStream()
                        .map(entry -> entry.get("name").asText() + " " + entry.get("value") + " "
                                + entry.get("unit").asText()))
                .containsExactly(
                        "org.example.Bench.a size=8 thrpt 2000 ns/op",
                        "org.example.Bench.a binding=jni avgt 3000 ns/op");
        JsonNode bencher = TestRuns.JSON.readTree(summarize("bencher", rows).out());
        assertThat(bencher.get("org.example.Bench.a size=8 thrpt")
                        .at("/throughput/value")
                        .asDouble())
                .isEqualTo(500_000);
        assertThat(bencher.get("org.example.Bench.a binding=jni avgt")
                        .at("/latency/upper_value")
                        .asDouble())
                .isEqualTo(3000);
    }

    @Test
    void moreThanOneThreadIsShownEvenIfEveryRowHasThatMany() {
        Path two = TestRuns.file(
                dir.resolve("two.json"), TestRuns.row("a", TestRuns.TIGHT).put("threads", 2));
        Path one = TestRuns.file(dir.resolve("one.json"), TestRuns.row("a", TestRuns.TIGHT));

        assertThat(Cli.run("summarize", two).out()).contains("threads");
        assertThat(Cli.run("summarize", one).out()).doesNotContain("threads");
    }

    @Test
    void ourOwnCsvIsNotMistakenForJmhs() {
        Path summary = TestRuns.text(
                dir.resolve("summary.csv"), summarize("csv", row("a", STEADY)).out());
        assertThat(Cli.run("summarize", summary).err()).contains("derived from results");
    }

    @Test
    void namesStayText() throws Exception {
        String text = "a|b\n<script>*\u001b[2J\"@x";
        ObjectNode row = param(param(row("a", STEADY), "binding", "=1+1"), "p", text.replace("\n", "\r"));
        assertThat(summarize("csv", row).csv().getFirst())
                .containsEntry("binding", "'=1+1")
                .containsEntry("params", "p=" + text.replace("\n", "\r"));
        assertThat(summarize("table", row).out()).hasLineCount(2).doesNotContain("\u001b");
        assertThat(summarize("markdown", row).out())
                .hasLineCount(3)
                .contains("p=a\\|b &lt;script&gt;\\* \\[2J\"@&#8288;x");
        Path file = dir.resolve("in.json");
        String xml = Cli.run("compare", file, file, "--format", "junit").out();
        Element suite = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(xml)))
                .getDocumentElement();
        assertThat(((Element) suite.getElementsByTagName("testcase").item(1)).getAttribute("name"))
                .contains("p=a|b <script>* [2J\"@x");
    }

    @ParameterizedTest
    @ValueSource(strings = {"summarize", "compare", "history"})
    void helpHasExamples(String command) {
        assertThat(Cli.run(command, "--help").out())
                .contains("Examples:", "  " + command + " runs/")
                .doesNotContain("%%", "%n");
    }

    @Test
    void thePairedRowsOwnScoresAndTheGapsAreAFlagAway() {
        Path file = TestRuns.file(
                dir.resolve("in.json"),
                TestRuns.secondary(TestRuns.paired("a", "jni", 10, 2, 2), "gap.mean", "ns", 50, 50));
        assertThat(Cli.run("summarize", file, "--format", "markdown").out())
                .contains("+10.0 ns (+10.0 to +10.0), 2.00x");
        for (String format : List.of("table", "markdown")) {
            assertThat(Cli.run("summarize", file, "--format", format).out())
                    .contains("+10.0")
                    .doesNotContain("gap.mean", "ns/op");
            assertThat(Cli.run("summarize", file, "--format", format, "--all-scores")
                            .out())
                    .contains("+10.0", "gap.mean", "ns/op");
        }
    }

    @Test
    void everyFormatHasTheRatioAndTheCountOfTheOverheadTable() throws IOException {
        ObjectNode row = TestRuns.sharing("a", "jni", new double[] {10, 10, 10, 10, 10, 10, 30}, 2, 2, 2, 2, 2, 2, 1);
        TestRuns.secondary(row, "paired.instructions", "#/op", 700, 659, 660, 900);
        TestRuns.secondary(row, "paired.instructions.c", "#/op", 538, 538, 538, 538);
        assertThat(summarize("csv", row).csv())
                .map(line -> line.get("metric") + " " + line.get("mean"))
                .contains(
                        "paired.ratio 2",
                        "paired.c 10",
                        "paired.binding 20",
                        "paired.overhead 10",
                        "paired.instructions 659");
        assertThat(TestRuns.JSON
                        .readTree(summarize("github-action-benchmark", row).out())
                        .findValuesAsText("value"))
                .contains("2", "659");
        var measures = TestRuns.JSON
                .readTree(summarize("bencher", row).out())
                .elements()
                .next();
        assertThat(measures.at("/paired-ratio/value").asDouble()).isEqualTo(2);
        assertThat(measures.at("/paired-instructions/value").asDouble()).isEqualTo(659);
    }
}
