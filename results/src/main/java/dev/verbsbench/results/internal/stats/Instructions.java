package dev.verbsbench.results.internal.stats;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import java.util.Arrays;
import java.util.Optional;

/** The instructions per operation of a binding and of its C twin. */
public record Instructions(double binding, double twin) {
    /** Present if some fork counted both. */
    public static Optional<Instructions> of(Row row) {
        return count(row, Metric.PAIRED_INSTRUCTIONS)
                .flatMap(binding ->
                        count(row, Metric.PAIRED_C_INSTRUCTIONS).map(twin -> new Instructions(binding, twin)));
    }

    public double added() {
        return binding - twin;
    }

    /** The lowest of the forks' counts. Where the JIT compiles in more than one way, further forks do not move that. */
    private static Optional<Double> count(Row row, String name) {
        return Arrays.stream(row.metric(name).map(Metric::forkMeans).orElse(new double[0]))
                .filter(Double::isFinite)
                .boxed()
                .min(Double::compare);
    }
}
