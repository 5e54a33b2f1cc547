package dev.verbsbench.results.internal.cli;

import static dev.verbsbench.results.TestRuns.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.results.TestRuns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
                    TestRuns.folder(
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
        assertThat(TestRuns.number(steps.getFirst(), "step_ratio")).isCloseTo(1.2, within(0.01));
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
        levels[9] = 300;
        assertThat(history(levels, "avgt", "ns/op").out())
                .contains("none", "Steps found: 0.")
                .doesNotContain("JUMP");
    }

    /** Stretches of runs as COUNTxLEVEL; at a level of "-" the runs have only another benchmark. */
    private List<Object> runs(String stretches) {
        Random noise = new Random(1);
        List<Object> folders = new ArrayList<>();
        for (String stretch : stretches.split(" ", -1)) {
            String[] parts = stretch.split("x", -1);
            for (int i = 0; i < Integer.parseInt(parts[0]); i++) {
                int day = folders.size();
                folders.add(TestRuns.folder(
                        dir.resolve("v" + day),
                        environment -> environment.put(
                                "started", Instant.EPOCH.plusSeconds(day).toString()),
                        parts[1].equals("-")
                                ? row("b", 1)
                                : row("a", Double.parseDouble(parts[1]) * (1 + 0.005 * noise.nextGaussian()))));
            }
        }
        return folders;
    }

    private static Cli run(String command, List<?> inputs, Object... options) {
        return Cli.run(Stream.of(List.of(command), inputs, List.of(options))
                .flatMap(List::stream)
                .toArray());
    }

    private Document page(List<?> inputs) throws IOException {
        Path page = dir.resolve("page.html");
        assertThat(run("report", inputs, "-o", page).status()).isZero();
        return Jsoup.parse(page);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            20x100                | none
            10x100 2x- 10x100     | none
            3x100 1x130           | too short
            18x100 2x1000         | JUMP WORSE
            19x100 1x1000         | JUMP WORSE
            19x100 1x110          | JUMP WORSE
            11x100 4x10           | JUMP BETTER
            1x100 19x1000         | JUMP WORSE
            1x100 1x1000          | JUMP WORSE
            7x100 7x200           | JUMP WORSE
            3x0 1x24              | JUMP WORSE
            6x100 3x1000 6x100    | JUMP WORSE; JUMP BETTER
            15x100 15x50 1x100    | IMPROVED; JUMP WORSE
            20x100 1x-            | MISSING
            3x100 1x1000 1x-      | JUMP WORSE; MISSING
            10x100 10x200 2x-     | REGRESSED; MISSING
            """)
    void everyFormatSaysTheSameAndNoneOnlyOfASteadySeries(String stretches, String expected) throws IOException {
        List<Object> runs = runs(stretches);
        for (String format : List.of("table", "markdown")) {
            assertThat(run("history", runs, "--format", format)
                            .out()
                            .lines()
                            .filter(line -> line.contains("Bench.a"))
                            .map(line -> line.replaceFirst(
                                    ".*(none|too short|JUMP \\w+|MISSING|IMPROVED|REGRESSED).*", "$1")))
                    .containsExactly(expected.split("; ", -1));
        }
        assertThat(run("history", runs, "--format", "csv").column("findings").getFirst())
                .isEqualTo(expected);
        assertThat(TestRuns.JSON
                        .readTree(run("history", runs, "--format", "json").out())
                        .at("/0/findings")
                        .asText())
                .isEqualTo(expected);
        Document page = page(runs);
        assertThat(page.select("#history table")
                        .getLast()
                        .expectFirst("tr:contains(Bench.a) td:last-child")
                        .text())
                .isEqualToIgnoringCase(expected);
    }

    @Test
    void aJumpAndAVanishedSeriesNameTheirRunsAndAreNoSteps() {
        List<Object> runs = runs("18x100 2x1000 2x-");
        assertThat(run("history", runs).out())
                .containsPattern("JUMP WORSE .* v17 and v18")
                .containsPattern("MISSING +v19 and v20")
                .contains("Steps found: 0.", "missing from the last run: 1");
        Map<String, String> point =
                run("history", runs, "--format", "csv").csv().get(18);
        assertThat(point).containsEntry("jump", "JUMP WORSE").containsEntry("step", "");
        assertThat(TestRuns.number(point, "jump_ratio")).isCloseTo(10, within(0.2));
    }

    @Test
    void aRunCountsOnceHoweverItIsNamedOrCopied() throws IOException {
        Consumer<ObjectNode> first = environment ->
                environment.put("started", "2026-01-01T00:00:00Z").put("label", "one");
        Path whole = TestRuns.folder(dir.resolve("whole"), first, row("a", 1, 2), row("b", 3, 4));
        Path sameScores = TestRuns.folder(
                dir.resolve("later"),
                environment -> environment.put("started", "2026-01-02T00:00:00Z"),
                row("a", 1, 2),
                row("b", 3, 4));
        List<Path> inputs = List.of(
                Files.createSymbolicLink(dir.resolve("main"), sameScores.getFileName()),
                TestRuns.folder(dir.resolve("halfway"), first, row("a", 1, 2)),
                Files.copy(whole.resolve("results.json"), dir.resolve("copy.json")),
                whole.resolve("results.json"),
                whole,
                whole,
                TestRuns.folder(dir.resolve("copy"), first, row("a", 1, 2), row("b", 3, 4)),
                sameScores);

        Cli result = run("history", inputs, "--format", "csv");
        assertThat(result.column("label")).containsExactly("one", "later", "one", "later");
        assertThat(result.err().lines().filter(line -> line.contains("is the same run")))
                .hasSize(6);
        assertThat(page(inputs).select("#history .lead").text()).contains("2 runs");
        assertThat(page(List.of(inputs.getFirst(), sameScores)).select("#history"))
                .isEmpty();
    }

    @Test
    void equalRoundedScoresAreOneRunOnlyInEqualFiles() throws IOException {
        String table = "Benchmark Mode Cnt Score Error Units\nBench.a avgt 5 41.5 ± %s ns/op\n";
        Path monday = TestRuns.text(dir.resolve("monday.txt"), table.replace("%s", "0.2"));
        Path tuesday = TestRuns.text(dir.resolve("tuesday.txt"), table.replace("%s", "0.3"));
        Path copy = Files.copy(monday, dir.resolve("copy.txt"));
        assertThat(run("history", List.of(monday, tuesday, copy), "--format", "csv")
                        .column("label"))
                .containsExactly("monday.txt", "tuesday.txt");
    }

    @Test
    void saysWhenTheSeriesIsTooShort() {
        assertThat(history(levels(7, 100, 200), "avgt", "ns/op").out())
                .contains("too short")
                .doesNotContain("REGRESSED", "Steps found");
    }

    @Test
    void filesKeepTheirOrderAndTheFirstUnit() {
        Path first = TestRuns.file(dir.resolve("b/jmh.json"), row("a", 1000));
        Path second = TestRuns.file(
                dir.resolve("a/jmh.json"), row("a", "avgt", "us/op", 2).put("jdkVersion", "26"));
        Cli result = Cli.run("history", first, second, "--format", "csv");
        assertThat(result.column("mean")).containsExactly("1000", "2000");
        assertThat(result.column("jdk")).containsExactly("25", "26");
        assertThat(result.column("label")).containsExactly(first.toString(), second.toString());
    }

    @Test
    void aRatioIsThatOfTheOverheadTableAndANewPairingMethodIsNoJump() {
        double[] twins = {10, 10, 10, 10, 10, 10, 30};
        Cli cli = Cli.run(
                "history",
                TestRuns.file(dir.resolve("1.json"), TestRuns.paired("a", "jni", 10, 9, 9)),
                TestRuns.file(dir.resolve("2.json"), TestRuns.sharing("a", "jni", twins, 2, 2, 2, 2, 2, 2, 1)),
                TestRuns.file(dir.resolve("3.json"), TestRuns.sharing("a", "jni", twins, 5, 5, 5, 5, 5, 5, 1)),
                "--metric=paired.ratio",
                "--format=csv");
        assertThat(cli.column("mean")).containsExactly("9", "2", "5");
        assertThat(cli.column("jump")).containsExactly("", "", "JUMP WORSE");
    }
}
