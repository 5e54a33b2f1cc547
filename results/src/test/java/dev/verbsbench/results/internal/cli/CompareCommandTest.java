package dev.verbsbench.results.internal.cli;

import static dev.verbsbench.results.TestRuns.SLOWER;
import static dev.verbsbench.results.TestRuns.STEADY;
import static dev.verbsbench.results.TestRuns.TIGHT;
import static dev.verbsbench.results.TestRuns.number;
import static dev.verbsbench.results.TestRuns.paired;
import static dev.verbsbench.results.TestRuns.param;
import static dev.verbsbench.results.TestRuns.row;
import static dev.verbsbench.results.TestRuns.secondary;
import static dev.verbsbench.results.TestRuns.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.results.TestRuns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reference values are SciPy 1.17's {@code ttest_ind(equal_var=False)} and its {@code confidence_interval()}. */
class CompareCommandTest {
    @TempDir
    Path dir;

    private Path file(String name, ObjectNode... rows) {
        return TestRuns.file(dir.resolve(name), rows);
    }

    private Cli compare(ObjectNode base, ObjectNode next, String... options) {
        return compare(file("base.json", base), file("new.json", next), options);
    }

    private static Cli compare(Path base, Path next, String... options) {
        return Cli.run(Stream.concat(Stream.of("compare", base, next, "--format", "csv"), Stream.of(options))
                .toArray());
    }

    @Test
    void ratioIntervalAndPMatchScipy() {
        Cli result = compare(row("a", STEADY), row("a", SLOWER));
        Map<String, String> row = result.csv().getFirst();
        assertThat(result.out())
                .startsWith(
                        "benchmark,mode,threads,params,binding,base_jdk,new_jdk,device,metric,unit,base,new,ratio,ratio_low,ratio_high,p,p_adjusted,verdict,");
        assertThat(number(row, "base")).isCloseTo(100.66723980334531, within(1e-8));
        assertThat(number(row, "new")).isCloseTo(112.7823603445981, within(1e-8));
        assertThat(number(row, "ratio")).isCloseTo(1.1203481943571696, within(1e-10));
        assertThat(number(row, "ratio_low")).isCloseTo(1.06881689, within(1e-8));
        assertThat(number(row, "ratio_high")).isCloseTo(1.174364, within(1e-8));
        assertThat(number(row, "p")).isCloseTo(0.0020109227447173274, within(1e-12));
        assertThat(row).containsEntry("verdict", "REGRESSED");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("fewer than 5 forks", "REGRESSED");
    }

    @Test
    void holmStepsDownOverTheRows() {
        Cli result = compare(
                file("base.json", row("a", STEADY), row("b", STEADY), row("c", STEADY)),
                file(
                        "new.json",
                        row("a", 104.0, 108.9, 103.2, 109.5, 106.4),
                        row("b", SLOWER),
                        row("c", 100.9, 99.1, 102.2, 100.3, 101.0)));
        assertThat(result.csv().stream()
                        .mapToDouble(row -> number(row, "p_adjusted"))
                        .toArray())
                .containsExactly(
                        new double[] {2 * 0.0062522341820066855, 3 * 0.0020109227447173274, 0.9775178922564007},
                        within(1e-10));
        assertThat(result.column("verdict")).containsExactly("REGRESSED", "REGRESSED", "EQUIVALENT");
    }

    @Test
    void aChangeThatOnlyPassesUncorrectedIsInconclusive() {
        Function<double[], ObjectNode[]> side = forks -> IntStream.range(0, 30)
                .mapToObj(i -> row("m" + i, i == 0 ? forks : STEADY))
                .toArray(ObjectNode[]::new);
        Cli result = compare(file("base.json", side.apply(STEADY)), file("new.json", side.apply(SLOWER)));
        assertThat(result.csv().getFirst()).containsEntry("verdict", "INCONCLUSIVE");
        assertThat(result.status()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "thrpt, ops/s, ops/s, 0.8, REGRESSED, 0.8", "thrpt, ops/s, ops/s, 1.2, IMPROVED, 1.2",
                "thrpt, ops/s, ops/ms, 0.0008, REGRESSED, 0.8",
        "thrpt, ops/s, ops/min, 60, EQUIVALENT, 1", "avgt, ns/op, us/op, 0.001, EQUIVALENT, 1",
                "avgt, us/op, ns/op, 1200, REGRESSED, 1.2",
        "ss, s/op, ms/op, 800, IMPROVED, 0.8", "avgt, ns/op, ns/op, 1.03, EQUIVALENT, 1.03",
                "avgt, ns/op, ns/op, 1.049, INCONCLUSIVE, 1.049"
    })
    void followsDirectionAndUnits(
            String mode, String baseUnit, String newUnit, double factor, String verdict, double ratio) {
        Map<String, String> row = compare(
                        row("a", mode, baseUnit, TIGHT), row("a", mode, newUnit, times(factor, TIGHT)))
                .csv()
                .getFirst();
        assertThat(row).containsEntry("verdict", verdict).containsEntry("unit", baseUnit);
        assertThat(number(row, "ratio")).isCloseTo(ratio, within(1e-9));
    }

