package dev.verbsbench.results.internal.cli;

import static dev.verbsbench.results.TestRuns.paired;
import static dev.verbsbench.results.TestRuns.param;
import static dev.verbsbench.results.TestRuns.row;
import static dev.verbsbench.results.TestRuns.secondary;
import static dev.verbsbench.results.TestRuns.times;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.results.Gate;
import dev.verbsbench.results.GateResult;
import dev.verbsbench.results.Outcome;
import dev.verbsbench.results.TestRuns;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.compare.Policy;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.read.Inputs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The default gate for rows with shared forks. */
class PairedGateTest {
    /** Three of the forks are in a slow mode. */
    private static final double[] FORKS = {1, 1.004, 1.25, 0.997, 1.002, 1.4, 0.995, 1.006, 1.15, 1.001, 0.999, 1.003};

    private static final double[] SCATTERED = {0.9, 1.3, 1, 1.1, 1.2};
    private static final Consumer<ObjectNode> BUSY =
            run -> run.withObjectProperty("client").put("foreignLoad", 0.9).put("cpusOnline", "0-1");

    @TempDir
    Path dir;

    private int folders;

    private static ObjectNode timed(String method, double c, double ratio, double[] forks) {
        return secondary(paired(method, "jni", c, times(ratio, forks)), "paired.method", "version", 3);
    }

    private static ObjectNode jni(double c, double ratio, double twinCount, double... counts) {
        ObjectNode row = secondary(timed("post", c, ratio, FORKS), "paired.instructions", "#/op", counts);
        return secondary(row, "paired.instructions.c", "#/op", twinCount);
    }

    private static ObjectNode jni(double c, double ratio) {
        return jni(c, ratio, 500, 600);
    }

    private static ObjectNode withScore(ObjectNode row, double... forks) {
        return row.put("forks", forks.length)
                .set("primaryMetric", row("any", forks).get("primaryMetric"));
    }

    private static ObjectNode c(double... forks) {
        return param(row("post", forks), "binding", "c");
    }

    private static Consumer<ObjectNode> client(String fact, String value) {
        return run -> run.withObjectProperty("client").put(fact, value);
    }

    private Path run(Consumer<ObjectNode> edit, ObjectNode... rows) {
        return TestRuns.folder(dir.resolve("run" + folders++), edit, rows);
    }

    private Path run(ObjectNode... rows) {
        return run(_ -> {}, rows);
    }

    private static Cli compare(Path base, Path next, String... options) {
        return Cli.run(Stream.concat(Stream.of("compare", base, next), Stream.of(options))
                .toArray());
    }

    private static void expect(Cli result, Outcome outcome, String... words) {
        assertThat(result.out()).startsWith(outcome + ": ");
        assertThat(result.status()).isEqualTo(outcome.exitStatus());
        Stream.of(words).forEach(word -> assertThat(result.out()).contains(word));
    }

