package dev.verbsbench.bench.launcher.plan;

/** Whether a row can run here. */
public sealed interface Fit {
    /**
     * It can.
     *
     * @param ops operations in each invocation
     */
    record Runs(int ops) implements Fit {}

    /**
     * It cannot.
     *
     * @param reason why, in the user's terms
     */
    record Skipped(String reason) implements Fit {}
}