    @Test
    void inconclusiveSuggestsForksAndIsUndecidedOnlyWhenStrict() {
        double[] noisy = {100, 120, 85, 110, 95};
        Cli result = compare(row("a", noisy), row("a", times(1.1, noisy)));
        // SciPy's noncentral t reaches a power of 0.8 at 32 forks.
        assertThat(number(result.csv().getFirst(), "forks_needed")).isCloseTo(32, within(1.0));
        assertThat(result.status()).isZero();
        assertThat(compare(row("a", noisy), row("a", times(1.1, noisy)), "--strict")
                        .status())
                .isEqualTo(3);
    }

    @Test
    void nothingJudgedIsThreeEvenWhenStrict() {
        Cli result = compare(row("a", 100), row("a", 200), "--strict");
        assertThat(result.csv().getFirst())
                .containsEntry("verdict", "UNREPLICATED")
                .containsEntry("ratio", "2")
                .containsEntry("ratio_low", "")
                .containsEntry("p", "");
        assertThat(result.status()).isEqualTo(3);
        assertThat(compare(row("a", TIGHT), row("a", "avgt", "B/op", TIGHT)).column("verdict"))
                .containsExactly("INCOMPARABLE");
    }

    @Test
    void anAddedRowPassesAndAMissingOneDoesNot() {
        Path one = file("one.json", param(row("a", TIGHT), "binding", "jni"));
        Path two =
                file("two.json", param(row("a", TIGHT), "binding", "jni"), param(row("a", SLOWER), "binding", "ffm"));
        assertThat(compare(one, two).column("verdict")).containsExactly("EQUIVALENT", "ADDED");
        assertThat(compare(two, one).column("verdict")).containsExactly("EQUIVALENT", "MISSING");
        assertThat(List.of(
                        compare(one, two, "--strict").status(),
                        compare(two, one).status(),
                        compare(two, one, "--strict").status()))
                .containsExactly(0, 3, 3);
    }

    @Test
    void theLastMatchingThresholdHolds() {
        Path base = file(
                "base.json", param(row("a", TIGHT), "size", "1"), param(row("a", TIGHT), "size", "2"), row("b", TIGHT));
        double[] slower = times(1.1, TIGHT);
        Path next = file(
                "new.json",
                param(row("a", slower), "size", "1"),
                param(row("a", slower), "size", "2"),
                row("b", slower));
        Cli result =
                compare(base, next, "--threshold", "\\.a$=20%", "--threshold", "a size=2=8%", "--threshold", "15%");
        assertThat(result.column("threshold")).containsExactly("0.2", "0.08", "0.15");
        assertThat(result.column("verdict")).containsExactly("EQUIVALENT", "REGRESSED", "EQUIVALENT");
    }

    @ParameterizedTest
    @CsvSource({
        "--threshold, 0.5, percentage",
        "--threshold, -5%, percentage",
        "--threshold, (=5%, regular expression",
        "--threshold, Nope=1%, matches no row",
        "--format, xml, 'table, csv'",
        "--gate-on, gc, the metrics are primary",
        "--base-jdk, 8, [25]",
        "third, fourth, two inputs"
    })
    void refusesBadOptions(String option, String value, String cause) {
        Path file = file("a.json", row("a", TIGHT));
        Cli result = Cli.run("compare", file, file, option, value);
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains(cause);
    }

    private static ObjectNode allocating(double... bytes) {
        return secondary(row("a", TIGHT), "gc.alloc.rate.norm", "B/op", bytes);
    }

