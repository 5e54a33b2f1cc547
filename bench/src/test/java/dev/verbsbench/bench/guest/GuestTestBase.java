package dev.verbsbench.bench.guest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.verbsbench.bench.jar.Jar;
import dev.verbsbench.bench.launcher.cli.InProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;

/** Makes sure that a test is in the guest, and gives it a run folder that the host can read afterwards. */
@Tag("guest")
@Timeout(value = 20, unit = TimeUnit.MINUTES)
abstract class GuestTestBase {
    /** The address of rxe0. */
    static final String HERE = "192.0.2.1";

    static final Path PORT = Path.of("/sys/class/infiniband/rxe0/ports/1");
    static final ObjectMapper JSON = new ObjectMapper();

    /** The run folder, which does not exist yet. */
    Path run;

    @BeforeAll
    static void requireTheGuest() {
        assertThat(PORT.resolve("../../parent"))
                .as("the guest's rxe0; run this test with scripts/test NAME")
                .hasContent("veth0");
    }

    @BeforeEach
    final void nameTheRunFolder(TestInfo test) throws IOException {
        String name = test.getTestMethod().orElseThrow().getName();
        run = Files.createTempDirectory(results(), name).resolve("run");
    }

    static Path results() {
        return Path.of(System.getProperty("test.results"));
    }

    /** Starts the shortest run of these rows. It names no device, so it must prefer rxe0 to the built-in one. */
    final InProcess measure(String words) {
        return InProcess.start(words + " --cpu none -wi 0 -i 1 -r 1ms --out", run);
    }

    /** Starts another program. Takes words with spaces between them, and then arguments that may hold spaces. */
    final Jar.Launch program(String words, String... whole) {
        try {
            Path out = Files.createTempFile(run.getParent(), "program", ".txt");
            Path err = Files.createTempFile(run.getParent(), "program", ".log");
            ProcessBuilder builder = new ProcessBuilder(words.split(" "));
            builder.command().addAll(List.of(whole));
            return new Jar.Launch(
                    builder.redirectOutput(out.toFile())
                            .redirectError(err.toFile())
                            .start(),
                    out,
                    err);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    final JsonNode environment() throws IOException {
        return JSON.readTree(run.resolve("environment.json").toFile());
    }

    final JsonNode rows() throws IOException {
        return JSON.readTree(run.resolve("results.json").toFile());
    }

    /** The names of the rows that have a score. */
    final List<String> scored(String... params) throws IOException {
        return rows().valueStream()
                .filter(row -> row.at("/primaryMetric/score").asDouble() > 0)
                .map(row -> name(row, params))
                .toList();
    }

    /** A row's class and method, and its values of those of the parameters that it has. */
    static String name(JsonNode row, String... params) {
        StringBuilder name =
                new StringBuilder(row.path("benchmark").asText().replace("dev.verbsbench.bench.verbs.", ""));
        for (String param : params) {
            if (row.path("params").has(param)) {
                name.append(" " + param + "=" + row.at("/params/" + param).asText());
            }
        }
        return name.toString();
    }
}
