package dev.verbsbench.results.internal.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.TestRuns;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.output.SummaryOutput;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReadersTest {
    private static final String HEADER = "Benchmark,Mode,Threads,Samples,Score,Score Error (99.9%),Unit,Param: size\n";
    private static final String TABLE = "Benchmark  (size)  Mode  Cnt  Score   Error  Units\n";

    @TempDir
    Path dir;

    static ResultFile read(String text) {
        try {
            return ResultFile.read(new BufferedReader(new StringReader(text)), new Location("in", 0), true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Row> rows(String fixture) {
        return read(TestRuns.jmh(fixture)).rows();
    }

    private static String summary(List<Row> rows) {
        return new SummaryOutput(new Run("", "", rows, List.of(), List.of())).csv();
    }

    @ParameterizedTest
    @CsvSource({
        "1.37, csv, 1e-6",
        "1.37, txt, 6e-4",
        "1.37, console.txt, 6e-4",
        "1.21, scsv, 1e-6",
        "1.21, console.txt, 6e-4"
    })
    void everyFormatOfARunGivesTheScoresOfItsJson(String version, String format, double precision) {
        List<Row> expected = rows("jmh-" + version + ".json");
        List<Row> actual = rows("jmh-" + version + "." + format);
        assertThat(actual).hasSize(5).zipSatisfy(expected, (row, json) -> {
            assertThat(row.key().shortName()).isEqualTo(json.key().shortName());
            assertThat(row.key().mode()).isEqualTo(json.key().mode());
            assertThat(row.key().paramsText())
                    .isEqualToIgnoringWhitespace(json.key().paramsText());
            assertThat(row.metric("gc.alloc.rate.norm")).isPresent();
            // In sample mode this sets percentiles computed from the histograms against those that JMH printed.
            assertThat(row.metrics()).zipSatisfy(json.metrics(), (metric, reference) -> {
                assertThat(metric.name() + " " + metric.unit()).isEqualTo(reference.name() + " " + reference.unit());
                assertThat(metric.score()).isCloseTo(reference.score(), within(precision));
            });
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.37", "1.21"})
    void aLogGivesItsForksWithoutTheWarmUpForkAndNamesWhatFailed(String version) {
        ResultFile log = read(TestRuns.jmh("jmh-" + version + ".console.txt"));
        Row group = log.rows().get(2);
        Row json = rows("jmh-" + version + ".json").get(2);
        assertThat(group.key()).isEqualTo(json.key());
        assertThat(group.settings().get(Row.JVM_OPTIONS))
                .startsWith("-Xmx1g")
                .isEqualTo(json.settings().get(Row.JVM_OPTIONS));
        assertThat(group.vm()).isEqualTo(json.vm());
        assertThat(group.primary().forkMeans()).containsExactly(json.primary().forkMeans(), within(1e-3));
        assertThat(group.metric("poll").orElseThrow().forkMeans())
                .containsExactly(json.metric("poll").orElseThrow().forkMeans(), within(1e-3));
        assertThat(log.rows().getFirst().primary().forks())
                .as("0.004 has too few digits to show a spread")
                .isEmpty();
        assertThat(log.failures()).singleElement().asString().contains("Ring.broken");
    }

    static Stream<Arguments> resaved() {
        Map<String, UnaryOperator<String>> csv = new TreeMap<>();
        csv.put("title and blank rows", text -> "Benchmark results, March\n\n" + text.replace("\r\n", "\r\n,,,\r\n"));
        csv.put(
                "lower-case header",
                text -> text.lines().findFirst().orElseThrow().toLowerCase(Locale.ROOT)
                        + text.substring(text.indexOf('\r')));
        csv.put(
                "upper-case header",
                text -> text.lines().findFirst().orElseThrow().toUpperCase(Locale.ROOT)
                        + text.substring(text.indexOf('\r')));
        csv.put("carriage returns", text -> text.replace("\r\n", "\r").strip());
        csv.put(
                "spreadsheet",
                text -> "sep=;\n"
                        + text.replace("\"", "")
                                .replaceAll(",(?! c)", ";")
                                .replaceAll("(;\\d+)\\.", "$1,")
                                .replace("true", "TRUE"));
        csv.put("tabs", text -> text.replaceAll(",(?! c)", "\t"));
        Map<String, UnaryOperator<String>> log = new TreeMap<>();
        log.put("sbt", text -> text.replaceAll("(?m)^", "\u001b[0m[\u001b[0minfo\u001b[0m] "));
        log.put("GitHub Actions", text -> text.replaceAll("(?m)^", "2026-01-02T03:04:05.1234567Z "));
        log.put(
                "garbled signs",
                text -> text.replace("\u00b1", "\u252c\u2592")
                        .replace("\u00b7", "\u252c\u2556")
                        .replace('\u2248', '?'));
        log.put("ASCII console", text -> text.replaceAll("[^\\p{ASCII}]", "?"));
        return Stream.concat(
                csv.entrySet().stream().map(change -> Arguments.of(change.getKey(), "jmh-1.37.csv", change.getValue())),
                log.entrySet().stream()
                        .map(change -> Arguments.of(change.getKey(), "jmh-1.21.console.txt", change.getValue())));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("resaved")
    void aResavedFileReadsLikeTheCleanOne(String name, String fixture, UnaryOperator<String> change) {
        assertThat(summary(read(change.apply(TestRuns.jmh(fixture))).rows()))
                .as(name)
                .isEqualTo(summary(rows(fixture)));
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, json", "UTF-16LE, json", "UTF-16LE, console.txt", "UTF-16BE, csv", "UTF-8, txt"})
    void followsTheByteOrderMark(Charset charset, String format) throws IOException {
        Path file = Files.writeString(
                dir.resolve("in"), "\ufeff" + TestRuns.jmh("jmh-1.37." + format).replaceAll("\r?\n", "\r\n"), charset);
        assertThat(summary(Inputs.read(file).rows())).isEqualTo(summary(rows("jmh-1.37." + format)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "1,234.5"  | 1        | 1234.5
            "1.234,5"  | 1        | 1234.5
            "1 234,5"  | 1        | 1234.5
            1'234.5    | NaN      | 1234.5
            "1,234"    | 0.5      | 1234
            "1,234"    | "0,5"    | 1.234
            1.234      | 1        | 1.234
            "1,2E+03"  | NaN      | 1200
            """)
    void theFilesOtherNumbersSettleTheDecimalMark(String score, String error, double expected) {
        assertThat(read(HEADER + "a.B.c,avgt,1,5," + score + "," + error + ",ns/op,1\n")
                        .rows()
                        .getFirst()
                        .primary()
                        .score())
                .isEqualTo(expected);
    }

    @Test
    void readsTheFormatsOfEarlyVersions() {
        assertThat(
                        read("Benchmark   Mode   Samples   Mean   Mean error   Units\no.e.B.c   avgt   5   3.011   0.099   us/op\n")
                                .rows()
                                .getFirst()
                                .primary()
                                .score())
                .isEqualTo(3.011);
        assertThat(
                        read("\"Benchmark\",\"Mode\",\"Threads\",\"Samples\",\"Mean\",\"Mean Error (99.9%)\",\"Unit\"\n\"a.B.c\",\"ss\",1,5,3.5,0.1,\"ms\"\n")
                                .rows()
                                .getFirst()
                                .primary()
                                .score())
                .isEqualTo(3.5);
    }

    @Test
    void anOrderOfMagnitudeIsNoScore() {
        assertThat(read(TABLE + "B.c  1  avgt  5  \u2248 10\u207b\u2074  ms/op\n")
                        .rows()
                        .getFirst()
                        .primary()
                        .score())
                .isNaN();
    }

    @Test
    void aTruncatedTableGivesItsWholeRowsAndNamesTheRest() {
        String log = TestRuns.jmh("jmh-1.37.console.txt");
        assertThat(read(log.substring(0, log.indexOf("o.e.queues.Ring.both "))).failures())
                .anyMatch(failure -> failure.contains("Ring.both") && failure.contains("has no row"));
        for (String cut : List.of("B.d  1  avgt  5  3.0", "B.d  1  av")) {
            ResultFile table = read(TABLE + "B.c  1  avgt  5  3.0 \u00b1 0.1  us/op\n" + cut);
            assertThat(table.rows()).hasSize(1);
            assertThat(table.failures()).singleElement().asString().startsWith("line 3: cannot read");
        }
    }

    static Stream<Arguments> damaged() {
        String json = TestRuns.jmh("jmh-1.37.json");
        String log = TestRuns.jmh("jmh-1.37.console.txt");
        return Stream.of(
                Arguments.of(" \n", "in: the file is empty"),
                Arguments.of("[]", "holds no results"),
                Arguments.of("name,age\nx,1\n", "line 1: found 'name,age'"),
                Arguments.of("PK\3\4\0\0", "in UTF-8"),
                Arguments.of("{\"benchmarks\": []}", "not JMH's"),
                Arguments.of("[\n{\"name\": 1}]", "line 2: this entry has no \"benchmark\""),
                Arguments.of(json.substring(0, json.length() / 2), "truncated"),
                Arguments.of(json + json, "more follows"),
                Arguments.of(json.replace("\"thrpt\"", "\"fast\""), "'fast' is none of"),
                Arguments.of(json.replaceFirst("\"score\" : ", "$0-"), "negative"),
                Arguments.of(
                        "[".repeat(100_000), "limit: Document nesting depth (33) exceeds the maximum allowed (32)"),
                Arguments.of("x".repeat(200_000), "limit"),
                Arguments.of("\n".repeat(ReadLimits.LINES + 1), "limit"),
                Arguments.of(
                        TABLE.replace("(size)", "(p) ".repeat(ReadLimits.PARAMETERS + 1)) + "B.c 1 avgt 5 3.0 us/op\n",
                        "200 parameters"),
                Arguments.of(log.substring(0, log.length() / 2), "did not finish"),
                Arguments.of(TABLE + "B.c  1  avgt  5  3.0 \u00b1 0.1  us/o", "'us/o' is not a unit"),
                Arguments.of(TABLE + "B.c one two avgt 5 3.0 us/op\n", "does not line up"),
                Arguments.of(HEADER + "a.B.c,avgt,1,5,3.0", "line 2: this row has 5 cells"),
                Arguments.of(HEADER + "\"a.B.c\",\"av", "line 2: a quoted cell"),
                Arguments.of(HEADER + "a.B.c,avgt,1,5,3,5,0,1,ns/op,1\n", "needs quotes"),
                Arguments.of(HEADER + "a.B.c,avgt,1,5,\"1,234\",1,ns/op,1\n", "decimals or thousands"),
                Arguments.of(HEADER + "a.B.c,avgt,1,5,34.413.970.020,0.042,ns/op,1\n", "line 2"),
                Arguments.of(HEADER + "a.B.c,avgt,1,5,34.413.970.020,24.755.445.712,ns/op,1\n", "not a number"),
                Arguments.of(HEADER + "a.B.c,avgt,1,5,1.5,\"0,5\",ns/op,1\n", "has a decimal point"),
                Arguments.of(HEADER + "a.B.c,avgt,1,5,1.5,1,ns/op,\"1,024\"\n", "a spreadsheet grouped"),
                Arguments.of(HEADER + "a.B.c,avgt,1,5,,1,ns/op,1\n", "not a number"),
                Arguments.of(HEADER + "a.B.c:gc.count,avgt,1,5,1,1,counts,1\n", "has no line with the score"),
                Arguments.of(
                        HEADER + "a.B.c,avgt,1,5,1,1,ns/op,1\na.B.c,avgt,1,5,2,1,ns/op,1\n",
                        "comes twice; pass --pool"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("damaged")
    void refusesWithFilePlaceAndCause(String content, String cause) {
        Path file = TestRuns.text(dir.resolve("in"), content);
        assertThatThrownBy(() -> Inputs.read(file))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith(file.toString())
                .hasMessageContaining(cause);
    }

    @Test
    void refusesAHugeFileUnread() throws IOException {
        Path file = dir.resolve("huge.json");
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.setLength(ReadLimits.JSON_BYTES + 1);
        }
        assertThatThrownBy(() -> Inputs.read(file)).hasMessageContaining("512 MiB");
    }

    @Test
    void refusesOneEndlessRow() {
        assertThatThrownBy(() -> read("[{\"rawData\": [" + "0,".repeat(ReadLimits.TOKENS_PER_ROW) + "0]}]"))
                .hasMessageContaining("JSON tokens");
    }
}