    @Test
    void allocationGatesOnRequestByItsDifference() {
        ObjectNode base = allocating(0, 0, 16, 24, 8);
        ObjectNode next = allocating(40, 48, 32, 56, 40);
        Cli shown = compare(base, next, "--all-metrics");
        assertThat(shown.status()).isZero();
        Map<String, String> row = shown.csv().getLast();
        assertThat(row).containsEntry("verdict", "REGRESSED").containsEntry("gated", "false");
        assertThat(number(row, "difference_low")).isCloseTo(19.26587483502681, within(1e-7));
        assertThat(number(row, "difference_high")).isCloseTo(47.934125164973196, within(1e-7));
        assertThat(number(row, "p")).isCloseTo(0.0006678607263771782, within(1e-12));
        assertThat(compare(base, next, "--gate-on", "primary,gc.alloc.rate.norm")
                        .status())
                .isEqualTo(1);
    }

    @Test
    void zeroVarianceAndProfilerNoise() {
        String[] gate = {"--gate-on", "gc.alloc.rate.norm"};
        assertThat(compare(allocating(0, 0, 0), allocating(16, 16, 16), gate)
                        .csv()
                        .getFirst())
                .containsEntry("verdict", "REGRESSED")
                .containsEntry("ratio", "");
        assertThat(compare(allocating(0, 0, 0), allocating(0, 0, 0), gate).column("verdict"))
                .containsExactly("EQUIVALENT");
        assertThat(compare(allocating(1e-5, 1.01e-5, 1e-5), allocating(3e-5, 3e-5, 3.01e-5), gate)
                        .column("verdict"))
                .containsExactly("EQUIVALENT");
        assertThat(number(
                        compare(allocating(0, 0, 0, 0, 0), allocating(40, 48, 32, 56, 40), gate)
                                .csv()
                                .getFirst(),
                        "p"))
                .isCloseTo(0.0004499234755991114, within(1e-12));
        assertThat(compare(allocating(0, 0, 0), row("a", TIGHT), "--gate-on", "primary,gc.alloc.rate.norm")
                        .status())
                .isEqualTo(3);
    }

