package dev.verbsbench.results.internal.stats;

import dev.verbsbench.results.internal.model.Fork;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;

/**
 * A binding's time beside its C twin's, estimated from many short forks.
 *
 * @param ratio the binding's time over C's, whose interval has NaN ends with too few forks
 * @param logError the standard error of the ratio's logarithm; NaN with too few forks
 * @param degreesOfFreedom those of {@code logError}
 * @param twinNs C's time when undisturbed
 * @param forks all forks, the disturbed ones too
 * @param disturbedForks those left out because the twin was slow
 * @param slowForks the undisturbed forks in a slow mode
 * @param slowRatio their typical ratio; NaN without any
 */
public record PairedTimes(
        Estimate ratio,
        double logError,
        double degreesOfFreedom,
        double twinNs,
        int forks,
        int disturbedForks,
        int slowForks,
        double slowRatio) {

    /** An iteration is disturbed if the twin took this much longer than at its best. */
    private static final double DISTURBED = 1.20;

    /** A fork is in a slow mode if its ratio is this far above the lower quartile, and three times the iterations' noise. */
    static final double SLOW = Math.log(1.125);

    /** What the machine's state does to all forks of a run alike, and so cannot be seen between them. */
    private static final double ERROR_BETWEEN_RUNS = 0.0025;

    private static final int MIN_FORKS = 3;

    /** The two times of one iteration. */
    private record Iteration(double binding, double twin) {
        double logRatio() {
            return Math.log(binding / twin);
        }
    }

    /** Present for a row of pairing method 3 or later, if the input has its forks. */
    public static Optional<PairedTimes> of(Row row) {
        if (!row.sharesForks() || row.metric(Metric.PAIRED_RATIO).isEmpty()) {
            return Optional.empty();
        }
        double[][] binding = nanoseconds(row, Metric.PAIRED_BINDING);
        double[][] twin = nanoseconds(row, Metric.PAIRED_C);
        boolean usable = twin.length > 0
                && binding.length == twin.length
                && IntStream.range(0, twin.length)
                        .allMatch(i -> binding[i].length == twin[i].length
                                && StatUtils.min(binding[i]) > 0
                                && StatUtils.min(twin[i]) > 0);
        return usable ? Optional.of(of(binding, twin)) : Optional.empty();
    }

    /** Takes one positive value for each fork, of which there is at least one. */
    public static PairedTimes of(double[] bindingNs, double[] twinNs) {
        return of(oneIterationEach(bindingNs), oneIterationEach(twinNs));
    }

    /** Takes the iterations of each fork. */
    static PairedTimes of(double[][] bindingNs, double[][] twinNs) {
        List<List<Iteration>> forks = undisturbed(bindingNs, twinNs);
        // Choosing by both times favours neither side, as the lowest ratio would.
        List<Iteration> best = forks.stream()
                .map(fork -> Collections.min(fork, Comparator.comparingDouble(times -> times.binding() * times.twin())))
                .toList();
        double[] logs = best.stream().mapToDouble(Iteration::logRatio).toArray();
        UsualMode mode = new UsualMode(Math.max(SLOW, 3 * noise(forks)));
        double log = mode.centre(logs);
        double error = logs.length < 2 ? Double.NaN : Math.hypot(mode.standardError(logs), ERROR_BETWEEN_RUNS);
        double limit = mode.limit(logs);
        double[] slow = forks.stream()
                .mapToDouble(fork -> median(fork.stream().mapToDouble(Iteration::logRatio)))
                .filter(typical -> typical > limit)
                .toArray();
        return new PairedTimes(
                (Double.isNaN(error) ? Estimate.point(log) : Estimate.around(log, error, logs.length - 1)).exp(),
                error,
                logs.length - 1,
                median(best.stream().mapToDouble(Iteration::twin)),
                twinNs.length,
                twinNs.length - forks.size(),
                slow.length,
                Math.exp(median(Arrays.stream(slow))));
    }

    /** The undisturbed iterations of the forks that have any. One fork alone may be faster than is usual, and sets no standard. */
    private static List<List<Iteration>> undisturbed(double[][] bindingNs, double[][] twinNs) {
        double[] fastest =
                Arrays.stream(twinNs).mapToDouble(StatUtils::min).sorted().toArray();
        int standard = Math.min(fastest.length / 4, 1);
        // Two fast forks among many would leave too few for an interval, however many more came.
        boolean tooFew = fastest.length >= 2 * MIN_FORKS && fastest[MIN_FORKS - 1] > DISTURBED * fastest[standard];
        double limit = DISTURBED * fastest[tooFew ? MIN_FORKS - 1 : standard];
        return IntStream.range(0, twinNs.length)
                .mapToObj(fork -> IntStream.range(0, twinNs[fork].length)
                        .mapToObj(i -> new Iteration(bindingNs[fork][i], twinNs[fork][i]))
                        .filter(times -> times.twin() <= limit)
                        .toList())
                .filter(fork -> !fork.isEmpty())
                .toList();
    }

    /** The usual change of the ratio's logarithm from one iteration to the next. */
    private static double noise(List<List<Iteration>> forks) {
        double step = median(forks.stream()
                .flatMapToDouble(fork -> IntStream.range(1, fork.size())
                        .mapToDouble(i -> Math.abs(
                                fork.get(i).logRatio() - fork.get(i - 1).logRatio()))));
        return Double.isNaN(step) ? 0 : step;
    }

    private static double[][] nanoseconds(Row row, String name) {
        return row.metric(name).flatMap(metric -> metric.in("ns/op")).stream()
                .flatMap(metric -> metric.forks().stream())
                .map(Fork::iterations)
                .toArray(double[][]::new);
    }

    private static double[][] oneIterationEach(double[] forks) {
        return Arrays.stream(forks).mapToObj(value -> new double[] {value}).toArray(double[][]::new);
    }

    private static double median(DoubleStream values) {
        return StatUtils.percentile(values.toArray(), 50);
    }
}
