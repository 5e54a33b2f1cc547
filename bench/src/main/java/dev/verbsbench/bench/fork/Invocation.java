package dev.verbsbench.bench.fork;

/**
 * One invocation of a benchmark through one binding. Only {@code timed} is on the clock; the other two leave the queues
 * as they found them, so that invocations of two bindings can alternate.
 *
 * @param before fills what {@code timed} uses up
 * @param timed what the benchmark's name says
 * @param after drains and checks what {@code timed} left
 */
public record Invocation(Runnable before, Runnable timed, Runnable after) {
    /** For a step that has nothing to do. */
    public static final Runnable NOTHING = () -> {};
}
