package dev.verbsbench.bench.fork;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Random;

/**
 * Alternates the row's binding, the other selected bindings and the C twin, an invocation at a time, so that all meet the
 * machine at the same speed.
 *
 * <p>A round has every side in a random order and then in the reverse order: steady drift cancels, and no side keeps one
 * place in a device's rings. {@link PairedRounds} drops outliers, so rare costs such as a collection show only in the score.
 *
 * <p>Timing an invocation has a fixed cost: reading the clock, and for the twin the call into C. Each round times that
 * too, and it is subtracted. The processor overlaps it with the operations in part, so where it is not small beside them
 * no figure is right, and the times and the ratio are NaN.
 */
final class Pairing {
    /** Raise it whenever a change here moves the figures, so that a gate does not take that for a regression. */
    private static final int METHOD = 3;

    private static final int MIN_ROUNDS = 16;
    private static final int MAX_ROUNDS = 16_384;
    private static final long MAX_OVERTIME_NANOS = ForkProfiler.MAX_OVERTIME.toNanos();
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /** A side's operations must take this many times its fixed cost. */
    private static final int MIN_WORK_TO_FIXED_COST = 15;

    /** A round counts as disturbed if the twin took this much longer than its best in earlier forks. */
    private static final double DISTURBED = 1.12;

    private final Side own;
    private final Side twin;
    private final List<Side> others;
    private final List<Side> order = new ArrayList<>();
    private final Trial trial;
    private final boolean tooShort;
    private final Random random = new Random(1);

    private boolean settled;
    private boolean wasUndisturbed;

    /** A binding or the twin, with its times in each round. */
    static final class Side {
        private final String name;
        private final Invocation invocation;
        private final Runnable fixed;
        private final long[] nanos = new long[MAX_ROUNDS];
        private final long[] fixedNanos = new long[MAX_ROUNDS];
        private long allocatedBytes;

        /** {@code fixed} is what the timed region of {@code invocation} does apart from its operations. */
        Side(String name, Invocation invocation, Runnable fixed) {
            this.name = name;
            this.invocation = invocation;
            this.fixed = fixed;
        }

        /** Adds one invocation to the round. */
        private void time(int round) {
            invocation.before().run();
            // Refilling the queues has emptied the caches, which would make the first call into C many times slower.
            time(fixed);
            fixedNanos[round] += time(fixed);
            long allocated = THREADS.getCurrentThreadAllocatedBytes();
            nanos[round] += time(invocation.timed());
            allocatedBytes += THREADS.getCurrentThreadAllocatedBytes() - allocated;
            invocation.after().run();
        }

        private static long time(Runnable step) {
            long start = System.nanoTime();
            step.run();
            return System.nanoTime() - start;
        }

        private boolean isLongEnough(PairedRounds rounds) {
            return Pairing.isLongEnough(work(rounds), rounds.typical(fixedNanos));
        }

        private double work(PairedRounds rounds) {
            return rounds.typical(nanos) - rounds.typical(fixedNanos);
        }
    }

    Pairing(Side own, Side twin, List<Side> others, Trial trial, boolean tooShort) {
        this.own = own;
        this.twin = twin;
        this.others = new ArrayList<>(others);
        this.trial = trial;
        this.tooShort = tooShort;
        order.addAll(List.of(own, twin));
        order.addAll(others);
    }

    /** Has every side compiled. Another row's binding leaves if it is too slow for that, since JMH's warm-up does not run it. */
    void settle() {
        settled = true;
        Map<Side, Settling> loops = new LinkedHashMap<>();
        order.forEach(side -> loops.put(side, settling(side)));
        Settling.settle(List.copyOf(loops.values()));
        loops.forEach((side, loop) -> {
            if (!loop.isSettled() && others.remove(side)) {
                order.remove(side);
            }
        });
    }

    private Settling settling(Side side) {
        return new Settling(side.invocation, trial.ops(), () -> Side.time(side.fixed));
    }

    /** Counts the instructions of the row's binding, and of the twin if asked, or says why it could not. */
    Optional<String> count(Metrics metrics) {
        if (!settled) {
            return Optional.of("-wi 0 leaves the code uncompiled");
        }
        // A rare branch may have made the JIT discard the loop since.
        Settling again = settling(own);
        Settling.settle(List.of(again));
        if (!again.isSettled()) {
            return Optional.of("its operations are too slow for the JIT to compile their loop in time");
        }
        boolean withTwin = trial.settings().task().counting() == ForkTask.Counting.BINDING_AND_TWIN;
        InstructionCount counter = new InstructionCount();
        Map<String, Double> found = new HashMap<>();
        for (Side side : withTwin ? List.of(own, twin) : List.of(own)) {
            OptionalDouble count = counter.perOp(side.invocation, trial.ops(), side.fixed);
            if (count.isEmpty()) {
                return Optional.of("single-stepping gave no count that repeats");
            }
            found.put(side == own ? "paired.instructions" : "paired.instructions.c", count.getAsDouble());
        }
        found.forEach((name, count) -> metrics.ofSomeForks(name, count, "#/op"));
        return Optional.empty();
    }

    void measure(long nanos, Metrics metrics) {
        long start = System.nanoTime();
        own.allocatedBytes = 0;
        double ops = 2.0 * trial.ops();
        double best = trial.settings().task().bestTwinNs();
        // A warm-up phase waits for nothing, and one undisturbed phase is enough for a fork.
        boolean waits = settled && nanos > 0 && best > 0 && !wasUndisturbed;
        int rounds = 0;
        int undisturbed = 0;
        do {
            runRound(rounds);
            undisturbed += twin.nanos[rounds] - twin.fixedNanos[rounds] <= DISTURBED * best * ops ? 1 : 0;
            rounds++;
        } while (wantsMore(rounds, waits ? undisturbed : rounds, System.nanoTime() - start, nanos));
        wasUndisturbed |= waits && undisturbed >= MIN_ROUNDS;

        PairedRounds calm = new PairedRounds(twin.nanos, rounds);
        boolean known = !tooShort && twin.isLongEnough(calm) && own.isLongEnough(calm);
        double binding = known ? own.work(calm) / ops : Double.NaN;
        double c = known ? twin.work(calm) / ops : Double.NaN;
        metrics.mean("paired.ratio", binding / c, "x");
        metrics.mean("paired.overhead", binding - c, "ns/op");
        metrics.mean("paired.binding", binding, "ns/op");
        metrics.mean("paired.c", c, "ns/op");
        metrics.mean("paired.method", METHOD, "version");
        metrics.mean("paired.alloc", own.allocatedBytes / (ops * rounds), "B/op");
        for (Side other : others) {
            metrics.ofSomeForks(
                    "paired.with." + other.name,
                    known && other.isLongEnough(calm) ? other.work(calm) / ops : Double.NaN,
                    "ns/op");
        }

        trial.settings().task().injected().report(trial, metrics);
    }

    private void runRound(int round) {
        Collections.shuffle(order, random);
        for (Side side : order) {
            side.nanos[round] = 0;
            side.fixedNanos[round] = 0;
            side.time(round);
        }
        for (Side side : order.reversed()) {
            side.time(round);
        }
    }

    static boolean isLongEnough(double work, double fixedCost) {
        return work > MIN_WORK_TO_FIXED_COST * fixedCost;
    }

    /** Disturbed rounds are measured again, within a limit. A stall too can use up the phase within a round. */
    static boolean wantsMore(int rounds, int usable, long elapsed, long planned) {
        return rounds < MAX_ROUNDS && elapsed < planned + (usable < MIN_ROUNDS ? MAX_OVERTIME_NANOS : 0);
    }
}
