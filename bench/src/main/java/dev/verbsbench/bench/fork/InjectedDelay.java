package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bindings.Device;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** The self-check's known cost, which the built-in device adds to the binding's invocations and not to the twin's. */
public final class InjectedDelay {
    /** The secondary metric that holds the delay, timed on its own. */
    public static final String METRIC = "selfcheck.delay";

    private static final int TIMINGS = 51;

    private InjectedDelay() {}

    /** The whole invocation's delay runs inside its first post, since a processor hides a nanosecond between calls. */
    static Invocation around(Invocation plain, Trial trial) {
        if (trial.settings().delaySteps() == 0) {
            return plain;
        }
        Device device = trial.adapter().device();
        MemorySegment arm = device.verbs().function("verbsbench_set_delay");
        Runnable before = () -> {
            plain.before().run();
            Twins.call(arm, device.nativeHandle(), steps(trial), 0);
        };
        return new Invocation(before, plain.timed(), plain.after());
    }

    static void report(Trial trial, Metrics metrics) {
        if (trial.settings().delaySteps() == 0) {
            return;
        }
        MemorySegment delay = trial.adapter().device().verbs().function("verbsbench_run_delay");
        long[] nanos = new long[TIMINGS];
        for (int i = 0; i < TIMINGS; i++) {
            long start = System.nanoTime();
            Twins.call(delay, steps(trial) * TIMINGS, 0, 0);
            nanos[i] = System.nanoTime() - start;
        }
        Arrays.sort(nanos);
        long median = nanos[TIMINGS / 2];
        metrics.mean(METRIC, (double) median / TIMINGS / trial.ops(), "ns/op");
    }

    private static long steps(Trial trial) {
        return Math.round(trial.settings().delaySteps() * trial.ops());
    }
}