    @Test
    void theRatioToCIgnoresASlowerHostAndCatchesASlowerBinding() {
        Consumer<ObjectNode> otherHost =
                environment -> environment.putObject("client").put("host", "beta");
        Path base = TestRuns.folder(dir.resolve("base"), paired("a", "ffm", 10, times(0.02, TIGHT)));
        Path slowHost = TestRuns.folder(dir.resolve("host"), otherHost, paired("a", "ffm", 18, times(0.02, TIGHT)));
        Path slowBinding =
                TestRuns.folder(dir.resolve("binding"), otherHost, paired("a", "ffm", 5, times(0.03, TIGHT)));
        assertThat(compare(base, slowHost, "--gate-on", "paired.ratio"))
                .matches(result -> result.status() == 0 && result.err().contains("alpha -> beta"));
        assertThat(compare(base, slowBinding, "--gate-on", "paired.ratio").status())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"failed", "interrupted", "running", ""})
    void aPartialRunDoesNotPassUnnoticed(String status) {
        Path whole = TestRuns.folder(dir.resolve("whole"), row("a", TIGHT));
        Path partial = TestRuns.folder(
                dir.resolve("partial"), environment -> environment.put("status", status), row("a", TIGHT));
        assertThat(List.of(
                        compare(whole, partial),
                        compare(partial, whole),
                        compare(whole, partial.resolve("results.json"))))
                .allMatch(result -> result.status() == 3 && result.err().contains("not 'complete'"));
        assertThat(compare(whole, partial, "--allow-partial").status()).isZero();
        assertThat(Cli.run("compare", whole, partial, "--format", "junit").out())
                .contains("errors=\"1\"");
    }

    @Test
    void failedAndShortRowsAreNoticed() {
        Path whole = TestRuns.folder(dir.resolve("whole"), row("a", TIGHT));
        Path failed = TestRuns.folder(
                dir.resolve("failed"),
                environment -> environment
                        .putArray("failed")
                        .addObject()
                        .put("benchmark", "b")
                        .put("reason", "peer died"),
                row("a", TIGHT));
        assertThat(compare(whole, failed))
                .matches(result -> result.status() == 3 && result.err().contains("peer died"));
        Cli cutShort = compare(row("a", TIGHT), row("a", TIGHT).put("forks", 6), "--strict");
        assertThat(cutShort.column("flags")).containsExactly("cut-short");
        assertThat(cutShort.status()).isEqualTo(3);
    }

    @Test
    void devicesMustMatchUnlessAllowed() {
        Path base = TestRuns.folder(dir.resolve("base"), row("a", TIGHT));
        Path next = TestRuns.folder(
                dir.resolve("new"),
                environment -> environment.putObject("device").put("name", "mlx5_0"),
                row("a", TIGHT));
        assertThat(compare(base, next).csv().getFirst())
                .containsEntry("verdict", "INCOMPARABLE")
                .containsEntry("device", "builtin -> mlx5_0")
                .containsEntry("ratio", "");
        assertThat(compare(base, next).status()).isEqualTo(3);
        assertThat(compare(base, next, "--allow-different-devices").column("verdict"))
                .containsExactly("EQUIVALENT");
    }

    @Test
    void jdksMatchByLabelUnlessEachSideHasOne() {
        assertThat(compare(row("a", TIGHT).put("jdkVersion", "21"), row("a", TIGHT))
                        .csv()
                        .getFirst())
                .containsEntry("base_jdk", "21")
                .containsEntry("new_jdk", "25")
                .containsEntry("verdict", "EQUIVALENT");
        Path run = TestRuns.twoJdks(dir.resolve("run"), List.of(row("a", TIGHT)), List.of(row("a", times(2, TIGHT))));
        assertThat(compare(run, run).column("verdict")).containsExactly("EQUIVALENT", "EQUIVALENT");
        assertThat(compare(run, run, "--base-jdk", "25", "--new-jdk", "26").column("ratio"))
                .containsExactly("2");
    }

    @Test
    void filesCountAsForksOnlyWhenPooled() {
        Path first = file("1.json", row("a", 100.2, 98.7));
        Path second = file("2.json", row("a", "avgt", "us/op", 0.1031, 0.0995, 0.1019));
        Path next = file("new.json", row("a", SLOWER));
        assertThat(Cli.run("compare", next, "--base", first, second).err()).contains("--pool");
        Map<String, String> pooled = Cli.run("compare", next, "--base", first, second, "--pool", "--format", "csv")
                .csv()
                .getFirst();
        assertThat(number(pooled, "p")).isCloseTo(0.0020109227447173274, within(1e-12));
        assertThat(Cli.run("compare", next, "--base", first, first, "--pool").err())
                .contains("same measurements");
        Path otherVm = file("3.json", row("a", 1, 2).put("vmName", "OpenJ9"));
        assertThat(Cli.run("compare", next, "--base", first, otherVm, "--pool").err())
                .contains("two virtual machines");
    }

    @Test
    void aTextTableMatchesTheJsonOfItsRun() {
        Path table = TestRuns.text(dir.resolve("table"), TestRuns.jmh("jmh-1.37.txt"));
        Path json = TestRuns.text(dir.resolve("json"), TestRuns.jmh("jmh-1.37.json"));
        assertThat(compare(table, json).column("verdict")).hasSize(5).containsOnly("UNREPLICATED");
    }

    @Test
    void theGeometricMeanCountsAThroughputDropAsCost() {
        Path base = file("base.json", row("a", TIGHT), row("b", "thrpt", "ops/s", TIGHT));
        Path next = file("new.json", row("a", times(2, TIGHT)), row("b", "thrpt", "ops/s", times(0.125, TIGHT)));
        assertThat(Cli.run("compare", base, next).out()).contains("2 regressed; geometric mean of cost +300.0%.");
    }

    @Test
    void outputGoesToAFileButNeverOverAnInput() throws IOException {
        Path run = TestRuns.folder(dir.resolve("run"), row("a", TIGHT));
        String results = Files.readString(run.resolve("results.json"));
        assertThat(compare(run, run, "-o", run.resolve("results.json").toString())
                        .status())
                .isEqualTo(2);
        assertThat(run.resolve("results.json")).hasContent(results);
        assertThat(compare(run, run, "-o", dir.resolve("no/out.csv").toString()).err())
                .contains("folder does not exist");
        assertThat(compare(run, run, "-o", run.toString()).err()).contains("not a regular file");
        assertThat(compare(run, run, "-o", dir.resolve("out.csv").toString()).out())
                .isEmpty();
        assertThat(Files.readString(dir.resolve("out.csv")))
                .isEqualTo(compare(run, run).out());
        assertThat(dir.toFile().list()).containsExactlyInAnyOrder("run", "out.csv");
    }
}
