package dev.verbsbench.results.internal.cli;

import static dev.verbsbench.results.TestRuns.number;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.Gate;
import dev.verbsbench.results.Outcome;
import dev.verbsbench.results.RunFolder;
import dev.verbsbench.results.SharedRuns;
import dev.verbsbench.results.SharedRuns.Way;
import dev.verbsbench.results.TestRuns;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.compare.Policy;
import dev.verbsbench.results.internal.compare.Sides;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.read.Inputs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code --base-binding} and {@code --new-binding}. */
class BindingComparisonTest {
    private static final Way OLD = new Way("old", 1.5, 100);
    private static final Way NEW = new Way("new", 1.25, 60);
    private static final String[] MOVE = {
        "--base-jdk", "17", "--base-binding", "old", "--new-jdk", "25", "--new-binding", "new"
    };
    private static final String[] BINDINGS = {"--base-binding", "old", "--new-binding", "new"};

    private final Random random = new Random(1);

    @TempDir
    Path dir;

    private List<ObjectNode> line(String method, Way... ways) {
        return SharedRuns.line(random, method, Map.of(), 40, ways);
    }

    private Path folder(List<ObjectNode> rows, Consumer<ObjectNode> edit) {
        return TestRuns.folder(dir.resolve("run"), edit, rows.toArray(ObjectNode[]::new));
    }

    private static ObjectNode problem(ObjectNode environment, String list, String method, String binding) {
        ObjectNode entry = environment
                .withArrayProperty(list)
                .addObject()
                .put("benchmark", "org.example.Bench." + method)
                .put("reason", "because");
        entry.putObject("params").put("binding", binding);
        return entry;
    }

    /** JDK 17 runs neither the new binding nor the benchmark {@code stream}. */
    private Path move(Consumer<ObjectNode> edit) {
        TestRuns.file(dir.resolve("run/results-17.json"), line("post", OLD).toArray(ObjectNode[]::new));
        List<ObjectNode> rows = new ArrayList<>(line("post", OLD, NEW));
        rows.addAll(line("stream", OLD, NEW));
        return folder(rows, environment -> {
            ((ObjectNode) environment.at("/jdks/0")).put("version", "25.0.3");
            environment
                    .withArrayProperty("jdks")
                    .addObject()
                    .put("label", "17")
                    .put("version", "17.0.9")
                    .put("results", "results-17.json");
            problem(environment, "skipped", "post", "new").put("jdk", "17");
            problem(environment, "skipped", "stream", "new").put("jdk", "17");
            problem(environment, "skipped", "stream", "old").put("jdk", "17");
            edit.accept(environment);
        });
    }

    private static Cli compare(Path run, String[] sides, Object... more) {
        return Cli.run(Stream.of(Stream.of("compare", run, run), Stream.of(sides), Stream.of(more))
                .flatMap(words -> words)
                .toArray());
    }

    @Test
    void everyFormatGivesTheSameSavingAcrossJdks() throws IOException {
        Path run = move(_ -> {});
        Cli table = compare(run, MOVE);
        Map<String, String> csv = compare(run, MOVE, "--format", "csv").csv().getFirst();
        JsonNode json =
                TestRuns.JSON.readTree(compare(run, MOVE, "--format", "json").out());
        String saved = String.format(Locale.ROOT, "%+.1f", number(csv, "saved_ns"));

        assertThat(table.status()).isZero();
        assertThat(number(csv, "saved_ns")).isCloseTo(10, within(0.4));
        assertThat(10.0).isBetween(number(csv, "saved_ns_low"), number(csv, "saved_ns_high"));
        assertThat(csv)
                .containsEntry("saved_instructions", "40")
                .containsEntry("verdict", "IMPROVED")
                .containsEntry("same_forks", "false")
                .containsEntry("base_binding", "old");
        assertThat(json.at("/rows/0/saved_ns").asDouble()).isEqualTo(number(csv, "saved_ns"));
        assertThat(table.out().lines())
                .allMatch(line -> line.length() <= 100)
                .anyMatch(line -> line.matches("Bench.post .* \\" + saved + " .* to .* \\+40 +IMPROVED +time"));
        assertThat(table.out()).contains("only one side has, of Bench.stream");
        assertThat(compare(run, MOVE, "--format", "markdown").out())
                .contains("| " + saved + " |", "| +40 | IMPROVED |");
        assertThat(compare(run, MOVE, "--format", "junit").out())
                .contains("saved " + saved + " ns", "+40 instructions");

        Path page = dir.resolve("page.html");
        Cli.run(Stream.concat(Stream.of("report", run, "-o", page), Stream.of(MOVE))
                .toArray());
        Document html = Jsoup.parse(page);
        assertThat(html.expectFirst("h1 + .banner").text())
                .startsWith("PASSED")
                .contains("new on JDK 25 against old on JDK 17");
        assertThat(html.expectFirst("section tbody tr").text()).contains("improved", saved, "+40");
    }

