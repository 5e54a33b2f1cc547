package dev.verbsbench.results;

/** What a gate says about a comparison as a whole. */
public enum Outcome {
    /** Every gated row was judged, and none looks much worse. */
    PASSED(0),
    /** A row, or the suite as a whole, is worse. */
    REGRESSED(1),
    /** Nothing is shown to be worse, but some row could not be judged or cleared. */
    UNDECIDED(3);

    private final int exitStatus;

    Outcome(int exitStatus) {
        this.exitStatus = exitStatus;
    }

    /** The status with which {@code compare} exits. */
    public int exitStatus() {
        return exitStatus;
    }
}
