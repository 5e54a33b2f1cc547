package dev.verbsbench.bench.fork;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.IterationType;

/**
 * Runs the paired phase after each iteration, and reports the benchmarks' secondary metrics. The launcher puts it first,
 * and JMH stops profilers in reverse, so the phase lies outside JMH's clock and every other internal profiler's counts.
 */
public final class ForkProfiler implements InternalProfiler {
    /** How much longer a phase may go on to collect enough rounds. */
    public static final Duration MAX_OVERTIME = Duration.ofMillis(250);

    private static final long MIN_PHASE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private static final long MAX_EXTRA_WARMUP_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final ForkContext context = ForkContext.INSTANCE;
    private int warmups;

    /** How long the phase lasts after an iteration of that length. */
    public static long phaseNanos(long iterationNanos) {
        return Math.max(iterationNanos / 4, MIN_PHASE_NANOS);
    }

    /** Frees what a failed benchmark left in this JVM, since JMH tears nothing down after an exception. */
    public static void closeAfterFailure() {
        ForkContext.INSTANCE.closeAfterFailure();
    }

    @Override
    public String getDescription() {
        return "Pairs the binding with its C twin";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        context.enter(benchmark, true);
        context.workloads().forEach(Workload::resetMetrics);
    }

    @Override
    public List<Result<?>> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        List<Workload> workloads = context.workloads();
        if (result.getRawPrimaryResults().isEmpty() || workloads.stream().anyMatch(Workload::hasFailed)) {
            return List.of();
        }
        Metrics metrics = new Metrics(result);
        workloads.forEach(workload -> workload.report(metrics));
        // Warm-up iterations pair too, so that nothing is compiled or loaded for it during measurement.
        long nanos = phaseNanos(iteration.getTime().convertTo(TimeUnit.NANOSECONDS));
        context.onEachThread(() -> workloads.forEach(workload -> workload.pairHere(nanos, metrics)));
        context.finishIfEnded();
        if (iteration.getType() == IterationType.WARMUP && ++warmups == iteration.getCount()) {
            warmUpUntilCompiled();
        }
        return metrics.results();
    }

    /** On a small or busy machine the compilers can still be at work when a short warm-up ends. */
    private void warmUpUntilCompiled() {
        long start = System.nanoTime();
        while (Compilers.areBusy() && System.nanoTime() - start < MAX_EXTRA_WARMUP_NANOS) {
            context.onEachThread(() -> context.workloads().forEach(workload -> workload.warmUpHere(MIN_PHASE_NANOS)));
        }
    }
}
