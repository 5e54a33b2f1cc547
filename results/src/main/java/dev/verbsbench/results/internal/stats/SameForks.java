package dev.verbsbench.results.internal.stats;

import dev.verbsbench.results.internal.model.Fork;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;

/**
 * Tests two bindings that were timed in the same forks. What a fork does to both cancels in their ratio, so the error is
 * not that of independent samples. The estimate itself stays the quotient of the two ratios to C, as the tables show them.
 */
public final class SameForks {
    private static final int RESAMPLES = 200;
    private static final UsualMode USUAL = new UsualMode(PairedTimes.SLOW);

    /** As for a ratio to C: what all forks of a run share cannot be seen between them. */
    private static final double LEAST_ERROR = 0.0025;

    private SameForks() {}

    /** Whether the rows are of two bindings, and have forks in common. */
    public static boolean inCommon(Row first, Row second) {
        return !first.key().binding().equals(second.key().binding())
                && first.key().withoutBinding().equals(second.key().withoutBinding())
                && twins(first).stream().anyMatch(twins(second)::contains);
    }

    /** The test of the logarithm of the second's time over the first's, if two undisturbed forks timed both. */
    public static Optional<Welch> test(Row first, PairedTimes firstTimes, Row second, PairedTimes secondTimes) {
        if (!inCommon(first, second)) {
            return Optional.empty();
        }
        Map<List<Double>, Double> before = logRatios(first, firstTimes);
        Map<List<Double>, Double> after = logRatios(second, secondTimes);
        List<double[]> forks = Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .map(fork -> new double[] {before.getOrDefault(fork, Double.NaN), after.getOrDefault(fork, Double.NaN)})
                .toList();
        double[] differences = forks.stream()
                .mapToDouble(fork -> fork[1] - fork[0])
                .filter(Double::isFinite)
                .toArray();
        if (differences.length < 2) {
            return Optional.empty();
        }
        double independent = Math.hypot(firstTimes.logError(), secondTimes.logError());
        // A few forks that agree by chance would make the bootstrap too sure, and its slow modes can hide their spread.
        double error = Math.max(
                LEAST_ERROR,
                Double.isNaN(independent) || differences.length < 5
                        ? Math.sqrt(StatUtils.variance(differences) / differences.length)
                        : independent * shareLeftByPairing(forks));
        double shift = Math.log(secondTimes.ratio().value() / firstTimes.ratio().value());
        int degreesOfFreedom = differences.length - 1;
        return Optional.of(new Welch(
                Estimate.around(shift, error, degreesOfFreedom),
                Student.twoSidedP(shift / error, degreesOfFreedom),
                error * error * secondTimes.forks()));
    }

    /** The error of the difference over what it would be for independent sides, by resampling whole forks with a fixed seed. */
    private static double shareLeftByPairing(List<double[]> forks) {
        SplittableRandom random = new SplittableRandom(1);
        List<double[]> centres = Stream.generate(() -> random.ints(forks.size(), 0, forks.size())
                        .mapToObj(forks::get)
                        .toList())
                .limit(RESAMPLES)
                .map(drawn -> new double[] {centre(drawn, 0), centre(drawn, 1)})
                .filter(both -> Double.isFinite(both[0] + both[1]))
                .toList();
        double separate =
                StatUtils.variance(centres.stream().mapToDouble(both -> both[0]).toArray())
                        + StatUtils.variance(
                                centres.stream().mapToDouble(both -> both[1]).toArray());
        double together = StatUtils.variance(
                centres.stream().mapToDouble(both -> both[1] - both[0]).toArray());
        return separate > 0 ? Math.sqrt(together / separate) : 1;
    }

    private static double centre(List<double[]> forks, int side) {
        double[] values = forks.stream()
                .mapToDouble(fork -> fork[side])
                .filter(Double::isFinite)
                .toArray();
        return values.length == 0 ? Double.NaN : USUAL.centre(values);
    }

    /** The log ratio to C in each undisturbed fork's fastest iteration, by the fork's times of C. */
    private static Map<List<Double>, Double> logRatios(Row row, PairedTimes times) {
        List<List<Double>> twins = twins(row);
        List<Fork> own = SharedForks.forks(row, Metric.PAIRED_BINDING);
        Map<List<Double>, Double> logs = new LinkedHashMap<>();
        IntStream.range(0, twins.size())
                .boxed()
                .sorted(Comparator.comparingDouble(
                        fork -> twins.get(fork).stream().min(Double::compare).orElseThrow()))
                .limit(times.forks() - times.disturbedForks())
                .forEach(fork -> {
                    List<Double> twin = twins.get(fork);
                    double[] binding = own.get(fork).iterations();
                    int best = IntStream.range(0, binding.length)
                            .boxed()
                            .min(Comparator.comparingDouble(i -> binding[i] * twin.get(i)))
                            .orElseThrow();
                    logs.put(twin, Math.log(binding[best] / twin.get(best)));
                });
        return logs;
    }

    /** A fork times C once for all its bindings, so these times identify it. Times that repeat identify nothing. */
    private static List<List<Double>> twins(Row row) {
        List<List<Double>> twins = SharedForks.forks(row, Metric.PAIRED_C).stream()
                .map(fork -> Arrays.stream(fork.iterations()).boxed().toList())
                .toList();
        return row.sharesForks() && twins.stream().distinct().count() == twins.size() ? twins : List.of();
    }
}
