package dev.verbsbench.bench.internal.fork;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Alternates a binding with its C twin, an invocation at a time, so that both meet the machine at the same speed.
 *
 * <p>A round is binding, C, C, binding or the reverse, chosen at random: steady drift cancels, and neither side keeps
 * one place in a device's rings. Rounds whose ratio is in the lowest or highest quarter are dropped, since an interrupt
 * lands on one side only. Rare costs such as a collection so show in the primary score and not here.
 */
final class Pairing {
    private static final int MIN_ROUNDS = 16;
    private static final int MAX_ROUNDS = 4096;
    private static final long MAX_OVERTIME_NANOS = ForkProfiler.MAX_OVERTIME.toNanos();
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final Invocation binding;
    private final Invocation twin;
    private final Trial trial;
    private final SplittableRandom random = new SplittableRandom(1);
    private final long[] bindingNanos = new long[MAX_ROUNDS];
    private final long[] twinNanos = new long[MAX_ROUNDS];
    private long sliceBytes;

    /**
     * Mean nanoseconds of a round's two sides.
     *
     * @param binding the binding's
     * @param twin the twin's
     */
    record Means(double binding, double twin) {}

    Pairing(Invocation binding, Invocation twin, Trial trial) {
        this.binding = binding;
        this.twin = twin;
        this.trial = trial;
    }

    void measure(long nanos, Metrics metrics) {
        long start = System.nanoTime();
        long bytes = 0;
        int rounds = 0;
        do {
            boolean bindingOutside = random.nextBoolean();
            bindingNanos[rounds] = 0;
            twinNanos[rounds] = 0;
            for (int place = 0; place < 4; place++) {
                boolean ours = bindingOutside == (place == 0 || place == 3);
                long[] side = ours ? bindingNanos : twinNanos;
                side[rounds] += slice(ours ? binding : twin);
                bytes += ours ? sliceBytes : 0;
            }
            rounds++;
        } while (wantsMore(rounds, System.nanoTime() - start, nanos));

        Means means = middleHalf(bindingNanos, twinNanos, rounds);
        double ops = 2.0 * trial.ops();
        metrics.mean("paired.ratio", means.binding() / means.twin(), "x");
        metrics.mean("paired.overhead", (means.binding() - means.twin()) / ops, "ns/op");
        metrics.mean("paired.binding", means.binding() / ops, "ns/op");
        metrics.mean("paired.c", means.twin() / ops, "ns/op");
        metrics.mean("paired.alloc", bytes / (ops * rounds), "B/op");
        InjectedDelay.report(trial, metrics);
    }

    /** A stall can use up the phase within a round, and trimming needs others to tell it from. */
    static boolean wantsMore(int rounds, long elapsed, long planned) {
        return rounds < MIN_ROUNDS ? elapsed < planned + MAX_OVERTIME_NANOS : rounds < MAX_ROUNDS && elapsed < planned;
    }

    private long slice(Invocation invocation) {
        invocation.before().run();
        Runnable timed = invocation.timed();
        long allocated = THREADS.getCurrentThreadAllocatedBytes();
        long start = System.nanoTime();
        timed.run();
        long elapsed = System.nanoTime() - start;
        sliceBytes = THREADS.getCurrentThreadAllocatedBytes() - allocated;
        invocation.after().run();
        return elapsed;
    }

    static Means middleHalf(long[] binding, long[] twin, int rounds) {
        double[] ratios = new double[rounds];
        for (int i = 0; i < rounds; i++) {
            ratios[i] = (double) binding[i] / twin[i];
        }
        double[] sorted = ratios.clone();
        Arrays.sort(sorted);
        double low = sorted[rounds / 4];
        double high = sorted[rounds - 1 - rounds / 4];
        double bindingSum = 0;
        double twinSum = 0;
        int kept = 0;
        for (int i = 0; i < rounds; i++) {
            if (ratios[i] >= low && ratios[i] <= high) {
                bindingSum += binding[i];
                twinSum += twin[i];
                kept++;
            }
        }
        return new Means(bindingSum / kept, twinSum / kept);
    }
}
