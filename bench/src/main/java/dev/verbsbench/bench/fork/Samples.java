package dev.verbsbench.bench.fork;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.ResultRole;
import org.openjdk.jmh.results.SampleTimeResult;
import org.openjdk.jmh.util.SampleBuffer;

/**
 * The time of every single operation of an iteration, which takes the place of JMH's own samples. JMH times whole
 * invocations, at most 20 a millisecond, and when it thins them out it keeps every rare value, which inflates the tail.
 */
public final class Samples {
    /** Keeps results.json small, and moves a time by at most 0.4%. */
    private static final int SIGNIFICANT_BITS = 8;

    private static final String LABEL = "everyOperation";

    private final SampleBuffer buffer = new SampleBuffer();

    /** Carries the samples from the fork to the launcher. */
    private static final class Carrier extends SampleTimeResult {
        private static final long serialVersionUID = 1L;

        private final SampleBuffer buffer;

        Carrier(SampleBuffer buffer, TimeUnit unit) {
            super(ResultRole.SECONDARY, LABEL, buffer, unit);
            this.buffer = buffer;
        }
    }

    /** Adds one sample: the time of each of {@code ops} operations that took {@code nanos} together. */
    public void add(long nanos, int ops) {
        // A half goes to the even side, so that halving is as often too high as too low.
        buffer.add(rounded((long) Math.rint((double) nanos / ops)));
    }

    static long rounded(long nanos) {
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(nanos) - SIGNIFICANT_BITS);
        return (long) Math.rint((double) nanos / (1L << shift)) << shift;
    }

    Result<?> toResult(TimeUnit unit) {
        return new Carrier(buffer, unit);
    }

    /** The fork's result with these samples as its primary one, if it has them. */
    public static BenchmarkResult promote(BenchmarkResult fork) {
        if (fork.getIterationResults().stream()
                .anyMatch(iteration ->
                        iteration.getRawSecondaryResults().get(LABEL).isEmpty())) {
            return fork;
        }
        BenchmarkResult promoted = new BenchmarkResult(
                fork.getParams(),
                fork.getIterationResults().stream().map(Samples::promote).toList(),
                fork.getMetadata());
        fork.getBenchmarkResults().values().forEach(promoted::addBenchmarkResult);
        return promoted;
    }

    private static IterationResult promote(IterationResult iteration) {
        BenchmarkParams params = iteration.getBenchmarkParams();
        IterationResult promoted = new IterationResult(params, iteration.getParams(), iteration.getMetadata());
        String label = iteration.getPrimaryResult().getLabel();
        for (Result<?> result : iteration.getRawSecondaryResults().values()) {
            promoted.addResult(
                    result instanceof Carrier carrier
                            ? new SampleTimeResult(ResultRole.PRIMARY, label, carrier.buffer, params.getTimeUnit())
                            : result);
        }
        return promoted;
    }
}
