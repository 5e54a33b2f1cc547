package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.results.internal.model.Metric;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;

/** Takes the secondary results that hold no number out of a row's forks. */
final class SecondaryResults {
    /** JMH's unit for a profiler whose output is text or files. */
    static final String TEXT_UNIT = "---";

    private static final Set<String> PAIRED_TIMES =
            Set.of(Metric.PAIRED_RATIO, Metric.PAIRED_OVERHEAD, Metric.PAIRED_BINDING, Metric.PAIRED_C);

    /** perfnorm gives the empty one when it has found no counter. */
    private static final Set<String> NO_UNIT = Set.of(TEXT_UNIT, "");

    private SecondaryResults() {}

    /** Whether any measured iteration was too short to be paired. */
    static boolean lackRatio(List<BenchmarkResult> forks) {
        return values(forks, Metric.PAIRED_RATIO).anyMatch(Double::isNaN);
    }

    /** The metric's values in those iterations that have one. */
    static DoubleStream values(List<BenchmarkResult> forks, String metric) {
        return forks.stream()
                .flatMap(fork -> fork.getIterationResults().stream())
                .flatMap(iteration -> iteration.getRawSecondaryResults().get(metric).stream())
                .mapToDouble(result -> result.getScore());
    }

    /** A row keeps its paired times in all forks or in none: those that are left would be the ones in which C was slow. */
    static List<BenchmarkResult> onlyScores(List<BenchmarkResult> forks) {
        boolean unpaired = lackRatio(forks);
        // Another binding in the row's forks may be too short although the row's own is not.
        Set<String> tooShort = forks.stream()
                .flatMap(fork -> fork.getIterationResults().stream())
                .flatMap(iteration -> iteration.getRawSecondaryResults().values().stream())
                .filter(result -> result.getLabel().startsWith(Metric.PAIRED_WITH) && Double.isNaN(result.getScore()))
                .map(result -> result.getLabel())
                .collect(Collectors.toSet());
        Predicate<Result<?>> kept = result -> !(unpaired
                        && (PAIRED_TIMES.contains(result.getLabel())
                                || result.getLabel().startsWith(Metric.PAIRED_WITH)))
                && !tooShort.contains(result.getLabel())
                && !(Double.isNaN(result.getScore()) && NO_UNIT.contains(result.getScoreUnit()));
        return forks.stream().map(fork -> filter(fork, kept)).toList();
    }

    private static BenchmarkResult filter(BenchmarkResult fork, Predicate<Result<?>> kept) {
        BenchmarkResult copy = new BenchmarkResult(
                fork.getParams(),
                fork.getIterationResults().stream()
                        .map(iteration -> filter(iteration, kept))
                        .toList(),
                fork.getMetadata());
        fork.getBenchmarkResults().values().stream().filter(kept::test).forEach(copy::addBenchmarkResult);
        return copy;
    }

    private static IterationResult filter(IterationResult iteration, Predicate<Result<?>> kept) {
        IterationResult copy =
                new IterationResult(iteration.getBenchmarkParams(), iteration.getParams(), iteration.getMetadata());
        Stream.concat(
                        iteration.getRawPrimaryResults().stream(),
                        iteration.getRawSecondaryResults().values().stream().filter(kept::test))
                .forEach(copy::addResult);
        return copy;
    }
}
