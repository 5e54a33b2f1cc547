package dev.verbsbench.results.internal.report;

import static dev.verbsbench.results.internal.report.MadeUpRun.HOSTILE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.RunFolder;
import dev.verbsbench.results.internal.read.Inputs;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.stats.Overhead;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the page says, read without a browser. */
class ReportTest {
    @TempDir
    Path dir;

    private Document report(Object... arguments) throws IOException {
        return Jsoup.parse(ReportRunner.report(dir.resolve("page.html"), arguments));
    }

    private Path folder(MadeUpRun run) throws IOException {
        return run.writeFolder(Files.createTempDirectory(dir, "run"));
    }

    private static List<String> sections(Document page) {
        return page.select("section").eachAttr("id");
    }

    private static List<String> firstRow(Document page, String section) {
        return page.expectFirst("#" + section + " tbody tr").children().eachText();
    }

    /** The first chart of the section's first figure. */
    private static JsonNode chart(Document page, String section) throws IOException {
        int figure = page.select("figure").indexOf(page.expectFirst("#" + section + " figure"));
        return new ObjectMapper()
                .readTree(page.expectFirst("#figures").data())
                .get(figure)
                .at("/charts/0");
    }

    @Test
    void aRunFolderGetsItsPageWithTheAnswersFirst() throws IOException {
        Path run = folder(MadeUpRun.verbs(2, 2));
        RunFolder.open(run).writeDerivedFiles(folder(MadeUpRun.verbs(1, 1).fact("label", "main")));

        Document page = Jsoup.parse(run.resolve("report.html"));
        assertThat(sections(page))
                .containsExactly(
                        "regressions",
                        "overview",
                        "overhead",
                        "jdks",
                        "curves",
                        "inline",
                        "sweeps",
                        "latency",
                        "forks",
                        "scores",
                        "environment");
        assertThat(page.select("header > .banner strong").eachText())
                .containsExactly(page.expectFirst("header > .banner.bad strong").text(), "Built-in device, not a NIC.");
        assertThat(firstRow(page, "regressions")).contains("PostPoll.postAndPoll batch=1", "ffm", "regressed");
        assertThat(page.select("#overhead tbody tr").get(1).text()).contains("improved vs 25");
        assertThat(firstRow(page, "jdks")).contains("jextract", "22", "improved");
        assertThat(chart(page, "overhead").get("title").asText()).startsWith("InlineSend.post · inline=false");
        assertThat(chart(page, "overhead").get("subtitle").asText()).contains("not a NIC");
        assertThat(page.expectFirst("footer").text())
                .contains("The Apache Software Foundation", "Version 2.0, January 2004");
    }

    @Test
    void theOverheadChartAndMatrixCarryTheMeasuredFigures() throws IOException {
        Path run = folder(new MadeUpRun(1)
                .paired("A.b", Map.of("binding", "jextract"), 20, 40)
                .forks(5, 0)
                .paired("A.b", Map.of("binding", "jni"), 20, 5));
        Estimate expected = Overhead.of(Inputs.read(run).rows()).getFirst().overheadNs();

        Document page = report(run);
        assertThat(page.select("#overhead th").eachText()).containsExactly("Benchmark", "C itself", "jextract", "jni");
        assertThat(firstRow(page, "overhead").get(3)).isEqualTo("+5.00 ± 0 1.25× (1.25–1.25)");
        assertThat(firstRow(page, "overhead").get(2)).endsWith("B/op");
        JsonNode chart = chart(page, "overhead");
        JsonNode bar = chart.at("/series/0/points/0");
        assertThat(chart.get("categories").get(bar.get("at").asInt()).asText()).isEqualTo("jextract");
        assertThat(new Estimate(
                        bar.get("value").asDouble(),
                        bar.get("low").asDouble(),
                        bar.get("high").asDouble()))
                .isEqualTo(expected);
    }

    @Test
    void anOverheadThatCouldBeZeroIsGreyHoweverLargeItsRatio() throws IOException {
        Document page = report(folder(new MadeUpRun(1)
                .paired("A.b", Map.of("binding", "jni"), 10, 40)
                .forks(2, 1)
                .paired("A.b", Map.of("binding", "ffm"), 10, 40)));

        assertThat(page.select("#overhead td:gt(1)").eachAttr("class"))
                .containsExactly("number heat-3", "number quiet");
    }

