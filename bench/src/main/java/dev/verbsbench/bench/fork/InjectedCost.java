package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bindings.Device;
import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;

/**
 * The self-check's known cost for each operation of the row's binding. An invocation pays it in one piece, since a
 * processor hides a nanosecond between calls.
 *
 * @param delaySteps steps of about a nanosecond, which the built-in device runs inside the first post
 * @param instructions instructions that do nothing
 * @param fenceNanos nanoseconds of memory fences, which are few instructions
 */
public record InjectedCost(double delaySteps, double instructions, double fenceNanos) {
    public static final InjectedCost NONE = new InjectedCost(0, 0, 0);

    /** The secondary metric that holds the delay, timed on its own. */
    public static final String METRIC = "selfcheck.delay";

    private static final int INSTRUCTIONS_PER_STEP = 4;
    private static final int TIMINGS = 51;
    private static final int TIMED_FENCES = 2000;

    Invocation addTo(Invocation plain, Trial trial) {
        if (equals(NONE)) {
            return plain;
        }
        double fences = fenceNanos / ((double) nanos(Twins.function("twin_fences"), TIMED_FENCES) / TIMED_FENCES);
        Invocation.Lengths lengths = plain.lengths();
        return lengths == null
                ? addTo(plain, trial.ops(), fences, trial)
                : Invocation.ofAnyLength(
                        trial.ops(), lengths.batch(), ops -> addTo(lengths.of().apply(ops), ops, fences, trial));
    }

    private Invocation addTo(Invocation plain, int ops, double fences, Trial trial) {
        Device device = trial.adapter().device();
        MemorySegment arm = device.verbs().function("verbsbench_set_delay");
        MemorySegment loop = Twins.function(fences > 0 ? "twin_fences" : "twin_no_ops");
        long steps = Math.round(ops * (fences > 0 ? fences : instructions / INSTRUCTIONS_PER_STEP));
        Runnable before = () -> {
            plain.before().run();
            Twins.call(arm, device.nativeHandle(), Math.round(delaySteps * ops), 0);
        };
        Runnable timed = () -> {
            plain.timed().run();
            Twins.call(loop, steps, 0, 0);
        };
        return new Invocation(before, timed, plain.after());
    }

    void report(Trial trial, Metrics metrics) {
        if (delaySteps > 0) {
            long steps = Math.round(delaySteps * trial.ops());
            long nanos = nanos(trial.adapter().device().verbs().function("verbsbench_run_delay"), steps);
            metrics.mean(METRIC, (double) nanos / trial.ops(), "ns/op");
        }
    }

    /** The median time of a loop of that many steps. */
    private static long nanos(MemorySegment loop, long steps) {
        LongStream times = LongStream.generate(() -> {
            long start = System.nanoTime();
            Twins.call(loop, steps, 0, 0);
            return System.nanoTime() - start;
        });
        return times.limit(TIMINGS).sorted().skip(TIMINGS / 2).findFirst().orElseThrow();
    }
}
