package dev.verbsbench.bench.fork;

import java.util.List;
import java.util.Objects;

/**
 * The settings that differ from one fork of a run to the next.
 *
 * @param pairedWith the other bindings to alternate with the row's own and the twin
 * @param bestTwinNs the twin's best time for an operation in earlier forks, or 0
 * @param counting whose instructions to count
 * @param injected the self-check's known cost
 */
public record ForkTask(List<String> pairedWith, double bestTwinNs, Counting counting, InjectedCost injected) {
    /** The row's binding and its twin, and no more. */
    public static final ForkTask PLAIN = new ForkTask(List.of(), 0, Counting.NONE, InjectedCost.NONE);

    /** Counting takes a good part of a short fork's time. */
    public enum Counting {
        NONE,
        /** None, because a profiler watches the whole fork and would see it. */
        PROFILED,
        /** The twin's count is known, and the JIT has no part in it. */
        BINDING,
        BINDING_AND_TWIN
    }

    /** A key that the file leaves out arrives as null. */
    public ForkTask {
        pairedWith = Objects.requireNonNullElse(pairedWith, List.of());
        counting = Objects.requireNonNullElse(counting, Counting.NONE);
        injected = Objects.requireNonNullElse(injected, InjectedCost.NONE);
    }
}
