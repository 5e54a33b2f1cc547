package dev.verbsbench.results.internal.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.TestRuns;
import dev.verbsbench.results.TrafficRuns;
import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.compare.Policy;
import dev.verbsbench.results.internal.compare.Thresholds;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.output.ComparisonOutput;
import dev.verbsbench.results.internal.output.Exports;
import dev.verbsbench.results.internal.output.JunitXml;
import dev.verbsbench.results.internal.output.SummaryOutput;
import dev.verbsbench.results.internal.stats.Pooling;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;

/** Fuzzes the readers with damaged JMH files. {@code scripts/results-figures fuzz} runs many more cases. */
public class ReaderFuzzTest {
    private static final List<String> FILES = Stream.concat(
                    Stream.of(
                                    "jmh-1.37.json",
                                    "jmh-1.37.csv",
                                    "jmh-1.37.txt",
                                    "jmh-1.37.console.txt",
                                    "jmh-1.21.scsv",
                                    "jmh-1.21.console.txt")
                            .map(TestRuns::jmh),
                    Stream.of(TrafficRuns.SEND_LAT + TrafficRuns.WRITE_BW, TrafficRuns.PINGPONG))
            .toList();
    private static final List<String> FRAGMENTS = List.of(
            "",
            "\"",
            ",",
            ";",
            ":",
            " ",
            "\n",
            "\r",
            "\t",
            "[",
            "]",
            "{",
            "}",
            "(",
            ")",
            "-",
            ".",
            "0",
            "e999",
            "e-320",
            "NaN",
            "null",
            "\"NaN\"",
            "99999999999999999999",
            "\u2248 ",
            "\u00b1",
            "\u0663",
            "\ud800",
            "\u001b[0m",
            " avgt ",
            "Benchmark",
            "Param: ",
            "# Fork: ",
            "primary");

    /** Reads a damaged file and, if it is accepted, renders it. Any failure but a refusal is thrown. */
    public static Optional<String> refusalOfMutant(long seed) {
        Random random = new Random(seed);
        StringBuilder text = new StringBuilder(FILES.get(random.nextInt(FILES.size())));
        for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
            int start = random.nextInt(text.length() + 1);
            int end = Math.min(text.length(), start + random.nextInt(random.nextInt(4) == 0 ? 200 : 4));
            String piece = random.nextInt(8) == 0
                    ? text.substring(start, end).repeat(2)
                    : FRAGMENTS.get(random.nextInt(FRAGMENTS.size()));
            // Long runs find the patterns that recurse or backtrack.
            text.replace(start, end, piece.repeat(random.nextInt(100) == 0 ? 20_000 / (piece.length() + 1) : 1));
        }
        try {
            Run run = Pooling.combine(
                    List.of(new Run(
                            "in", "in", ReadersTest.read(text.toString()).rows(), List.of(), List.of())),
                    true);
            Comparison comparison = Comparison.of(
                    run,
                    run,
                    new Policy(Thresholds.DEFAULT, Policy.DEFAULT.gateOn(), true, false, false, false, false));
            assertThat(comparison.changes())
                    .noneMatch(change -> change.verdict() == Verdict.REGRESSED || change.verdict() == Verdict.IMPROVED);
            assertThat(List.of(
                            new SummaryOutput(run).table(),
                            new ComparisonOutput(comparison).csv(),
                            Exports.githubActionBenchmark(run),
                            JunitXml.of(comparison)))
                    .noneMatch(String::isEmpty);
            return Optional.empty();
        } catch (BadInputException e) {
            return Optional.of(e.getMessage());
        }
    }

    @Property(tries = 300, seed = "1")
    void aDamagedFileIsReadOrRefusedInOneLine(@ForAll long seed) {
        refusalOfMutant(seed)
                .ifPresent(message -> assertThat(message).startsWith("in").hasLineCount(1));
    }

    @Property(tries = 300, seed = "2")
    void aTruncatedFileNeverGivesAnotherScore(
            @ForAll @IntRange(max = 5) int file, @ForAll @IntRange(min = 1, max = 2800) int lost) {
        String text = FILES.get(file);
        List<Double> scores;
        try {
            scores = scores(text.substring(0, text.length() - lost));
        } catch (BadInputException _) {
            return;
        }
        assertThat(scores).isEqualTo(scores(text).subList(0, scores.size()));
    }

    @Property(tries = 200, seed = "3")
    void csvScoresSurviveAnyLocale(
            @ForAll @DoubleRange(min = 0.01, max = 1e9) double score,
            @ForAll("locales") Locale locale,
            @ForAll boolean grouped) {
        String csv = String.format(
                locale,
                "Benchmark;Mode;Score;Score Error (%.1f%%);Unit%na.B.c;avgt;%" + (grouped ? "," : "")
                        + ".2f;NaN;ns/op%n",
                99.9,
                score);
        assertThat(scores(csv).getFirst()).isCloseTo(score, within(0.0051));
    }

    @Provide
    Arbitrary<Locale> locales() {
        return Arbitraries.of("en-US", "de-DE", "fr-FR", "de-CH", "ru-RU", "en-IN")
                .map(Locale::forLanguageTag);
    }

    private static List<Double> scores(String text) {
        return ReadersTest.read(text).rows().stream()
                .map(row -> row.primary().score())
                .toList();
    }
}
