package dev.verbsbench.results;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.results.SharedRuns.Way;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sentences that a run's output and its report open with. */
class FindingsTest {
    private static final Way ONE = new Way("one", 1.25, 50);

    private final Random random = new Random(1);
    private final List<ObjectNode> rows = new ArrayList<>();

    @TempDir
    Path dir;

    private Consumer<ObjectNode> recorded = _ -> {};

    private RunFolder run(String kind) {
        return RunFolder.open(TestRuns.folder(
                dir,
                recorded.andThen(environment ->
                        environment.putObject("device").put("name", "dev0").put("kind", kind)),
                rows.toArray(ObjectNode[]::new)));
    }

    /** The first paragraph, on one line. */
    private String findings(String kind) {
        return run(kind).briefTable().split("\n\n", 2)[0].replace(" \\\n", "\n").replace("\n  ", " ");
    }

    private void sweep(String method, String param, Map<String, String> fixed, int first, double... times) {
        for (int i = 0; i < times.length; i++) {
            List<ObjectNode> line = SharedRuns.line(random, method, fixed, times[i] / ONE.ratio(), ONE);
            rows.add(TestRuns.param(line.getFirst(), param, String.valueOf(first << 2 * i)));
        }
    }

    @Test
    void theCheapestBindingIsNamedWithItsMarginOverTheNext() {
        rows.addAll(SharedRuns.line(
                random, "a", Map.of(), 40, new Way("c", 1, 0), new Way("slow", 3, 90), new Way("next", 1.5, 70), ONE));
        rows.addAll(SharedRuns.line(random, "b", Map.of(), 40, new Way("next", 1.25, 50), ONE));

        assertThat(findings("hardware"))
                .startsWith("Findings on device dev0.\n")
                .containsPattern(
                        "one is the cheapest binding in 1 of 2 rows, by (10|9\\.\\d+) ns \\(17%\\) over the next")
                .containsPattern("largest in Bench.a, over next: [\\d.]+ against [\\d.]+ ns \\(95% interval -1[67]")
                .contains(
                        "Against slow, next improved in 1 of 1 row; one improved in 1 of 1 row.",
                        "--base-binding slow --new-binding next");
    }

    @Test
    void bindingsThatTieHaveNoWinnerAndACommandForMoreForks() {
        rows.addAll(SharedRuns.line(random, "a", Map.of("note", "it's"), 40, new Way("two", 1.25, 50), ONE));

        assertThat(findings("hardware"))
                .contains(
                        "No binding is shown to be the cheapest",
                        "scripts/bench 'Bench.a$' -p binding=",
                        "-p 'note=it'\\''s' -f 10 --device dev0");
    }

    @Test
    void aCommandKeepsTheRunsJdkOptionsJarAndDevice() {
        rows.addAll(SharedRuns.line(random, "a", Map.of(), 40, new Way("two", 1.25, 50), ONE));
        recorded = environment -> {
            ((ObjectNode) environment.at("/jdks/0"))
                    .put("java", "/opt/jdk/bin/java")
                    .putArray("options")
                    .add("-Xa")
                    .add("-Xb");
            environment.putArray("bindingJars").addObject().put("label", "two").put("path", "/jars/two.jar");
            ObjectNode command = environment.putObject("command");
            command.putArray("options").add("--jdk=jdk").add("--out").add("run");
            command.putArray("jmh").add("-jvmArgsAppend").add("-Da=b");
        };

        assertThat(findings("builtin"))
                .contains(
                        "--binding-jar two=/jars/two.jar --jdk /opt/jdk --jvm-variant '25=-Xa -Xb' -jvmArgsAppend -Da=b -f 10 --device dev0");
    }

    @Test
    void sweepsWithoutAMajorityAreSaidToDiffer() {
        for (String depth : List.of("flat", "steep")) {
            sweep("post", "batch", Map.of("depth", depth), 1, 100, depth.equals("flat") ? 100 : 50);
        }

        assertThat(findings("hardware"))
                .contains("The 2 sweeps differ", "For Bench.post depth=")
                .doesNotContain("agree");
    }

    @Test
    void registeringThatNeverPaysAsksForLargerSizes() {
        sweep("copy", "size", Map.of(), 1024, 20, 80);
        sweep("register", "size", Map.of(), 1024, 9000, 9500);

        assertThat(findings("hardware"))
                .contains(
                        "a warm message, registering is dearer from 1 KiB to 4 KiB",
                        "'Bench.copy$' 'Bench.register$'",
                        "-p size=4096,8192,16384");
    }

    @Test
    void anEmulatedDeviceGetsCurvesButNoCrossover() throws IOException {
        sweep("send", "size", Map.of("inline", "false"), 16, 100, 100);
        sweep("send", "size", Map.of("inline", "true"), 16, 50, 300);
        run("emulated").writeDerivedFiles();
        Document page = Jsoup.parse(dir.resolve("report.html"));

        assertThat(page.select("#inline figure")).isNotEmpty();
        assertThat(page.select("#inline table")).isEmpty();
        assertThat(page.expectFirst("#figures").data()).doesNotContainIgnoringCase("crossover");
    }

    @Test
    void aBandwidthRowIsJudgedOnItsScoreAsInItsTable() {
        for (String every : List.of("1", "4")) {
            // The paired time halves, and the score stays.
            for (ObjectNode row : SharedRuns.line(
                    random,
                    "write",
                    Map.of("signalEvery", every),
                    every.equals("1") ? 80 : 40,
                    ONE,
                    new Way("two", 2, 90))) {
                row.set("primaryMetric", TestRuns.row("write", TestRuns.TIGHT).get("primaryMetric"));
                rows.add(TestRuns.secondary(row, "bandwidth", "Gbit/s", TestRuns.TIGHT));
            }
        }

        assertThat(findings("hardware"))
                .contains("From signalEvery=1 up to 4", "100 against 100 ns")
                .doesNotContain("cheapest");
    }

