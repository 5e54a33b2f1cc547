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

    private static final long MIN_PHASE_NANOS = TimeUnit.MILLISECONDS.toNanos(40);

    private final ForkContext context = ForkContext.INSTANCE;
    private boolean settled;

    /** How long the phase lasts after a measured iteration of that length. */
    public static long phaseNanos(long iterationNanos) {
        return Math.max(iterationNanos / 4, MIN_PHASE_NANOS);
    }

    /** The most that compiling and counting add to a fork with that many bindings. */
    public static Duration longestSettling(int bindings) {
        return Settling.longest(bindings).plus(Settling.longest(1)).plus(InstructionCount.LONGEST);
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
        boolean warmup = iteration.getType() == IterationType.WARMUP;
        // Without a warm-up iteration, the user has asked for cold code.
        if (warmup && !settled) {
            settled = true;
            context.onEachThread(() -> workloads.forEach(Workload::settleHere));
        }
        // Warm-up iterations pair too, so that nothing is compiled or loaded for it during measurement.
        long nanos = warmup ? 0 : phaseNanos(iteration.getTime().convertTo(TimeUnit.NANOSECONDS));
        context.onEachThread(() -> workloads.forEach(workload -> workload.pairHere(nanos, metrics)));
        context.finishIfEnded();
        if (warmup) {
            Compilers.await();
        }
        return metrics.results();
    }
}
