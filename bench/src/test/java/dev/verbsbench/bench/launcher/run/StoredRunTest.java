package dev.verbsbench.bench.launcher.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.results.RunFolder;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
}
