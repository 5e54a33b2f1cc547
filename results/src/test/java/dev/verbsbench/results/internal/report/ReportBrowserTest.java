package dev.verbsbench.results.internal.report;

import static dev.verbsbench.results.internal.report.MadeUpRun.HOSTILE;
import static dev.verbsbench.results.internal.report.ReportRunner.report;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.read.Inputs;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.stats.Summary;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.xml.sax.InputSource;

/** The page as Chromium draws it. Every test also fails on console output and on any request. */
@Tag("browser")
@EnabledIfSystemProperty(named = "browser", matches = "true")
class ReportBrowserTest {
    /** The text of every chart that the page shows as it opens, with the title that the chart should have. */
    private static final String CHARTS = """
            [...document.querySelectorAll("figure")].map((figure, index) => ({
              title: JSON.parse(document.getElementById("figures").textContent)[index].charts[0].title,
              text: [...figure.querySelectorAll("svg text")].map((text) => text.textContent).join(" "),
              shapes: [...figure.querySelectorAll("svg :is(path, polyline)")].length,
              broken: /NaN|undefined|Infinity/.test(figure.querySelector("svg").outerHTML),
            }))""";

    @TempDir
    static Path dir;

    private static Chromium browser;
    private Path page;

    @BeforeAll
    static void start() throws Exception {
        browser = new Chromium(dir.resolve("profile"));
    }

    @AfterAll
    static void stop() throws Exception {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void thePageWasQuietAndOffline() {
        assertThat(browser.complaints()).isEmpty();
        assertThat(browser.requests()).containsExactly(page.toUri().toString());
    }

    private void open(Object... arguments) throws Exception {
        page = report(Files.createTempFile(dir, "page", ".html"), arguments);
        browser.open(page);
    }

    private static Path folder(MadeUpRun run) throws IOException {
        return run.writeFolder(Files.createTempDirectory(dir, "run"));
    }

    private static String text(String selector) throws Exception {
        return browser.evaluate("document.querySelector('" + selector + "').textContent")
                .asText();
    }

    private static void assertChartsDrawn(int count) throws Exception {
        assertThat(browser.evaluate(CHARTS)).hasSize(count).allSatisfy(chart -> {
            assertThat(chart.get("text").asText().replace(" ", ""))
                    .contains(chart.get("title").asText().replace(" ", ""));
            assertThat(chart.get("shapes").asInt()).isGreaterThan(5);
            assertThat(chart.get("broken").asBoolean()).as(chart.toString()).isFalse();
        });
    }

    @Test
    void everySectionDrawsItsCharts() throws Exception {
        Path base = folder(MadeUpRun.verbs(1, 1));
        open(base, folder(MadeUpRun.verbs(2, 2)), "--baseline", base);

        assertChartsDrawn(12);
        assertThat(text("#overhead svg")).contains("ns/op", "JDK 22", "ffm-critical", "not a NIC");
        assertThat(text("#inline svg")).contains("crossover", "size (bytes)");

        browser.evaluate("""
                const picker = document.querySelector("#overhead select");
                picker.selectedIndex = [...picker.options].findIndex((option) => option.text.includes("batch=4"));
                picker.dispatchEvent(new Event("change"))""");
        assertThat(text("#overhead svg")).contains("batch=4");
    }

    /** With {@code -Doverview.run=RUN -Doverview.svg=FILE}, saves that run's chart, as the README shows it. */
    @Test
    void theOverviewHasEveryVerbAndCanBeSaved() throws Exception {
        String given = System.getProperty("overview.run");
        Path run = given == null ? folder(MadeUpRun.verbs(1, 1)) : Path.of(given);
        open(run);
        browser.evaluate("document.querySelector('main').style.maxWidth = '940px'; dispatchEvent(new Event('resize'))");

        String svg = savedChart("#overview");

        assertThat(svg)
                .doesNotContain("NaN")
                .contains(Inputs.read(run).rows().stream()
                        .filter(Row::isPaired)
                        .map(row -> row.key().shortName())
                        .distinct()
                        .toList());
        Files.writeString(dir.resolve(System.getProperty("overview.svg", "overview.svg")), svg + "\n");
    }

    private static String savedChart(String section) throws Exception {
        return browser.evaluate("""
                let link;
                HTMLAnchorElement.prototype.click = function () { link = this.href; };
                document.querySelector("%s figure button").click();
                decodeURIComponent(link.slice(link.indexOf(",") + 1))""".formatted(section)).asText();
    }

    @Test
    void barsAndWhiskersAreToScale() throws Exception {
        Path run =
                folder(new MadeUpRun(1).forks(5, 0.1).plain("A.b", Map.of(), 10).plain("A.c", Map.of(), 30));
        List<Estimate> means =
                Summary.of(Inputs.read(run)).stream().map(Summary::mean).toList();
        open(run);

        JsonNode widths = browser.evaluate("""
                ['path[fill-opacity="0.78"]', '[stroke-width="1.2"]'].map((shape) =>
                  [...document.querySelectorAll("#scores svg " + shape)].map((drawn) => drawn.getBBox().width))""");
        double pixels = widths.at("/0/0").asDouble() / means.get(0).value();
        assertThat(pixels).isGreaterThan(10);
        assertThat(widths.at("/0/1").asDouble()).isCloseTo(means.get(1).value() * pixels, within(1.0));
        assertThat(widths.at("/1/0").asDouble()).isCloseTo(2 * means.get(0).halfWidth() * pixels, within(1.0));
    }

    @Test
    void usersTextStaysTextInChartsTooltipsAndSavedFiles() throws Exception {
        Path base = folder(MadeUpRun.hostile(1));
        open(base, folder(MadeUpRun.hostile(2)), "--baseline", base);

        assertChartsDrawn(8);
        browser.evaluate("""
                echarts.getInstanceByDom(document.querySelector("#overhead .chart"))
                  .dispatchAction({ type: "showTip", seriesIndex: 0, dataIndex: 0 })""");
        assertThat(text("#overhead .tip")).contains(HOSTILE);
        assertThat(browser.evaluate("document.querySelectorAll('img, [onerror]').length")
                        .asInt())
                .isZero();

        String saved = savedChart("#overhead");
        var svg = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(saved)));
        assertThat(svg.getDocumentElement().getTextContent()).contains(HOSTILE, "__proto__");
        assertThat(svg.getElementsByTagName("script").getLength()).isZero();
    }

    @Test
    void twoThousandRowsCanBeFilteredAndSorted() throws Exception {
        MadeUpRun run = new MadeUpRun(1).forks(2, 0);
        for (int i = 0; i < 2000; i++) {
            run.plain("Class" + i / 10 + ".method", Map.of("n", i % 10), 1 + i);
        }
        open(run.writeFile(dir.resolve("large.json")));
        String shown =
                "[...document.querySelectorAll('#scores tbody tr:not([hidden])')].map((row) => row.cells[0].textContent)";

        assertChartsDrawn(14);
        assertThat(browser.evaluate(shown)).hasSize(100);

        browser.evaluate("const mean = document.querySelector('#scores th.number button'); mean.click(); mean.click()");
        assertThat(browser.evaluate(shown).get(0).asText()).isEqualTo("Class199.method n=9");

        browser.evaluate("""
                const filter = document.querySelector("#scores input");
                filter.value = "n=3 class150.";
                filter.dispatchEvent(new Event("input"))""");
        assertThat(browser.evaluate(shown)).map(JsonNode::asText).containsExactly("Class150.method n=3");
    }
}