    @Test
    void aRunsOwnOutputJudgesTheNewestJdkAgainstTheOldest() {
        Path run = move(_ -> {});
        String brief = RunFolder.open(run).briefTable();
        assertThat(brief.lines()).allMatch(line -> line.length() <= 100);
        assertThat(brief.replace("\\\n  ", ""))
                .contains(
                        "From old on JDK 17 to JDK 25, new improved in 1 of 1 row",
                        "--base-jdk 17 --new-jdk 25 --base-binding old --new-binding new");
    }

    @Test
    void theWayBackIsARegressionAndWhatTheOldJdkSkipsIsLeftOut() {
        Cli back = compare(
                move(_ -> {}),
                new String[] {"--base-jdk", "25", "--base-binding", "new", "--new-jdk", "17", "--new-binding", "old"},
                "--format",
                "csv");
        assertThat(back.status()).isEqualTo(1);
        assertThat(back.column("saved_instructions")).containsExactly("-40");
        assertThat(compare(move(_ -> {}), new String[] {"--base-jdk", "25", "--new-jdk", "17"})
                        .status())
                .isZero();
        assertThat(compare(move(_ -> {}), BINDINGS, "--format", "csv").column("verdict"))
                .containsExactly("IMPROVED", "IMPROVED");
    }

    @Test
    void onlyAFailureOfTheChosenRowsLeavesItUndecided() {
        assertThat(compare(
                                move(run -> problem(run.put("status", "failed"), "failed", "post", "third")
                                        .put("jdk", "25")),
                                MOVE)
                        .status())
                .isZero();
        assertThat(compare(
                                move(run -> problem(run.put("status", "failed"), "failed", "poll", "new")
                                        .put("jdk", "25")),
                                MOVE)
                        .status())
                .isEqualTo(3);
        assertThat(compare(move(run -> run.put("status", "interrupted")), MOVE).status())
                .isEqualTo(3);
    }

    @Test
    void aVerbThatTheNewBindingSkipsIsNotPassedOver() {
        List<ObjectNode> rows = new ArrayList<>(line("post", OLD, NEW));
        rows.addAll(line("poll", OLD));
        assertThat(compare(folder(rows, _ -> {}), BINDINGS).status()).isZero();

        Cli skipped = compare(folder(rows, run -> problem(run, "skipped", "poll", "new")), BINDINGS);
        assertThat(skipped.status()).isEqualTo(3);
        assertThat(skipped.out()).contains("skipped: because");
    }

    private static Consumer<ObjectNode> jars(String... names) {
        return run -> Stream.of(names)
                .forEach(name -> run.withArrayProperty("bindingJars")
                        .addObject()
                        .put("label", name)
                        .put("path", name + ".jar"));
    }

    @Test
    void anotherBindingGetsTheVerdictOfItsTime() {
        List<ObjectNode> rows = new ArrayList<>(line("same", OLD, new Way("new", 1.5, 120)));
        rows.addAll(line("faster", OLD, new Way("new", 1.1, 120)));
        rows.addAll(line("shorter", OLD, new Way("new", 1.5, 60)));
        for (Consumer<ObjectNode> recorded : List.of(jars(), jars("old"), jars("new"))) {
            Path run = folder(rows, recorded);
            Cli result = compare(run, BINDINGS);

            assertThat(result.status()).isZero();
            assertThat(result.out())
                    .containsPattern("same .* -20 +EQUIVALENT +time")
                    .containsPattern("faster .* -20 +IMPROVED +time")
                    .containsPattern("shorter .* \\+40 +EQUIVALENT +time")
                    .doesNotContain("instructions 2%");
            assertThat(RunFolder.open(run).briefTable()).contains("new improved in 1 and is equivalent in 2 of 3 rows");
        }
        assertThat(compare(folder(rows, jars()), BINDINGS, "--gate-on", "paired.instructions")
                        .status())
                .isEqualTo(1);
    }