    @Test
    void inlineIsCheaperUpToASize() {
        sweep("send", "size", Map.of("inline", "false"), 16, 100, 100, 100, 100, 100);
        sweep("send", "size", Map.of("inline", "true"), 16, 50, 80, 100, 150, 300);

        assertThat(findings("hardware"))
                .containsPattern(
                        "Inline is cheaper up to 64 B, equivalent at 256 B, dearer from 1 KiB \\(Bench.send one: (79|80)\\.\\d against [\\d.]+ ns at 64 B\\)\\.")
                .doesNotContain("NIC", "scripts/bench");
        assertThat(findings("builtin")).contains("dev0 (software", "only a NIC can decide", "cheaper up to 64 B");
        assertThat(findings("emulated")).doesNotContain("cheaper");
    }

    @Test
    void registeringBeatsCopyingFromASize() throws IOException {
        sweep("copy", "size", Map.of(), 1 << 16, 2000, 8000, 32_000, 128_000);
        sweep("register", "size", Map.of(), 1 << 16, 9000, 12_000, 20_000, 50_000);

        assertThat(findings("hardware"))
                .contains("registering is dearer up to 256 KiB, cheaper from 1 MiB", "ns at 1 MiB");
        run("hardware").writeDerivedFiles();
        Document page = Jsoup.parse(dir.resolve("report.html"));
        assertThat(page.select("#overview .answers").text()).contains("cheaper from 1 MiB");
        assertThat(page.select("#registering").text()).contains("between 262144 B and 1048576 B");
    }

    @Test
    void gainsEndWhereNoLargerValueCanGainFivePercent() {
        sweep("post", "batch", Map.of(), 1, 100, 60, 50, 49.5, 49.2);
        // The step from 1 to 4 is small, but a later one is not.
        sweep("write", "signalEvery", Map.of(), 1, 100, 99, 70, 69.5);

        assertThat(findings("hardware"))
                .contains(
                        "From batch=16 up to 256, more gains under 5%",
                        "From signalEvery=16 up to 64, more gains under 5%");
    }

    @Test
    void aSweepThatStillGainsAsksForLargerValues() {
        sweep("post", "batch", Map.of(), 1, 100, 60, 40);

        assertThat(findings("hardware"))
                .contains(
                        "The largest batch measured, 16, still gains",
                        "scripts/bench 'Bench.post$' -p batch=16,32,64 -p binding=one --device dev0");
    }

    @Test
    void noiseDecidesNothing() {
        for (String value : List.of("1", "4")) {
            rows.add(TestRuns.param(TestRuns.row("post", 100, 140, 70), "batch", value));
            for (String inline : List.of("true", "false")) {
                rows.add(TestRuns.param(
                        TestRuns.param(TestRuns.row("send", 100, 140, inline.equals("true") ? 50 : 90), "size", value),
                        "inline",
                        inline));
            }
        }

        assertThat(findings("hardware"))
                .contains(
                        "undecided whether more than batch=1 gains",
                        "'Bench.post$' -p batch=1,4 -f 10",
                        "Inline is undecided from 1 B to 4 B");
    }

    @Test
    void aSlowStateOfCInHalfTheForksIsNoGain() {
        double[] ratios = {1.2, 1.2, 1.2, 1.2, 1.2, 1.2, 1.2, 1.2, 1.2};
        Map.of(
                        "true", new double[] {21.9, 22, 22, 22.1, 22.1, 22.2, 22.2, 22.3, 22.4},
                        "false", new double[] {22, 22.2, 22.5, 22.5, 25.3, 25.8, 26, 26.3, 26.5})
                .forEach((inline, twins) -> rows.add(TestRuns.param(
                        TestRuns.param(TestRuns.sharing("send", "one", twins, ratios), "size", "32"),
                        "inline",
                        inline)));

        assertThat(findings("hardware")).contains("Inline is undecided at 32 B");
    }

    @Test
    void theReportRanksBindingsAlikeEverywhereThoughJmhsScoresDoNot() throws IOException {
        for (String method : List.of("a", "b")) {
            List<ObjectNode> line = SharedRuns.line(random, method, Map.of(), 40, new Way("dear", 2, 90), ONE);
            line.getLast()
                    .set(
                            "primaryMetric",
                            TestRuns.row(method, TestRuns.times(3, TestRuns.TIGHT))
                                    .get("primaryMetric"));
            rows.addAll(line);
        }
        run("builtin").writeDerivedFiles();
        Document page = Jsoup.parse(dir.resolve("report.html"));

        assertThat(page.select("section").eachAttr("id")).startsWith("overview", "overhead");
        assertThat(page.select("#overview").text()).contains("one is the cheapest binding in 2 of 2 rows");
        assertThat(page.select("#scores tbody td:eq(2)").eachAttr("data-order"))
                .map(score -> Math.round(Double.parseDouble(score) / 10))
                .containsExactly(8L, 5L, 8L, 5L);
        assertThat(TestRuns.JSON.readTree(page.expectFirst("#figures").data()).at("/0/charts/0/categories"))
                .map(name -> name.asText().lines().findFirst().orElseThrow())
                .containsExactly("Bench.a", "Bench.b");
    }
}
