package dev.verbsbench.results.internal.compare;

/** What a gate says, with the exit status that goes with it. */
public enum Outcome {
    PASSED(0, "passed: no regression found"),
    REGRESSION(1, "FAILED: a regression"),
    NOT_CLEARED(1, "FAILED: --strict needs every row to be whole, and EQUIVALENT, IMPROVED or ADDED"),
    PARTIAL_RUN(3, "NOT JUDGED: a run failed or did not finish; repeat it, or pass --allow-partial"),
    NOTHING_JUDGED(3, "NOT JUDGED: no comparable row has two or more forks on both sides"),
    METRIC_NOT_JUDGED(3, "NOT JUDGED: a metric named by --gate-on could be judged in no row");

    private final int exitStatus;
    private final String message;

    Outcome(int exitStatus, String message) {
        this.exitStatus = exitStatus;
        this.message = message;
    }

    public int exitStatus() {
        return exitStatus;
    }

    public String message() {
        return message;
    }
}