    @Test
    void moreInstructionsFailOneJarAgainstAnotherThoughItIsFaster() {
        Path run = folder(line("post", OLD, new Way("new", 1.1, 120)), jars("old", "new"));
        Cli result = compare(run, BINDINGS);

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).containsPattern("-20 +REGRESSED +instr").contains("got worse\n  Bench.post new");
        assertThat(RunFolder.open(run).briefTable())
                .contains("new is the cheapest", "new runs more instructions in 1 of 1 row")
                .doesNotContain("regressed");
    }

    private Path twoJdks(List<ObjectNode> on25, List<ObjectNode> on26) {
        return TestRuns.twoJdks(dir.resolve("jdks"), on25, on26);
    }

    private static String[] from25To26(String base, String next) {
        return new String[] {"--base-jdk", "25", "--new-jdk", "26", "--base-binding", base, "--new-binding", next};
    }

    @Test
    void moreInstructionsFailABindingAgainstItself() {
        Path run = twoJdks(line("post", OLD), line("post", new Way("old", 1.5, 120)));
        assertThat(compare(run, from25To26("old", "old")).out()).containsPattern("-20 +REGRESSED +instr");
    }

    @Test
    void aSlowerCIsNotBlamedOnTheBinding() {
        Path base = folder(
                line("post", OLD), run -> run.withObjectProperty("device").put("firmware", "1"));
        Path next = TestRuns.folder(
                dir.resolve("next"),
                run -> run.withObjectProperty("device").put("firmware", "2"),
                SharedRuns.line(random, "post", Map.of(), 80, NEW).toArray(ObjectNode[]::new));
        Cli result = Cli.run("compare", base, next, "--base-binding=old", "--new-binding=new");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out())
                .contains("slower driver", "Next: C itself is slower")
                .doesNotContain("costs more");
    }

    @Test
    void aNewTimeIsGivenOnlyBesideTheSameC() {
        Path run = move(_ -> {});
        assertThat(compare(run, MOVE, "--format", "csv").column("new_ns")).containsExactly("");
        assertThat(number(compare(run, BINDINGS, "--format", "csv").csv().getFirst(), "new_ns"))
                .isCloseTo(50, within(0.5));
    }

    @Test
    void anUndecidedRowOfOneRunAsksForForksOnBothSides() {
        double[] twins = {40, 40.1, 40.2, 40.3};
        Path run = twoJdks(
                List.of(TestRuns.sharing("post", "old", twins, 1.2, 1.28, 1.36, 1.44)),
                List.of(TestRuns.sharing("post", "new", twins, 1.3, 1.39, 1.48, 1.57)));
        Sides sides = new Sides(new Sides.Side("25", "old"), new Sides.Side("26", "new"));

        assertThat(Comparison.of(Inputs.read(run), Inputs.read(run), Policy.DEFAULT, sides)
                        .rowsNeedingForks())
                .map(RowKey::binding)
                .containsExactlyInAnyOrder("old", "new");
    }

    @Test
    void aRowThatMayHaveCrashedIsMissing() {
        List<ObjectNode> rows = new ArrayList<>(line("post", OLD, NEW));
        rows.addAll(line("poll", OLD));
        Path plain = TestRuns.file(dir.resolve("plain.json"), rows.toArray(ObjectNode[]::new));

        assertThat(compare(plain, BINDINGS).status()).isEqualTo(3);
        assertThat(compare(plain, BINDINGS, "--format", "csv").column("verdict"))
                .containsExactlyInAnyOrder("IMPROVED", "MISSING");
        assertThat(compare(plain, BINDINGS, "--allow-missing").status()).isZero();
        assertThat(compare(folder(rows, run -> problem(run, "rows", "poll", "new")), BINDINGS)
                        .status())
                .isEqualTo(3);

        Path without =
                TestRuns.folder(dir.resolve("without"), line("post", OLD, NEW).toArray(ObjectNode[]::new));
        assertThat(Cli.run("compare", folder(rows, _ -> {}), without, "--base-binding=old", "--new-binding=new")
                        .status())
                .isEqualTo(3);
    }

    @Test
    void namesThatWouldJudgeARowAgainstItselfAreRefused() {
        Path run = move(_ -> {});
        Map.of(
                        List.of("--base-jdk", "", "--new-jdk", ""), "--base-jdk has an empty name",
                        List.of("--base-binding", "", "--new-binding", ""), "--base-binding has an empty name",
                        List.of("--base-binding", "new", "--new-binding", "new"), "the same rows",
                        List.of("--base-jdk", "25", "--new-jdk", "25"), "the same rows",
                        List.of("--base-jdk", "17"), "the same rows")
                .forEach((sides, cause) -> {
                    Cli result = Cli.run(Stream.concat(Stream.of("compare", run, run.resolve(".")), sides.stream())
                            .toArray());
                    assertThat(result.status()).isEqualTo(2);
                    assertThat(result.err()).contains(cause);
                });
        assertThatThrownBy(() -> Gate.standard().withJdks("", "")).isInstanceOf(BadInputException.class);
        assertThatThrownBy(() -> Gate.standard().withBindings("", "")).isInstanceOf(BadInputException.class);
    }

    @Test
    void eitherSideMayBeC() {
        Path run = folder(line("post", new Way("c", 1, 0), OLD), _ -> {});
        Map<String, String> toC = compare(
                        run, new String[] {"--base-binding", "old", "--new-binding", "c"}, "--format", "csv")
                .csv()
                .getFirst();
        assertThat(toC).containsEntry("verdict", "IMPROVED").containsEntry("saved_instructions", "100");
        assertThat(number(toC, "saved_ns")).isCloseTo(20, within(0.5));
        assertThat(compare(run, new String[] {"--base-binding", "c", "--new-binding", "old"})
                        .status())
                .isEqualTo(1);
    }

    /** Each fork moves both bindings by 3%, and each alone by 0.5%. */
    @Test
    void sharedForksGiveAnIntervalThatIsNarrowAndStillHoldsTheTruth() {
        List<ObjectNode> rows = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            rows.addAll(SharedRuns.line(random, "verb" + i, Map.of(), 40, 0.03, 0.005, OLD, new Way("new", 1.5, 100)));
        }
        List<Map<String, String>> lines =
                compare(folder(rows, _ -> {}), BINDINGS, "--format", "csv").csv();

        assertThat(lines).hasSize(100).allMatch(line -> line.get("same_forks").equals("true"));
        assertThat(lines.stream().filter(line -> number(line, "ratio_low") <= 1 && number(line, "ratio_high") >= 1))
                .hasSizeGreaterThanOrEqualTo(92);
        // Taken as independent, ten forks a side would give about 3%.
        assertThat(lines.stream()
                        .mapToDouble(line -> number(line, "ratio_high") - number(line, "ratio"))
                        .average()
                        .orElseThrow())
                .isLessThan(0.015);
    }

    @Test
    void unknownNamesAreRefusedWithTheValidOnes() {
        Path run = move(_ -> {});
        Cli unknown = compare(run, new String[] {"--base-binding", "old", "--new-binding", "nwe"});
        Cli notOnThatJdk = compare(run, BINDINGS, "--new-jdk", "17");
        Cli alone = compare(run, new String[] {"--new-binding", "new"});

        assertThat(List.of(unknown, notOnThatJdk, alone)).allMatch(result -> result.status() == 2);
        assertThat(unknown.err()).contains("'nwe'", "[old, new]");
        assertThat(notOnThatJdk.err()).contains("on JDK 17 are [old]");
        assertThat(alone.err()).contains("--base-binding");
    }

    @Test
    void theLibraryHasTheSameGate() {
        Path run = move(_ -> {});
        assertThat(Gate.standard()
                        .withJdks("17", "25")
                        .withBindings("old", "new")
                        .compare(run, run)
                        .table())
                .isEqualTo(compare(run, MOVE).out());
        assertThat(Gate.standard().withBindings("new", "old").compare(run, run).outcome())
                .isEqualTo(Outcome.REGRESSED);
        assertThatThrownBy(() -> Gate.standard().withBindings("old", "nwe").compare(run, run))
                .isInstanceOf(BadInputException.class);
    }
}
