package dev.verbsbench.bench.launcher.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.binding.Bindings;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands that a run's findings suggest. */
class SuggestedSweepsTest {
    @ParameterizedTest
    @CsvSource({"inline, size", "copyOrRegister, size", "batch, batch", "signalEvery, signalEvery"})
    void eachSelectsSeveralValuesOfItsParameter(String question, String param) throws IOException {
        Properties sweeps = new Properties();
        try (InputStream in = Selection.class.getResourceAsStream("/META-INF/verbsbench/sweeps.properties")) {
            sweeps.load(in);
        }
        List<PlannedRow> rows = Selection.of(
                List.of(sweeps.getProperty(question).split(" ")), Suite.STANDARD, false, Bindings.bundled());

        assertThat(rows.stream().map(row -> row.params().get(param)).distinct()).hasSizeGreaterThan(3);
    }
}
