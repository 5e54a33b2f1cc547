package dev.verbsbench.bench.tools.raweth;

/** Where an end's frames leave. No method waits. */
sealed interface FrameOutput permits Sender, Forwarder {
    /** Posts what is due and polls once. Says whether anything moved. */
    boolean advance(long now);

    /** Whether a completion is still to come. */
    boolean isBusy();

    /** Whether there is nothing more to post. */
    boolean isSpent();

    /** Posts no more than it takes to learn what became of the frames under way. */
    void finish();

    /** The frames that have completed. */
    FrameCounter counter();
}
