package dev.verbsbench.bench.fork;

import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One invocation of a benchmark through one binding. Only {@code timed} is on the clock; the other two leave the queues
 * as they found them, so that invocations of several bindings can alternate.
 *
 * @param before fills what {@code timed} uses up
 * @param timed what the benchmark's name says
 * @param after drains and checks what {@code timed} left
 * @param lengths how to make the same invocation with fewer operations, if there is a way
 */
public record Invocation(
        Runnable before,
        Runnable timed,
        Runnable after,
        @Nullable Lengths lengths) {
    /** For a step that has nothing to do. */
    public static final Runnable NOTHING = () -> {};

    /** An invocation of one length only. */
    public Invocation(Runnable before, Runnable timed, Runnable after) {
        this(before, timed, after, null);
    }

    /** An invocation of {@code ops} that can be made for any multiple of {@code batch}. Short ones warm up and count faster. */
    public static Invocation ofAnyLength(int ops, int batch, IntFunction<Invocation> of) {
        Invocation whole = of.apply(ops);
        return new Invocation(whole.before, whole.timed, whole.after, new Lengths(batch, of));
    }

    /** The two short invocations, if there are any and they are no longer than that. */
    Optional<Lengths> lengthsWithin(int ops) {
        return Optional.ofNullable(lengths).filter(both -> 2 * both.step() <= ops);
    }

    /** All three steps, untimed. */
    public void run() {
        before.run();
        timed.run();
        after.run();
    }

    /** Two short invocations, of which the longer has {@link #step} more operations. */
    record Lengths(int batch, IntFunction<Invocation> of) {
        private static final int FEWEST_OPS = 4;

        /** A whole number of calls. */
        int step() {
            return Math.ceilDiv(FEWEST_OPS, batch) * batch;
        }

        Invocation shorter() {
            return of.apply(step());
        }

        Invocation longer() {
            return of.apply(2 * step());
        }
    }
}
