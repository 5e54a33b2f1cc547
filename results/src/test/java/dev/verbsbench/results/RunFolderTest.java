package dev.verbsbench.results;

import static dev.verbsbench.results.TestRuns.TIGHT;
import static dev.verbsbench.results.TestRuns.number;
import static dev.verbsbench.results.TestRuns.paired;
import static dev.verbsbench.results.TestRuns.param;
import static dev.verbsbench.results.TestRuns.row;
import static dev.verbsbench.results.TestRuns.secondary;
import static dev.verbsbench.results.TestRuns.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunFolderTest {
    private static final List<String> BINDINGS = List.of("jni", "jna", "jextract", "ffm", "ffm-critical", "c");

    @TempDir
    Path dir;

    private List<Map<String, String>> csv(String name) throws IOException {
        return TestRuns.csv(Files.readString(dir.resolve(name)));
    }

    @Test
    void overheadMatchesScipy() throws IOException {
        RunFolder folder = RunFolder.open(
                TestRuns.folder(dir, paired("a", "ffm", 10, 2.5, 2.6, 2.7, 2.55, 2.65), row("unpaired", TIGHT)));
        folder.writeDerivedFiles();
        assertThat(dir.resolve("overhead.csv"))
                .content()
                .startsWith(
                        "benchmark,params,binding,jdk,device,ns_per_op,c_ns_per_op,overhead_ns,ratio,ratio_low,ratio_high,bytes_per_op,");
        assertThat(csv("overhead.csv")).hasSize(1);
        Map<String, String> row = csv("overhead.csv").getFirst();
        assertThat(Stream.of(
                                "ns_per_op",
                                "c_ns_per_op",
                                "overhead_ns",
                                "overhead_low",
                                "ratio",
                                "ratio_low",
                                "ratio_high",
                                "bytes_per_op")
                        .mapToDouble(column -> number(row, column))
                        .toArray())
                .containsExactly(
                        new double[] {26, 10, 16, 15.018378419, 2.599038034, 2.5026957, 2.69908911, 0}, within(1e-7));
        assertThat(csv("summary.csv"))
                .hasSize(7)
                .allMatch(line -> line.get("device").equals("builtin"));
        assertThat(folder.summaryTable())
                .contains("Bench.unpaired", "not of a NIC")
                .doesNotContain("paired.");
        assertThat(folder.overheadTable()).containsPattern("Bench.a +10.0 +\\+16.0 +2.60 +3.8\n");
    }

    @Test
    void jdksAreJudgedOnTheirRatioToC() throws IOException {
        // JDK 26 ran while the machine was slow: only ffm lost ground to C.
        TestRuns.twoJdks(
                dir,
                List.of(paired("a", "jni", 10, times(0.02, TIGHT)), paired("a", "ffm", 10, times(0.02, TIGHT))),
                List.of(paired("a", "jni", 20, times(0.02, TIGHT)), paired("a", "ffm", 20, times(0.03, TIGHT))));
        RunFolder folder = RunFolder.open(dir);
        folder.writeDerivedFiles();
        assertThat(csv("overhead.csv"))
                .map(row -> row.get("jdk") + " " + row.get("binding") + " " + row.get("verdict"))
                .containsExactly("26 jni EQUIVALENT", "26 ffm REGRESSED", "25 jni ", "25 ffm ");
        assertThat(folder.overheadTable())
                .containsPattern("Bench.a +25 +10.0 .*\n +26 +20.0 +\\+20.0 +2.00 +0.2 = +\\+40.0 +3.00 +0.2 R\n")
                .contains("against JDK 25");
    }

    @Test
    void bindingsKeepTheOrderOfTheBenchmarkThatHasMost() {
        Path run = TestRuns.folder(
                dir,
                paired("a", "mine", 10, 2, 2),
                paired("b", "yours", 10, 2, 2),
                paired("b", "mine", 10, 2, 2),
                paired("b", "c", 10, 1, 1));
        assertThat(RunFolder.open(run).summaryTable()).containsPattern("benchmark +c +yours +mine +unit\n");
        assertThat(RunFolder.open(run).overheadTable()).containsPattern(" yours -+ +-+ mine -+\n");
    }

    @Test
    void theWidestTablesFitATerminal() {
        List<ObjectNode> rows = BINDINGS.stream()
                .map(binding -> param(
                        param(
                                param(paired("deregisterMemory", binding, 1234, 10, 20, 30), "size", "1048576"),
                                "batch",
                                "16"),
                        "signalled",
                        "false"))
                .toList();
        for (Path run : List.of(
                TestRuns.folder(dir.resolve("one"), rows.toArray(ObjectNode[]::new)),
                TestRuns.twoJdks(dir.resolve("two"), rows, rows))) {
            String table = RunFolder.open(run).overheadTable();
            assertThat(table)
                    .containsSubsequence("jni", "jna", "jextract", "ffm", "ffm-critical")
                    .contains("batch=16", "signalled=false", "size=1048576", " 18.2 ");
            assertThat(table.lines()).allMatch(line -> line.length() <= 100);
        }
    }

    @Test
    void onlyANameThatIsTooLongLeavesTheLineOfItsOverheads() {
        String value = "x".repeat(80);
        Path run = TestRuns.folder(dir, paired("a", "jni", 10, 2, 2), param(paired("a", "jni", 20, 2, 2), "p", value));
        assertThat(RunFolder.open(run).overheadTable())
                .containsPattern("\nBench.a +10.0 +\\+10.0 +2.00 ")
                .containsPattern("\nBench.a p=" + value + "\n +20.0 +\\+20.0 +2.00 ");
    }

    @Test
    void theSummaryPutsBindingsSideBySide() {
        TestRuns.folder(
                dir,
                param(row("a", 20, 20, 20, 20, 40), "binding", "ffm"),
                param(param(row("b", 7), "binding", "ffm"), "size", "8"),
                secondary(param(row("a", 9, 10, 11), "binding", "c"), "gap.mean", "ns", 50, 50, 50),
                row("unbound", 3));
        // Student's t is 4.303 for three forks and 2.776 for five.
        assertThat(RunFolder.open(dir).summaryTable()).startsWith("""
                        benchmark                c          ffm  mean  unit
                        Bench.a         10.0 +-2.5  24.0 +-11 O     -  ns/op
                          gap.mean      50.0 +-0       -            -  ns
                        Bench.b size=8     -        7.00            -  ns/op
                        Bench.unbound      -           -         3.00  ns/op
                        """).contains("O marks odd-fork");
    }

    @Test
    void jdksAreColumnsOfTheSummaryWhereTheyFitAndLinesWhereNot() {
        Function<Double, List<ObjectNode>> all = c ->
                BINDINGS.stream().map(binding -> paired("a", binding, c, 1, 1)).toList();
        TestRuns.twoJdks(
                dir.resolve("few"),
                all.apply(10.0).subList(3, 4),
                all.apply(20.0).subList(3, 4));
        assertThat(RunFolder.open(dir.resolve("few")).summaryTable())
                .containsPattern("ffm 26 +ffm 25 +unit\nBench.a +20.0 \\+-0 +10.0 \\+-0 +ns/op\n");
        TestRuns.twoJdks(dir.resolve("many"), all.apply(10.0), all.apply(20.0));
        String table = RunFolder.open(dir.resolve("many")).summaryTable();
        assertThat(table).containsPattern("\nBench.a +26( +20.0 \\+-0){6} +ns/op\n +25( +10.0 \\+-0){6} +ns/op\n");
        assertThat(table.lines()).allMatch(line -> line.length() <= 100);
    }

    @Test
    void aMeanOfMaximaIsNotPassedOffAsTheMaximum() throws IOException {
        ObjectNode row = secondary(row("a", 1, 1), "gap.max", "ns", 1000, 1400);
        row.withObject("/secondaryMetrics/gap.max").put("score", 1400);
        assertThat(RunFolder.open(TestRuns.folder(dir, row)).summaryTable())
                .containsPattern("gap.max +2 +1200 .* 1400 +ns\n")
                .contains("JMH score", "an extreme or pooled: gap.max.");
        RunFolder.open(dir).writeDerivedFiles();
        assertThat(Jsoup.parse(dir.resolve("report.html")).select("#scores").text())
                .contains("an extreme or pooled: gap.max.");
    }

    @Test
    void twoForksAreNotTrusted() throws IOException {
        TestRuns.twoJdks(
                dir,
                List.of(paired("a", "jni", 10, 2, 2.001), paired("a", "ffm", 10, 2, 2.06)),
                List.of(paired("a", "jni", 10, 3, 3.001), paired("a", "ffm", 10, 2.3, 2.5)));
        RunFolder.open(dir).writeDerivedFiles();
        assertThat(Jsoup.parse(dir.resolve("report.html"))
                        .select("#jdks tbody tr")
                        .eachText())
                .satisfiesExactly(
                        line -> assertThat(line).contains("regressed", "can be chance"),
                        line -> assertThat(line).contains("inconclusive", "about 5 forks"));
    }

    @Test
    void aSteadyRatioIsShadedThoughTheMachineChangedSpeed() throws IOException {
        ObjectNode row = secondary(paired("a", "ffm", 10, 2, 2.01), "paired.overhead", "ns/op", 10, 20);
        RunFolder.open(TestRuns.folder(dir, row)).writeDerivedFiles();
        assertThat(Jsoup.parse(dir.resolve("report.html")).select("#overhead td.heat-2"))
                .hasSize(1);
    }

    @Test
    void aRunWithoutResultsStillGetsItsFiles() throws IOException {
        RunFolder folder =
                RunFolder.open(TestRuns.folder(dir, environment -> environment.put("status", "interrupted")));
        folder.writeDerivedFiles();
        assertThat(csv("summary.csv")).isEmpty();
        assertThat(folder.overheadTable()).isEmpty();
        assertThat(folder.summaryTable()).contains("No results.");
    }

    @Test
    void aBaselineAddsTheComparisonAndABadOneLosesNothing() throws IOException {
        RunFolder folder = RunFolder.open(TestRuns.folder(dir, row("a", times(2, TIGHT))));
        assertThatThrownBy(() -> folder.writeDerivedFiles(dir.resolve("absent")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("no such file");
        assertThat(csv("summary.csv")).hasSize(1);
        folder.writeDerivedFiles(TestRuns.folder(dir.resolve("base"), row("a", TIGHT)));
        assertThat(csv("comparison.csv").getFirst()).containsEntry("ratio", "2").containsEntry("verdict", "REGRESSED");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"formatVersion": 2}                                       | upgrade
            {"name": "another tool's"}                                 | not a verbsbench run folder
            {"started": "yesterday", "formatVersion": 1}               | not a time
            {"formatVersion": 1, "jdks": [{"results": "../a.json"}]}   | plain name
            {"formatVersion": 1, "jdks": [{"label": "a"}, {"label": "b"}]} | same results file
            {"formatVersion": 1, "status": "complete", "jdks": [{}]}   | it is missing
            {"formatVersion": 1, "sta                                  | truncated
            """)
    void refusesADamagedFolder(String environment, String cause) {
        TestRuns.text(dir.resolve("environment.json"), environment);
        assertThatThrownBy(() -> RunFolder.open(dir))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause)
                .hasMessageContaining(dir.toString());
    }
}