    @Test
    void oneForkClaimsNoIntervals() throws IOException {
        Document page = report(folder(new MadeUpRun(1).forks(1, 0).paired("A.b", Map.of("binding", "jni"), 20, 5)));

        assertThat(page.select("#overhead").text())
                .contains("too few forks for intervals", "+5.00 1.25×")
                .doesNotContain("95%");
    }

    @Test
    void anotherProjectsFileGetsOnlyTheSectionsItHasDataFor() throws IOException {
        Document page = report(
                new MadeUpRun(1).forks(1, 0).plain("A.b", Map.of(), 12_345).writeFile(dir.resolve("a.json")));

        assertThat(sections(page)).containsExactly("scores", "environment");
        assertThat(page.select("header > .banner")).isEmpty();
        assertThat(firstRow(page, "scores")).containsExactly("A.b", "12,345", "ns/op", "1");
        assertThat(chart(page, "scores").at("/series/0/points/0").has("low")).isFalse();
    }

    @Test
    void aCurveRunsInTheOrderOfItsNumbers() throws IOException {
        MadeUpRun run = new MadeUpRun(1).forks(2, 0);
        List.of(512, 8, 64).forEach(size -> run.plain("A.b", Map.of("size", size), size * 2));

        JsonNode curve = chart(report(folder(run)), "curves");
        assertThat(curve.findValuesAsText("at")).containsExactly("8.0", "64.0", "512.0");
        assertThat(curve.findValuesAsText("value")).containsExactly("16.0", "128.0", "1024.0");
    }

    @Test
    void withoutBindingsAWordedParameterNamesTheCurves() throws IOException {
        MadeUpRun run = new MadeUpRun(1);
        for (String list : List.of("array", "linked")) {
            run.plain("A.add", Map.of("list", list, "n", 1), 10).plain("A.add", Map.of("list", list, "n", 2), 20);
        }

        assertThat(chart(report(folder(run)), "curves").findValuesAsText("name"))
                .containsExactly("add · list=array", "add · list=linked");
    }

    private Document inlineSweep(int forks, double... inlineCosts) throws IOException {
        MadeUpRun run = new MadeUpRun(1).forks(forks, 0.01);
        for (int i = 0; i < inlineCosts.length; i++) {
            run.plain("A.b", Map.of("size", 8 << i, "inline", false), 100);
            run.plain("A.b", Map.of("size", 8 << i, "inline", true), inlineCosts[i]);
        }
        return report(folder(run));
    }

    @Test
    void theCrossoverLiesBetweenTwoSignificantWins() throws IOException {
        Document page = inlineSweep(5, 50, 70, 100, 140);

        assertThat(firstRow(page, "inline")).containsExactly("A.b", "between 16 B and 64 B", "8, 16 B", "64 B", "32 B");
        assertThat(chart(page, "inline").at("/marks/0/from").asInt()).isEqualTo(16);
    }

    @Test
    void aCrossoverThatTheCTwinSharesIsNamed() throws IOException {
        assertThat(firstRow(report(folder(MadeUpRun.verbs(1, 1))), "inline")).contains("between 64 B and 128 B");
    }

    @Test
    void curvesThatMerelyCrossHaveNoCrossover() throws IOException {
        assertThat(firstRow(inlineSweep(5, 98, 102), "inline")).contains("none shown");
        assertThat(firstRow(inlineSweep(5, 50, 150, 50), "inline")).contains("none shown");
        assertThat(firstRow(inlineSweep(1, 50, 150), "inline")).contains("too few forks to tell");
    }

    @Test
    void oneSizeIsNoCurve() throws IOException {
        Document replicated = inlineSweep(5, 50);

        assertThat(firstRow(replicated, "inline")).containsExactly("A.b", "one size only", "8 B");
        assertThat(replicated.select("#inline figure")).isEmpty();
        assertThat(sections(inlineSweep(1, 50))).doesNotContain("inline");
    }

    @Test
    void aPercentileCurveEndsWhereTheSamplesDo() throws IOException {
        JsonNode curve = chart(report(folder(new MadeUpRun(1).sampled("A.b", Map.of(), 30, 100))), "latency");

        assertThat(curve.get("categories").valueStream().map(JsonNode::asText))
                .containsExactly("p50", "p90", "p95", "p99");
        assertThat(curve.at("/series/0/points/0/value").asDouble()).isCloseTo(33, within(1.0));
    }

