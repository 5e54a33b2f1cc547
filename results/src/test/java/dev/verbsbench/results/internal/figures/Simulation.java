package dev.verbsbench.results.internal.figures;

import dev.verbsbench.results.Outcome;
import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.compare.Policy;
import dev.verbsbench.results.internal.compare.Thresholds;
import dev.verbsbench.results.internal.history.JumpDetector;
import dev.verbsbench.results.internal.history.StepDetector;
import dev.verbsbench.results.internal.model.Fork;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Mode;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Seeded experiments on the real comparison and step detector. */
final class Simulation {
    static final int SUITE = 30;
    static final int RUNS_BEFORE_STEP = 30;
    static final int MAX_DELAY = 30;
    private static final int FORKS_PER_RUN = 5;

    private Simulation() {}

    /** The share of unchanged suites that the gate calls regressed. */
    static double falseAlarms(Noise noise, int forks, int suites) {
        return share(noise, forks, 1, suites, comparison -> comparison.outcome() == Outcome.REGRESSED);
    }

    /** The share of suites in which the one benchmark that was slowed is REGRESSED. */
    static double power(Noise noise, int forks, double slowdown, int suites) {
        return share(
                noise,
                forks,
                slowdown,
                suites,
                comparison -> comparison.changes().getFirst().verdict() == Verdict.REGRESSED);
    }

    /** The share of unchanged series in which a step is found. */
    static double falseSteps(Noise noise, int runs, int series) {
        Random random = new Random(1);
        return (double) IntStream.range(0, series)
                        .filter(_ -> !steps(series(noise, runs, 1, random)).isEmpty())
                        .count()
                / series;
    }

    /** The share of series with a jump, when only the last run is slowed; with a slowdown, the jump must be at that run. */
    static double jumps(Noise noise, int runs, double slowdown, int series) {
        Random random = new Random(1);
        return (double) IntStream.range(0, series)
                        .filter(_ -> {
                            double[] values = series(noise, runs, 1, random);
                            values[runs - 1] *= slowdown;
                            return JumpDetector.find(values, Set.of(), Thresholds.DEFAULT.overall(), 0).stream()
                                    .anyMatch(jump -> slowdown == 1 || jump.index() == runs - 1);
                        })
                        .count()
                / series;
    }

    /** For each series, sorted, the runs at the new level until the step is found within two runs of its place. */
    static int[] delays(Noise noise, double slowdown, int series) {
        Random random = new Random(1);
        return IntStream.range(0, series)
                .map(_ -> {
                    double[] values = series(noise, RUNS_BEFORE_STEP + MAX_DELAY, slowdown, random);
                    return IntStream.rangeClosed(1, MAX_DELAY)
                            .filter(delay -> steps(Arrays.copyOf(values, RUNS_BEFORE_STEP + delay)).stream()
                                    .anyMatch(step -> Math.abs(step.index() - RUNS_BEFORE_STEP) <= 2))
                            .findFirst()
                            .orElse(MAX_DELAY + 1);
                })
                .sorted()
                .toArray();
    }

    private static List<StepDetector.LevelChange> steps(double[] values) {
        return StepDetector.find(values, Thresholds.DEFAULT.overall(), 0);
    }

    private static double[] series(Noise noise, int runs, double slowdown, Random random) {
        return IntStream.range(0, runs)
                .mapToDouble(run -> (run < RUNS_BEFORE_STEP ? 1 : slowdown)
                        * DoubleStream.generate(() -> noise.draw(random))
                                .limit(FORKS_PER_RUN)
                                .average()
                                .orElseThrow())
                .toArray();
    }

    private static double share(Noise noise, int forks, double slowdown, int suites, Predicate<Comparison> counts) {
        Random random = new Random(1);
        return (double) IntStream.range(0, suites)
                        .filter(_ -> counts.test(Comparison.of(
                                suite(noise, forks, 1, random), suite(noise, forks, slowdown, random), Policy.DEFAULT)))
                        .count()
                / suites;
    }

    private static Run suite(Noise noise, int forks, double slowdownOfFirst, Random random) {
        return run(IntStream.range(0, SUITE)
                .mapToObj(i -> DoubleStream.generate(() -> (i == 0 ? slowdownOfFirst : 1) * noise.draw(random))
                        .limit(forks)
                        .toArray())
                .toList());
    }

    /** A run with a row for each array of fork means. */
    static Run run(List<double[]> forkMeans) {
        List<Row> rows = IntStream.range(0, forkMeans.size())
                .mapToObj(i -> new Row(
                        new RowKey("Bench.m" + i, Mode.AVERAGE_TIME, 1, Map.of(), ""),
                        "",
                        "",
                        List.of(new Metric(
                                Metric.PRIMARY,
                                "ns/op",
                                Double.NaN,
                                Arrays.stream(forkMeans.get(i))
                                        .mapToObj(Fork::of)
                                        .toList())),
                        false))
                .toList();
        return new Run("", "", rows, List.of(), List.of());
    }
}
