package dev.verbsbench.bench.launcher.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.verbsbench.results.Gate;
import dev.verbsbench.results.GateResult;
import dev.verbsbench.results.Outcome;
import dev.verbsbench.results.RunFolder;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The folder run-format-1 is a short run of release 0.1.0 on two JDKs, with its host name and paths replaced and without
 * its log and report. Users keep such folders as baselines, so it is never made anew; its times are no figures.
 */
class StoredRunTest {
    @TempDir
    Path folder;

    private Path stored;

    @BeforeEach
    void copyWhatIsNotDerived() throws IOException, URISyntaxException {
        stored = Path.of(
                Objects.requireNonNull(getClass().getResource("/run-format-1")).toURI());
        for (String name : List.of("environment.json", "results-22.0.1.json", "results-25.0.3.json")) {
            Files.copy(stored.resolve(name), folder.resolve(name));
        }
        RunFolder.open(folder).writeDerivedFiles();
    }

    @ParameterizedTest
    @ValueSource(strings = {"summary.csv", "overhead.csv"})
    void everyCellThatItsReleaseDerivedIsStillDerived(String name) throws IOException {
        List<Map<String, String>> now = cells(folder.resolve(name));
        assertThat(cells(stored.resolve(name)))
                .hasSizeGreaterThanOrEqualTo(6)
                .hasSameSizeAs(now)
                .allSatisfy(line ->
                        assertThat(now).anyMatch(found -> found.entrySet().containsAll(line.entrySet())));
    }

    @Test
    void theReportKnowsItsCircumstances() {
        assertThat(folder.resolve("report.html"))
                .content(UTF_8)
                .contains("format 1", "node1", "22.0.1", "25.0.3", "never be a critical call", "the machine was busy");
    }

    private static List<Map<String, String>> cells(Path file) throws IOException {
        try (CSVParser parser = CSVParser.parse(
                file, UTF_8, CSVFormat.RFC4180.builder().setHeader().get())) {
            return parser.stream().map(CSVRecord::toMap).toList();
        }
    }

    @Test
    void asABaselineOfARunWithSharedForksItIsJudgedOnItsScores(@TempDir Path runs) throws IOException {
        Path base = quietCopy(runs.resolve("base"), _ -> {});
        GateResult same = Gate.standard().compare(base, quietCopy(runs.resolve("same"), row -> shareForks(row, 1)));
        assertThat(same.outcome()).isEqualTo(Outcome.PASSED);
        assertThat(same.findings())
                .isNotEmpty()
                .allMatch(finding -> finding.metric().equals("primary"));
        GateResult slower = Gate.standard().compare(base, quietCopy(runs.resolve("slower"), row -> {
            shareForks(row, 2);
            scale(row.at("/secondaryMetrics/paired.binding"), 2);
        }));
        assertThat(slower.outcome()).isEqualTo(Outcome.REGRESSED);
        // Slow scores beside unchanged paired times are what a slow state of the machine leaves.
        GateResult disturbed =
                Gate.standard().compare(base, quietCopy(runs.resolve("disturbed"), row -> shareForks(row, 2)));
        assertThat(disturbed.outcome()).isEqualTo(Outcome.UNDECIDED);
        // The scores of C's rows show a slower machine, even where the newer method's time for the twin does not.
        Path baseWithC = quietCopy(runs.resolve("base-with-c"), StoredRunTest::criticalAsC);
        GateResult withC = Gate.standard().compare(baseWithC, quietCopy(runs.resolve("with-c"), row -> {
            criticalAsC(row);
            shareForks(row, 2);
            scale(row.at("/secondaryMetrics/paired.binding"), 2);
        }));
        assertThat(withC.outcome()).isEqualTo(Outcome.UNDECIDED);
    }

    private Path quietCopy(Path copy, Consumer<JsonNode> editRow) throws IOException {
        ObjectMapper json = new ObjectMapper();
        Files.createDirectory(copy);
        JsonNode environment = json.readTree(stored.resolve("environment.json").toFile());
        environment.withObjectProperty("client").remove("foreignLoad");
        json.writeValue(copy.resolve("environment.json").toFile(), environment);
        for (String name : List.of("results-22.0.1.json", "results-25.0.3.json")) {
            JsonNode rows = json.readTree(stored.resolve(name).toFile());
            rows.forEach(editRow);
            json.writeValue(copy.resolve(name).toFile(), rows);
        }
        return copy;
    }

    /** The stored run has no row of C. */
    private static void criticalAsC(JsonNode row) {
        if (row.at("/params/binding").asText().equals("ffm-critical")) {
            row.withObjectProperty("params").put("binding", "c");
        }
    }

    private static void scale(JsonNode metric, double slowdown) {
        for (JsonNode fork : metric.path("rawData")) {
            for (int i = 0; i < fork.size(); i++) {
                ((ArrayNode) fork).set(i, slowdown * fork.get(i).asDouble());
            }
        }
    }

    private static void shareForks(JsonNode row, double slowdown) {
        scale(row.path("primaryMetric"), slowdown);
        if (row.path("secondaryMetrics").has("paired.ratio")) {
            Map.of("paired.method", 3, "paired.instructions", 600, "paired.instructions.c", 500)
                    .forEach((name, value) -> row.withObjectProperty("secondaryMetrics")
                            .putObject(name)
                            .put("score", value)
                            .put("scoreUnit", "#/op")
                            .putArray("rawData")
                            .addArray()
                            .add(value));
        }
    }
}
