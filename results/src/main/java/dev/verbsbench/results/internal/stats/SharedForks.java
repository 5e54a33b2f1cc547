package dev.verbsbench.results.internal.stats;

import dev.verbsbench.results.internal.model.Fork;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Every fork times all bindings of its benchmark beside C. This gives each row the samples that other rows' forks took of it. */
public final class SharedForks {
    private static final String NANOSECONDS = "ns/op";

    /** What one fork measured of a binding and of its twin, by iteration. */
    private record Sample(Fork binding, Fork twin) {
        boolean isWhole() {
            return binding.mean() > 0 && twin.mean() > 0 && binding.iterations().length == twin.iterations().length;
        }

        Fork combine(DoubleBinaryOperator ofBindingAndTwin) {
            double[] first = binding.iterations();
            double[] second = twin.iterations();
            return Fork.of(IntStream.range(0, first.length)
                    .mapToDouble(i -> ofBindingAndTwin.applyAsDouble(first[i], second[i]))
                    .toArray());
        }
    }

    private SharedForks() {}

    /**
     * Takes the rows of one file, in whose {@linkplain Metric#isPairedTime paired times} a fork without a value is an
     * empty one. In the result, {@code paired.binding}, {@code paired.c}, {@code paired.ratio} and {@code paired.overhead}
     * have the same forks, the row's own first. No empty fork is left, and no {@code paired.with} metric.
     */
    public static List<Row> pool(List<Row> rows) {
        Map<Row.Identity, List<Row>> siblings =
                rows.stream().filter(Row::sharesForks).collect(Collectors.groupingBy(SharedForks::withoutBinding));
        Set<Row.Identity> served = new HashSet<>();
        List<Row> pooled = new ArrayList<>();
        for (Row row : rows) {
            boolean paired =
                    row.sharesForks() && row.metric(Metric.PAIRED_RATIO).isPresent();
            List<Sample> samples = new ArrayList<>(paired ? samples(row, Metric.PAIRED_BINDING) : List.of());
            // A row that comes twice is pooled later, and must not bring the same samples twice.
            if (!samples.isEmpty() && served.add(row.identity())) {
                for (Row sibling : siblings.getOrDefault(withoutBinding(row), List.of())) {
                    samples.addAll(
                            samples(sibling, Metric.PAIRED_WITH + row.key().binding()));
                }
            }
            pooled.add(row.withMetrics(row.metrics().stream()
                    .filter(metric -> !metric.name().startsWith(Metric.PAIRED_WITH))
                    .map(metric -> samples.isEmpty() ? withoutEmptyForks(metric) : from(samples, metric))
                    .toList()));
        }
        return pooled;
    }

    /** Gives each row of the binding {@code c} the times of C from all forks, as both its binding's and its twin's. */
    public static List<Row> withTwinsFromAllForks(List<Row> rows) {
        Map<Row.Identity, List<Fork>> twins = rows.stream()
                .filter(row -> row.sharesForks() && row.isPaired())
                .collect(Collectors.toMap(
                        SharedForks::withoutBinding,
                        row -> forks(row, Metric.PAIRED_C),
                        (first, second) -> second.size() > first.size() ? second : first));
        return rows.stream()
                .map(row -> {
                    List<Sample> samples = twins.getOrDefault(withoutBinding(row), List.of()).stream()
                            .map(twin -> new Sample(twin, twin))
                            .toList();
                    return samples.isEmpty() || !Metric.isTwin(row.key().binding())
                            ? row
                            : row.withMetrics(row.metrics().stream()
                                    .map(metric -> from(samples, metric))
                                    .toList());
                })
                .toList();
    }

    private static Row.Identity withoutBinding(Row row) {
        return new Row.Identity(row.key().withoutBinding(), row.device());
    }

    private static List<Sample> samples(Row row, String time) {
        List<Fork> binding = forks(row, time);
        List<Fork> twin = forks(row, Metric.PAIRED_C);
        return IntStream.range(0, binding.size() == twin.size() ? twin.size() : 0)
                .mapToObj(i -> new Sample(binding.get(i), twin.get(i)))
                .filter(Sample::isWhole)
                .toList();
    }

    static List<Fork> forks(Row row, String time) {
        return row.metric(time)
                .flatMap(metric -> metric.in(NANOSECONDS))
                .map(Metric::forks)
                .orElse(List.of());
    }

    private static Metric from(List<Sample> samples, Metric metric) {
        return switch (metric.name()) {
            case Metric.PAIRED_BINDING -> combine(samples, metric.name(), NANOSECONDS, (binding, _) -> binding);
            case Metric.PAIRED_C -> combine(samples, metric.name(), NANOSECONDS, (_, twin) -> twin);
            case Metric.PAIRED_OVERHEAD -> combine(samples, metric.name(), NANOSECONDS, (binding, c) -> binding - c);
            case Metric.PAIRED_RATIO -> combine(samples, metric.name(), metric.unit(), (binding, c) -> binding / c);
            default -> metric;
        };
    }

    private static Metric combine(List<Sample> samples, String name, String unit, DoubleBinaryOperator value) {
        List<Fork> forks = samples.stream().map(sample -> sample.combine(value)).toList();
        return new Metric(
                name, unit, forks.stream().mapToDouble(Fork::mean).average().orElseThrow(), forks);
    }

    private static Metric withoutEmptyForks(Metric metric) {
        if (!Metric.isPairedTime(metric.name())) {
            return metric;
        }
        List<Fork> forks = metric.forks().stream()
                .filter(fork -> Double.isFinite(fork.mean()))
                .toList();
        return new Metric(metric.name(), metric.unit(), metric.score(), forks);
    }
}
