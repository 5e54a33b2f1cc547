package dev.verbsbench.bench.launcher.plan;

import dev.verbsbench.bench.fork.ForkProfiler;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.Defaults;
import org.openjdk.jmh.runner.options.TimeValue;

/**
 * The time spent on a row.
 *
 * @param forks measured forks; 0 runs the benchmark inside the launcher
 * @param warmupForks forks before those, whose results are dropped
 * @param warmups warm-up iterations in each fork
 * @param warmupTime the length of one
 * @param iterations measured iterations in each fork
 * @param iterationTime the length of one
 */
public record Effort(
        int forks, int warmupForks, int warmups, TimeValue warmupTime, int iterations, TimeValue iterationTime) {
    /** What the benchmark's {@code @Fork}, {@code @Warmup} and {@code @Measurement} say, and else JMH's defaults. */
    static Effort annotatedOn(BenchmarkListEntry benchmark) {
        return new Effort(
                benchmark.getForks().orElse(Defaults.MEASUREMENT_FORKS),
                benchmark.getWarmupForks().orElse(Defaults.WARMUP_FORKS),
                benchmark.getWarmupIterations().orElse(Defaults.WARMUP_ITERATIONS),
                benchmark.getWarmupTime().orElse(Defaults.WARMUP_TIME),
                benchmark.getMeasurementIterations().orElse(Defaults.MEASUREMENT_ITERATIONS),
                benchmark.getMeasurementTime().orElse(Defaults.MEASUREMENT_TIME));
    }

    /** With whatever the user's options change. */
    Effort overriddenBy(JmhArguments jmh) {
        int count = jmh.getForkCount().orElse(forks);
        return new Effort(
                count,
                count == 0 ? 0 : jmh.getWarmupForkCount().orElse(warmupForks),
                jmh.getWarmupIterations().orElse(warmups),
                jmh.getWarmupTime().orElse(warmupTime),
                jmh.getMeasurementIterations().orElse(iterations),
                jmh.getMeasurementTime().orElse(iterationTime));
    }

    /** How often JMH measures the row: once in each fork, or once without any. */
    public int rounds() {
        return Math.max(forks, 1);
    }

    /** The iterations of one fork, with their paired phases. */
    public Duration forkTime() {
        long warmup = warmupTime.convertTo(TimeUnit.NANOSECONDS);
        long measured = iterationTime.convertTo(TimeUnit.NANOSECONDS);
        return Duration.ofNanos(warmups * warmup + iterations * (measured + ForkProfiler.phaseNanos(measured)));
    }
}
