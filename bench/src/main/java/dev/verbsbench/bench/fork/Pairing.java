package dev.verbsbench.bench.fork;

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
 *
 * <p>Timing an invocation has a fixed cost: reading the clock, and for the twin the call into C. Each round times that
 * too, and it is subtracted. The processor overlaps it with the operations in part, so where it is not small beside them
 * no figure is right, and the times and the ratio are NaN.
 */
final class Pairing {
    /** Raise it whenever a change here moves the figures, so that a gate does not take that for a regression. */
    private static final int METHOD = 2;

    private static final int MIN_ROUNDS = 16;
    private static final int MAX_ROUNDS = 4096;
    private static final long MAX_OVERTIME_NANOS = ForkProfiler.MAX_OVERTIME.toNanos();
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /** The twin's operations must take this many times its fixed cost. */
    private static final int MIN_WORK_TO_FIXED_COST = 15;

    private static final Means UNKNOWN = new Means(Double.NaN, Double.NaN);

    private final Side binding;
    private final Side twin;
    private final Trial trial;
    private final boolean tooShort;
    private final SplittableRandom random = new SplittableRandom(1);
    private long allocatedBytes;

    /**
     * Mean nanoseconds of a round's two sides.
     *
     * @param binding the binding's
     * @param twin the twin's
     */
    record Means(double binding, double twin) {}

    /** The binding or the twin, with its times in each round. */
    static final class Side {
        private final Invocation invocation;
        private final Runnable fixed;
        private final long[] nanos = new long[MAX_ROUNDS];
        private final long[] fixedNanos = new long[MAX_ROUNDS];

        /** {@code fixed} is what the timed region of {@code invocation} does apart from its operations. */
        Side(Invocation invocation, Runnable fixed) {
            this.invocation = invocation;
            this.fixed = fixed;
        }

        private void clear(int round) {
            nanos[round] = 0;
            fixedNanos[round] = 0;
        }
    }

    Pairing(Side binding, Side twin, Trial trial, boolean tooShort) {
        this.tooShort = tooShort;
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
            binding.clear(rounds);
            twin.clear(rounds);
            for (int place = 0; place < 4; place++) {
                boolean ours = bindingOutside == (place == 0 || place == 3);
                timeInvocation(ours ? binding : twin, rounds);
                bytes += ours ? allocatedBytes : 0;
            }
            rounds++;
        } while (wantsMore(rounds, System.nanoTime() - start, nanos));

        Means means = tooShort
                ? UNKNOWN
                : withoutFixedCost(
                        middleHalf(binding.nanos, twin.nanos, rounds),
                        new Means(typical(binding.fixedNanos, rounds), typical(twin.fixedNanos, rounds)));
        double ops = 2.0 * trial.ops();
        metrics.mean("paired.ratio", means.binding() / means.twin(), "x");
        metrics.mean("paired.overhead", (means.binding() - means.twin()) / ops, "ns/op");
        metrics.mean("paired.binding", means.binding() / ops, "ns/op");
        metrics.mean("paired.c", means.twin() / ops, "ns/op");
        metrics.mean("paired.method", METHOD, "version");
        metrics.mean("paired.alloc", bytes / (ops * rounds), "B/op");
        InjectedDelay.report(trial, metrics);
    }

    static Means withoutFixedCost(Means whole, Means fixed) {
        Means work = new Means(whole.binding() - fixed.binding(), whole.twin() - fixed.twin());
        return work.twin() > MIN_WORK_TO_FIXED_COST * fixed.twin() ? work : UNKNOWN;
    }

    /** The mean of the middle half, which unlike the median is finer than the clock's step. */
    private static double typical(long[] nanos, int rounds) {
        return Arrays.stream(nanos, 0, rounds)
                .sorted()
                .skip(rounds / 4)
                .limit(rounds - 2L * (rounds / 4))
                .average()
                .orElseThrow();
    }

    /** A stall can use up the phase within a round, and trimming needs others to tell it from. */
    static boolean wantsMore(int rounds, long elapsed, long planned) {
        return rounds < MIN_ROUNDS ? elapsed < planned + MAX_OVERTIME_NANOS : rounds < MAX_ROUNDS && elapsed < planned;
    }

    /** Adds one invocation to the side's round. */
    private void timeInvocation(Side side, int round) {
        side.invocation.before().run();
        // Refilling the queues has emptied the caches, which would make the first call into C many times slower.
        time(side.fixed);
        side.fixedNanos[round] += time(side.fixed);
        long allocated = THREADS.getCurrentThreadAllocatedBytes();
        side.nanos[round] += time(side.invocation.timed());
        allocatedBytes = THREADS.getCurrentThreadAllocatedBytes() - allocated;
        side.invocation.after().run();
    }

    private static long time(Runnable step) {
        long start = System.nanoTime();
        step.run();
        return System.nanoTime() - start;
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
