package dev.verbsbench.results.internal.figures;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.verbsbench.results.Outcome;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.compare.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;

/** Seeded comparisons of real benchmarks with themselves: each one's forks are dealt at random to a base and a new side. */
record TenForkData(List<List<Double>> forkMeans) {
    private static final int FORKS = 10;
    private static final int LAST_ITERATIONS = 200;

    /** Takes a folder of JSON files, each an array of forks that are arrays of iteration times. */
    static TenForkData read(Path folder) throws IOException {
        List<List<Double>> benchmarks = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.sorted().toList()) {
                List<Double> means = Arrays.stream(new ObjectMapper().readValue(file.toFile(), double[][].class))
                        .map(fork -> StatUtils.mean(fork, fork.length - LAST_ITERATIONS, LAST_ITERATIONS))
                        .toList();
                if (means.size() == FORKS) {
                    benchmarks.add(means);
                }
            }
        }
        return new TenForkData(benchmarks);
    }

    /** The outcomes of so many suites, in which the new side's row {@code i} is slower by {@code slowdown(i)}. */
    List<Outcome> outcomes(int forks, int suites, IntToDoubleFunction slowdown) {
        Random random = new Random(1);
        return Stream.generate(() -> outcome(forks, slowdown, random))
                .limit(suites)
                .toList();
    }

    private Outcome outcome(int forks, IntToDoubleFunction slowdown, Random random) {
        List<double[]> base = new ArrayList<>();
        List<double[]> next = new ArrayList<>();
        for (int benchmark : random.ints(0, forkMeans.size())
                .distinct()
                .limit(Simulation.SUITE)
                .toArray()) {
            List<Double> dealt = new ArrayList<>(forkMeans.get(benchmark));
            Collections.shuffle(dealt, random);
            double factor = slowdown.applyAsDouble(base.size());
            base.add(dealt.stream().limit(forks).mapToDouble(mean -> mean).toArray());
            next.add(dealt.stream()
                    .skip(forks)
                    .limit(forks)
                    .mapToDouble(mean -> factor * mean)
                    .toArray());
        }
        return Comparison.of(Simulation.run(base), Simulation.run(next), Policy.DEFAULT)
                .outcome();
    }
}
