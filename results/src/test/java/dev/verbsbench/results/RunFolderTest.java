package dev.verbsbench.results;

import static dev.verbsbench.results.Samples.TIGHT;
import static dev.verbsbench.results.Samples.number;
import static dev.verbsbench.results.Samples.paired;
import static dev.verbsbench.results.Samples.param;
import static dev.verbsbench.results.Samples.row;
import static dev.verbsbench.results.Samples.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunFolderTest {
    private static final List<String> BINDINGS = List.of("ffm-critical", "ffm", "jextract", "jna", "jni", "c");

    @TempDir
    Path dir;

    private List<Map<String, String>> csv(String name) throws IOException {
        return Samples.csv(Files.readString(dir.resolve(name)));
    }

    @Test
    void overheadMatchesScipy() throws IOException {
        RunFolder folder = RunFolder.open(
                Samples.folder(dir, paired("a", "ffm", 10, 2.5, 2.6, 2.7, 2.55, 2.65), row("unpaired", TIGHT)));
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
        assertThat(folder.overheadTable()).containsPattern("Bench.a +10.0 +\\+16.0 2.60x\n");
    }

    @Test
    void jdksAreJudgedOnTheirRatioToC() throws IOException {
        // JDK 26 ran while the machine was slow: only ffm lost ground to C.
        Samples.twoJdks(
                dir,
                List.of(paired("a", "jni", 10, times(0.02, TIGHT)), paired("a", "ffm", 10, times(0.02, TIGHT))),
                List.of(paired("a", "jni", 20, times(0.02, TIGHT)), paired("a", "ffm", 20, times(0.03, TIGHT))));
        RunFolder folder = RunFolder.open(dir);
        folder.writeDerivedFiles();
        assertThat(csv("overhead.csv"))
                .map(row -> row.get("jdk") + " " + row.get("binding") + " " + row.get("verdict"))
                .containsExactly("26 jni EQUIVALENT", "26 ffm REGRESSED", "25 jni ", "25 ffm ");
        assertThat(folder.overheadTable())
                .containsPattern("Bench.a +25 +10.0 .*\nBench.a +26 +20.0 +\\+20.0 2.00x = +\\+40.0 3.00x R\n")
                .contains("against JDK 25");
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
                Samples.folder(dir.resolve("one"), rows.toArray(ObjectNode[]::new)),
                Samples.twoJdks(dir.resolve("two"), rows, rows))) {
            String table = RunFolder.open(run).overheadTable();
            assertThat(table)
                    .containsPattern("C ns +jni +jna +jextract +ffm +ffm-critical\n")
                    .contains("Bench.deregisterMemory", "batch=16;signalled=false;size=1048576", "~18.2x");
            assertThat(table.lines()).allMatch(line -> line.length() <= 120);
        }
    }

    @Test
    void aRunWithoutResultsStillGetsItsFiles() throws IOException {
        RunFolder folder = RunFolder.open(Samples.folder(dir, environment -> environment.put("status", "interrupted")));
        folder.writeDerivedFiles();
        assertThat(csv("summary.csv")).isEmpty();
        assertThat(folder.overheadTable()).isEmpty();
        assertThat(folder.summaryTable()).contains("No results.");
    }

    @Test
    void aBaselineAddsTheComparisonAndABadOneLosesNothing() throws IOException {
        RunFolder folder = RunFolder.open(Samples.folder(dir, row("a", times(2, TIGHT))));
        assertThatThrownBy(() -> folder.writeDerivedFiles(dir.resolve("absent")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("no such file");
        assertThat(csv("summary.csv")).hasSize(1);
        folder.writeDerivedFiles(Samples.folder(dir.resolve("base"), row("a", TIGHT)));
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
        Samples.text(dir.resolve("environment.json"), environment);
        assertThatThrownBy(() -> RunFolder.open(dir))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause)
                .hasMessageContaining(dir.toString());
    }
}