    private static List<String> needingForks(Path base, Path next) {
        return Comparison.of(Inputs.read(base), Inputs.read(next), Policy.DEFAULT).rowsNeedingForks().stream()
                .map(RowKey::binding)
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "10, 2, 500, 611, 0, 20, PASSED, paired.ratio, ''",
        "10, 2, 500, 550, 0, 20, PASSED, paired.instructions, ''",
        "10, 2, 500, 613, 0, 20, REGRESSED, paired.instructions, slower code",
        "10, 2, 530, 630, 0, 20, REGRESSED, paired.instructions, slower driver or device library",
        "10, 2.2, 500, 601, 0, 22, REGRESSED, paired.ratio, slower code",
        "10, 2, 500, 600, 24, 20, REGRESSED, paired.alloc, ''",
        "14, 2, 500, 600, 0, 28, UNDECIDED, paired.c, slower machine or driver",
        "12, 2, 500, 600, 0, 24, PASSED, paired.ratio, ''",
        "10, 2, 500, 600, 0, 27, PASSED, paired.ratio, ''",
        "10, 2, 500, 600, 0, 40, UNDECIDED, primary, fastest iteration"
    })
    void everyFormatGivesTheOutcomeAndTheMeasureThatDecided(
            double c,
            double ratio,
            double twinCount,
            double count,
            double bytes,
            double score,
            Outcome outcome,
            String measure,
            String note)
            throws IOException {
        Path base = run(withScore(jni(10, 2), 20, 26));
        Path next = run(withScore(
                secondary(jni(c, ratio, twinCount, count), "paired.alloc", "B/op", bytes, bytes), score, 3 * score));
        expect(compare(base, next), outcome, measure, note);
        assertThat(compare(base, next, "--format", "csv").csv())
                .singleElement()
                .satisfies(line ->
                        assertThat(line).containsEntry("metric", measure).containsEntry("gate", outcome.name()));
        assertThat(compare(base, next, "--format", "markdown").out())
                .startsWith("### Benchmarks " + outcome)
                .contains(measure);
        String junit = compare(base, next, "--format", "junit").out();
        assertThat(junit).contains(outcome + ": ");
        assertThat(junit.lines().filter(line -> line.contains("classname=\"org.example")))
                .singleElement()
                .asString()
                .contains(measure);
        Path page = dir.resolve("page.html");
        Cli.run("report", next, "--baseline", base, "-o", page);
        assertThat(page).content().contains("<strong>" + outcome + ": ", ">" + measure + "<");
        GateResult result = Gate.standard().compare(base, next);
        assertThat(result.outcome()).isEqualTo(outcome);
        assertThat(result.findings()).singleElement().satisfies(finding -> {
            assertThat(finding.metric()).isEqualTo(measure);
            assertThat(finding.note()).contains(note);
        });
    }

    @Test
    void aBusyMachineWeakensNeitherCountsNorPairedTime() {
        Path base = run(jni(10, 2));
        expect(compare(base, run(BUSY, jni(10, 2))), Outcome.PASSED);
        expect(compare(base, run(BUSY, jni(10, 2, 500, 630))), Outcome.REGRESSED, "paired.instructions: +5.0%;");
        expect(compare(base, run(BUSY, jni(10, 2.2))), Outcome.REGRESSED, "paired.ratio: +10.0%");
    }

    @Test
    void anExplicitThresholdHoldsForInstructions() {
        Path base = run(jni(10, 2));
        Path next = run(jni(10, 2, 500, 620));
        expect(compare(base, next), Outcome.REGRESSED, "threshold 5% (instructions 2%)");
        expect(compare(base, next, "--threshold", "5%"), Outcome.PASSED);
        expect(compare(base, next, "--threshold", "post=4%"), Outcome.PASSED);
        expect(compare(base, run(jni(10, 2, 500, 609)), "--threshold", "1%"), Outcome.REGRESSED);
        assertThat(Gate.standard().withThreshold(0.05).compare(base, next).passed())
                .isTrue();
    }

    @Test
    void gateOnJudgesOnlyWhatItNames() {
        Path base = run(jni(10, 2));
        Path counted = run(jni(10, 2, 500, 620));
        Path slower = run(jni(10, 3));
        expect(compare(base, counted, "--gate-on", "paired.instructions"), Outcome.REGRESSED);
        expect(compare(base, counted, "--gate-on", "primary"), Outcome.PASSED);
        expect(compare(base, slower, "--gate-on", "paired.instructions"), Outcome.PASSED);
        expect(compare(base, slower, "--gate-on", "paired.ratio"), Outcome.REGRESSED);
        expect(compare(base, run(timed("post", 10, 2, FORKS)), "--gate-on", "paired.instructions"), Outcome.UNDECIDED);
        assertThat(compare(base, counted, "--all-metrics", "--format", "csv").column("metric"))
                .doesNotHaveDuplicates()
                .contains("primary", "paired.ratio", "paired.instructions");
    }

    @Test
    void betweenCpuModelsOnlyTheAddedInstructionsCount() {
        Path base = run(client("cpu", "one"), jni(10, 2), c(10, 10));
        Consumer<ObjectNode> other = client("cpu", "two");
        expect(compare(base, run(other, jni(10, 2, 560, 660), c(10, 10))), Outcome.PASSED);
        expect(compare(base, run(other, jni(10, 2, 450, 570), c(10, 10))), Outcome.REGRESSED, "100 -> 120");
        Path slower = run(other, jni(20, 2), c(20, 20));
        expect(compare(base, slower), Outcome.UNDECIDED, "slower machine");
        assertThat(needingForks(base, slower)).isEmpty();
    }

    @Test
    void whatTheJitVariesByItselfIsNoRegression() {
        Path tiny = run(jni(10, 2, 10, 20, 20, 20, 20, 20));
        expect(compare(run(jni(10, 2, 10, 20, 21)), run(jni(10, 2, 10, 22, 22))), Outcome.PASSED);
        expect(compare(tiny, run(jni(10, 2, 10, 23, 23))), Outcome.REGRESSED);
        expect(compare(tiny, run(jni(10, 2, 10, 21, 21))), Outcome.REGRESSED);
        expect(compare(tiny, run(jni(10, 2, 10, 20, 30, 30))), Outcome.PASSED);
        expect(compare(run(jni(10, 2, 10, 20, 30)), run(jni(10, 2, 10, 30, 30))), Outcome.UNDECIDED, "had as many");
        expect(compare(tiny, run(jni(10, 2, 10, 30))), Outcome.UNDECIDED, "only one fork was counted");
    }

    @Test
    void aRowWithoutCountsIsJudgedOnItsTime() {
        Path base = run(jni(10, 2));
        expect(compare(base, run(timed("post", 10, 2, FORKS))), Outcome.PASSED, "counts on one side only");
        expect(compare(base, run(timed("post", 10, 2.2, FORKS))), Outcome.REGRESSED);
    }

    @Test
    void theMachinesStateAloneMovesTheRatioAndFailsNothing() {
        Path slowState = run(jni(23, 1.62));
        expect(compare(slowState, run(jni(12.5, 2.22))), Outcome.PASSED, "faster machine");
        expect(compare(slowState, run(jni(12.5, 2.6))), Outcome.UNDECIDED, "looks worse beside C");
        expect(compare(slowState, run(jni(12.5, 3.4))), Outcome.REGRESSED, "slower code");
        Path base = run(jni(10, 2));
        expect(compare(base, run(jni(12, 1.84))), Outcome.PASSED, "1 inconclusive");
        expect(compare(base, run(jni(12, 2.2))), Outcome.REGRESSED, "slower code");
        expect(compare(run(jni(10, 4)), run(jni(9.2, 4.26))), Outcome.PASSED);
    }

    @Test
    void aFasterDriverFailsNoBindingThatBypassesIt() {
        Path base = run(jni(25, 0.48, 190, 135));
        expect(compare(base, run(jni(24, 0.515, 160, 135))), Outcome.PASSED, "only C got faster");
        expect(compare(base, run(jni(20, 0.6, 160, 135))), Outcome.PASSED);
        expect(compare(base, run(jni(25, 0.51, 160, 135))), Outcome.UNDECIDED, "looks worse beside C");
        expect(compare(base, run(jni(24, 0.56, 160, 135))), Outcome.REGRESSED, "slower code");
    }

    @Test
    void aModeOfTheTwinAloneFailsNothing() {
        Path slowTwin = run(jni(2.5, 2.33), c(2.5, 2.5));
        Path fastTwin = run(jni(1.6, 3.6), c(1.6, 1.6));
        expect(compare(slowTwin, fastTwin), Outcome.PASSED, "only C got faster");
        expect(compare(fastTwin, slowTwin), Outcome.PASSED, "only C got slower", "2 inconclusive");
    }

    @Test
    void aScoreFromForksThatWereSlowBesideCTooStopsNothing() {
        double[] slowFirst = FORKS.clone();
        Arrays.fill(slowFirst, 0, 2, 1.7);
        Path base = run(withScore(timed("post", 10, 2, FORKS), 20, 20));
        expect(compare(base, run(withScore(timed("post", 10, 2, slowFirst), 34, 34))), Outcome.PASSED);
        expect(compare(base, run(withScore(timed("post", 10, 2, slowFirst), 68, 68))), Outcome.UNDECIDED);
    }

    @Test
    void aRowBeyondTheThresholdWithoutSignificanceNeedsForks() {
        Path base = run(timed("post", 10, 2, SCATTERED), c(10, 10));
        Path next = run(timed("post", 10, 2.2, SCATTERED), c(10, 10));
        expect(compare(base, next), Outcome.UNDECIDED, "looks worse beside C");
        assertThat(needingForks(base, next)).containsExactly("jni");
        assertThat(needingForks(base, base)).isEmpty();
        expect(compare(base, base, "--strict"), Outcome.UNDECIDED);
        Path oneFork = run(timed("post", 10, 2, new double[] {1}), c(10));
        expect(compare(base, oneFork), Outcome.UNDECIDED, "unreplicated");
        assertThat(needingForks(base, oneFork)).containsExactly("jni");
        assertThat(needingForks(oneFork, base)).isEmpty();
    }

    @Test
    void aSuiteRegressesAsAWholeThoughNoRowDoes() {
        Path base = run(IntStream.range(0, 8)
                .mapToObj(i -> timed("m" + i, 10, 2, SCATTERED))
                .toArray(ObjectNode[]::new));
        Path next = run(IntStream.range(0, 8)
                .mapToObj(i -> timed("m" + i, 10, 2.2 + 0.01 * i, SCATTERED))
                .toArray(ObjectNode[]::new));
        expect(compare(base, next), Outcome.REGRESSED, "as a whole: paired.ratio +12%");
    }

    @Test
    void aSlowdownThatCSharesNeverPassesButTimeAloneDoesNotFailIt() {
        Path base = run(jni(10, 2));
        Path slowThroughout = run(jni(16.3, 2));
        expect(compare(base, slowThroughout), Outcome.UNDECIDED, "C itself looks slower");
        assertThat(needingForks(base, slowThroughout)).containsExactly("jni");
        Path busy = run(BUSY, jni(20, 2));
        expect(compare(base, busy), Outcome.UNDECIDED, "C itself is slower, but the new run's machine was busy");
        assertThat(needingForks(base, busy)).isEmpty();
        double[] twin = new double[FORKS.length];
        Arrays.fill(twin, 20);
        twin[0] = 10;
        double[] binding =
                IntStream.range(0, twin.length).mapToDouble(i -> 2 * twin[i]).toArray();
        ObjectNode unclear =
                secondary(secondary(jni(20, 2), "paired.c", "ns/op", twin), "paired.binding", "ns/op", binding);
        expect(compare(base, run(unclear)), Outcome.UNDECIDED, "C itself looks slower");
        assertThat(needingForks(base, run(unclear))).containsExactly("jni");
        secondary(unclear, "paired.instructions.c", "#/op", 550);
        expect(compare(base, run(unclear)), Outcome.REGRESSED, "C runs more instructions");
    }

    @Test
    void afterARecordedDriverChangeCIsHeldToTheThreshold() {
        Path base = run(client("rdmaCore", "50"), jni(10, 2));
        expect(compare(base, run(client("rdmaCore", "51"), jni(11.5, 2))), Outcome.REGRESSED, "slower driver");
        expect(compare(base, run(client("rdmaCore", "50"), jni(11.5, 2))), Outcome.PASSED);
    }

    @Test
    void theRowOfCIsJudgedOnWhatItsSiblingsMeasured() {
        Path base = run(jni(10, 2), c(10, 10.1));
        expect(compare(base, run(BUSY, jni(10, 2), c(24, 24.1)), "--strict"), Outcome.PASSED);
        assertThat(compare(base, run(jni(20, 2), c(10, 10.1)), "--format", "csv")
                        .csv()
                        .getLast())
                .containsEntry("binding", "c")
                .containsEntry("metric", "paired.c")
                .containsEntry("ratio", "2")
                .containsEntry("verdict", "INCONCLUSIVE");
        assertThat(compare(base, run(jni(10, 2, 550, 650), c(10, 10.1)), "--format", "csv")
                        .column("metric"))
                .containsExactly("paired.instructions", "paired.instructions.c");
        expect(compare(run(c(10, 10.1)), run(c(24, 24.1))), Outcome.REGRESSED);
    }

    @Test
    void aRowThatWaitsKeepsItsScore() {
        Path base = run(secondary(jni(10, 2), "bandwidth", "Gbit/s", 1, 1));
        assertThat(compare(base, base, "--format", "csv").column("metric")).containsExactly("primary");
    }

    @Test
    void aBaseOfAnEarlierMethodIsJudgedOnItsScoreAndAllocation() {
        Path base = run(paired("post", "jni", 10, times(2, FORKS)));
        expect(compare(base, run(jni(10, 2))), Outcome.PASSED, "primary");
        expect(compare(base, run(jni(10, 4))), Outcome.REGRESSED, "primary");
        expect(
                compare(base, run(secondary(jni(10, 2), "paired.alloc", "B/op", 24, 24))),
                Outcome.REGRESSED,
                "paired.alloc");
    }

    @Test
    void aMissingRowOrAnotherDeviceStillCannotPass() {
        Path base = run(jni(10, 2), c(10, 10));
        expect(compare(base, run(c(10, 10))), Outcome.UNDECIDED, "missing");
        Path other = run(run -> run.withObjectProperty("device").put("name", "rxe0"), jni(10, 2, 500, 900), c(10, 10));
        expect(compare(base, other), Outcome.UNDECIDED, "2 incomparable");
    }
}
