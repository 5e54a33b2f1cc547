package dev.verbsbench.bench.fork;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Runs a binding's loop until HotSpot has compiled it fully. A loop that is entered once an invocation runs profiled code
 * for its first 600 invocations or more, which is longer than a short warm-up lasts.
 */
final class Settling {
    /** The longest that one binding may take, on a busy machine. */
    private static final Duration LIMIT = Duration.ofSeconds(4);

    /** A loop that would take longer than this even at its best speed is left alone. Its ops dwarf the JIT's share. */
    private static final Duration WORTHWHILE = Duration.ofSeconds(1);

    /** C2 takes a method after 5,000 calls, or after 600 calls and 15,000 iterations. These leave a margin. */
    private static final int MOST_INVOCATIONS = 7000;

    private static final int FEWEST_INVOCATIONS = 1000;
    private static final int CALLS = 24_000;

    /** The compilers catch up after each pass, because a method's count starts again at every tier. */
    private static final int PASSES = 6;

    /** The first invocations are interpreted, and say little about the speed to come. */
    private static final Duration FIRST_LOOK = Duration.ofMillis(100);

    /** These link native functions and load classes. */
    private static final int LINKING_CALLS = 2;

    private final List<Invocation> invocations;
    private final Runnable fixed;
    private final int needed;
    private int done;
    private long spent;
    private long fastest = Long.MAX_VALUE;

    /** {@code fixed} is what pairing times beside each invocation. */
    Settling(Invocation whole, int ops, Runnable fixed) {
        this.fixed = fixed;
        Optional<Invocation.Lengths> lengths = whole.lengthsWithin(ops);
        invocations =
                lengths.map(both -> List.of(both.shorter(), both.longer())).orElse(List.of(whole));
        int calls = lengths.map(both -> both.step() / both.batch()).orElse(ops);
        needed = Math.clamp(CALLS / calls, FEWEST_INVOCATIONS, MOST_INVOCATIONS);
    }

    static void settle(List<Settling> loops) {
        for (int pass = 1; pass <= PASSES; pass++) {
            for (Settling loop : loops) {
                loop.runUntil(loop.needed * pass / PASSES);
            }
            Compilers.await();
        }
    }

    static Duration longest(int loops) {
        return LIMIT.multipliedBy(loops).plus(Compilers.LONGEST_WAIT.multipliedBy(PASSES));
    }

    boolean isSettled() {
        return done >= needed;
    }

    private void runUntil(int count) {
        while (done < count && spent < LIMIT.toNanos() && !isTooSlow()) {
            long start = System.nanoTime();
            invocations.get(done++ % invocations.size()).run();
            fixed.run();
            long nanos = System.nanoTime() - start;
            fastest = Math.min(fastest, nanos);
            spent += nanos;
        }
    }

    private boolean isTooSlow() {
        return done > LINKING_CALLS && fastest > FIRST_LOOK.toNanos() / done && fastest > WORTHWHILE.toNanos() / needed;
    }
}