    @Test
    void aRunThatMeasuredNothingStillSaysWhy() throws IOException {
        Document page = report(folder(new MadeUpRun(1)
                .fact("status", "failed")
                .fact("failed", List.of(Map.of("benchmark", "p.A.b", "jdk", "25", "reason", "the peer died")))
                .fact("skipped", List.of(Map.of("benchmark", "p.A.c", "reason", "no timestamps")))
                .fact("warnings", List.of("busy machine"))));

        assertThat(sections(page)).containsExactly("problems", "environment");
        assertThat(page.expectFirst("header").text())
                .contains("not complete", "1 failure", "Nothing was measured", "1 row skipped", "busy machine");
        assertThat(page.select("#problems tbody tr").eachText())
                .containsExactly("A.b 25 the peer died", "A.c no timestamps", "busy machine");
    }

    @Test
    void aComparisonThatJudgedNothingIsNotShownAsAPass() throws IOException {
        Path base =
                folder(new MadeUpRun(1).forks(1, 0).plain("A.b", Map.of(), 10).fact("label", "main"));
        Document page = report(folder(new MadeUpRun(2).plain("A.b", Map.of(), 20)), "--baseline", base);

        assertThat(page.select("header > .banner.warn").text()).contains("UNDECIDED", "A.b: unreplicated", "Next: ");
    }

    @Test
    void theVerdictsFollowTheGatesOptions() throws IOException {
        Path base = folder(new MadeUpRun(1).paired("A.b", Map.of("binding", "ffm"), 20, 10));
        Path slowerMachine = folder(new MadeUpRun(2).paired("A.b", Map.of("binding", "ffm"), 24, 12));

        assertThat(firstRow(report(slowerMachine, "--baseline", base), "regressions"))
                .contains("inconclusive")
                .anyMatch(cell -> cell.contains("slower machine"));
        assertThat(firstRow(report(slowerMachine, "--baseline", base, "--threshold", "30%"), "regressions"))
                .contains("equivalent");
        assertThat(firstRow(report(slowerMachine, "--baseline", base, "--gate-on", "paired.ratio"), "regressions"))
                .contains("equivalent", "× C");
        assertThat(firstRow(report(slowerMachine, "--baseline", base, "--gate-on", "paired.alloc"), "regressions"))
                .contains("paired.alloc", "+0 +0 to +0", "B/op");
    }

    @Test
    void severalRunsAreAHistoryAndThePageIsAboutTheNewest() throws IOException {
        List<Path> newestFirst = new ArrayList<>();
        for (int day = 23; day >= 0; day--) {
            newestFirst.add(
                    folder(new MadeUpRun(day).fact("label", "day" + day).plain("A.b", Map.of(), day < 12 ? 20 : 30)));
        }

        Document page = report(newestFirst.toArray());
        assertThat(page.expectFirst("h1").text()).isEqualTo("day23");
        assertThat(firstRow(page, "history")).contains("regressed", "day11 → day12");
        assertThat(chart(page, "history").at("/series/0/points")).hasSize(24);
        assertThat(report(newestFirst.get(0), newestFirst.get(1))
                        .select("#history .lead")
                        .text())
                .contains("too short");
    }

    @Test
    void filesWithNoRowInCommonAreOneRun() throws IOException {
        Document page = report(
                new MadeUpRun(1).plain("A.b", Map.of(), 10).writeFile(dir.resolve("a.json")),
                new MadeUpRun(2).plain("C.d", Map.of(), 10).writeFile(dir.resolve("c.json")));

        assertThat(sections(page)).doesNotContain("history");
        assertThat(page.select("#scores td:first-child").eachText()).containsExactly("A.b", "C.d");
    }

    @Test
    void usersTextStaysText() throws IOException {
        Path base = folder(MadeUpRun.hostile(1));
        Document page = report(base, folder(MadeUpRun.hostile(2)), "--baseline", base);

        assertThat(page.select("script")).hasSize(4);
        assertThat(page.select("img, [onerror]")).isEmpty();
        assertThat(page.expectFirst("h1").text()).isEqualTo(HOSTILE + 2);
        assertThat(chart(page, "overhead").at("/categories/0").asText()).isEqualTo(HOSTILE);
    }

    @Test
    void badArgumentsLoseNothing() throws IOException {
        Path results = new MadeUpRun(1).plain("A.b", Map.of(), 10).writeFile(dir.resolve("a.json"));
        String content = Files.readString(results);
        Path page = Files.writeString(dir.resolve("page.html"), "earlier page");

        assertThatThrownBy(() -> ReportRunner.report(results, results))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(".html");
        assertThatThrownBy(() -> report(results, "--baseline", dir.resolve("absent.json")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("absent.json");
        assertThat(results).hasContent(content);
        assertThat(page).hasContent("earlier page");
    }
}
