package dev.verbsbench.results.internal.cli;

import static dev.verbsbench.results.Samples.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.verbsbench.results.Samples;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryCommandTest {
    @TempDir
    Path dir;

    /** Run folders, named newest first. */
    private Cli history(double[] levels, String mode, String unit, String... options) {
        Random noise = new Random(1);
        List<Object> args = new ArrayList<>(List.of("history"));
        for (int i = 0; i < levels.length; i++) {
            String label = "v" + i;
            String started = Instant.EPOCH.plusSeconds(i).toString();
            args.add(
                    1,
                    Samples.folder(
                            dir.resolve("run" + i),
                            environment -> environment.put("label", label).put("started", started),
                            row("a", mode, unit, levels[i] * (1 + 0.005 * noise.nextGaussian()))));
        }
        args.addAll(List.of(options));
        return Cli.run(args.toArray());
    }

    private static double[] levels(int runsEach, double... levels) {
        return IntStream.range(0, runsEach * levels.length)
                .mapToDouble(i -> levels[i / runsEach])
                .toArray();
    }

    @Test
    void findsARegressionAndItsRevert() {
        List<Map<String, String>> points = history(levels(12, 100, 120, 100), "avgt", "ns/op", "--format", "csv")
                .csv();
        List<Map<String, String>> steps =
                points.stream().filter(point -> !point.get("step").isEmpty()).toList();
        assertThat(points).hasSize(36);
        assertThat(steps)
                .map(step -> step.get("step") + " " + step.get("step_from_label") + " " + step.get("label"))
                .containsExactly("REGRESSED v11 v12", "IMPROVED v23 v24");
        assertThat(Samples.number(steps.getFirst(), "step_ratio")).isCloseTo(1.2, within(0.01));
    }

    @Test
    void aThroughputDropIsARegressionIfItExceedsTheThreshold() {
        assertThat(history(levels(10, 100, 97), "thrpt", "ops/s").out()).contains("Steps found: 0.");
        assertThat(history(levels(10, 100, 97), "thrpt", "ops/s", "--threshold", "2%")
                        .out())
                .containsPattern("REGRESSED +-[23]\\.\\d% .* v9 and v10");
    }

    @Test
    void oneOutlierIsNoStep() {
        double[] levels = levels(20, 100);
        levels[19] = 300;
        assertThat(history(levels, "avgt", "ns/op").out()).contains("Steps found: 0.");
    }

    @Test
    void saysWhenTheSeriesIsTooShort() {
        assertThat(history(levels(7, 100, 200), "avgt", "ns/op").out())
                .contains("too short")
                .doesNotContain("REGRESSED");
    }

    @Test
    void filesKeepTheirOrderAndTheFirstUnit() {
        Path first = Samples.file(dir.resolve("b/jmh.json"), row("a", 1000));
        Path second = Samples.file(
                dir.resolve("a/jmh.json"), row("a", "avgt", "us/op", 2).put("jdkVersion", "26"));
        Cli result = Cli.run("history", first, second, "--format", "csv");
        assertThat(result.column("mean")).containsExactly("1000", "2000");
        assertThat(result.column("jdk")).containsExactly("25", "26");
        assertThat(result.column("label")).containsExactly(first.toString(), second.toString());
    }
}
