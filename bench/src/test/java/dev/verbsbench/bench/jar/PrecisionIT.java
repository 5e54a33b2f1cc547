package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Shared forks, extra forks and instruction counts, in whole runs. */
class PrecisionIT extends WithJar {
    private static final String QUICK = " --suite quick --device builtin --out run";

    @Test
    void everyForkTimesEveryBindingAndTheCountsRepeat() throws IOException {
        jar.startQuickly = false;
        Jar.Launch run =
                jar.start("PostPoll -p binding=jni,ffm-critical -f 2" + QUICK).exits(0);

        List<Map<String, String>> lines = jar.csv("run/overhead.csv");
        assertThat(lines).hasSize(2).allSatisfy(line -> {
            assertThat(line).containsEntry("forks", "4");
            assertThat(line).containsEntry("c_instructions", lines.getFirst().get("c_instructions"));
            assertThat(Double.parseDouble(line.get("instructions")) - Double.parseDouble(line.get("c_instructions")))
                    .isBetween(20.0, 150.0);
        });
        for (JsonNode row : jar.json("run/results.json")) {
            JsonNode counts = row.at("/secondaryMetrics/paired.instructions/rawData");
            assertThat(counts).hasSize(2).containsOnly(counts.get(0));
        }
        assertThat(run.out().lines()).allMatch(line -> line.length() <= 100).noneMatch(line -> line.contains("ns/op"));
    }

    @Test
    void aRowGetsForksUntilItIsPreciseAndAllAreInTheResults() throws IOException {
        jar.start("NativeCall -p binding=c,jni -wi 0 -i 1 -r 1ms --precision 99% --time-budget 5min" + QUICK)
                .exits(0);

        JsonNode rows = jar.json("run/results.json");
        assertThat(rows)
                .allSatisfy(row -> assertThat(row.at("/primaryMetric/rawData"))
                        .hasSize(row.path("forks").asInt()));
        assertThat(rows.valueStream().mapToInt(row -> row.path("forks").asInt()).sum())
                .isGreaterThanOrEqualTo(9);
        assertThat(jar.json("run/environment.json").path("rows")).hasSize(2);
    }

    @Test
    void theTimeBudgetEndsARunThatCannotReachItsPrecision() throws IOException {
        Jar.Launch run = jar.start(
                        "NativeCall -p binding=jni -wi 0 -i 1 -r 1ms --precision 0.01% --time-budget 1s" + QUICK)
                .exits(0);
        assertThat(jar.json("run/results.json").at("/0/forks").asInt()).isEqualTo(2);
        assertThat(run.err()).contains("not within 0.01%", "--time-budget");
    }

    @Test
    void aProfiledForkIsNotSteppedAndTheRunSaysSo() throws IOException {
        Jar.Launch run =
                jar.start("NativeCall -p binding=jni -f 1 -prof jfr" + QUICK).exits(0);
        assertThat(jar.csv("run/overhead.csv").getFirst()).containsEntry("instructions", "");
        assertThat(run.out()).contains("a profiler watches");
    }
}
