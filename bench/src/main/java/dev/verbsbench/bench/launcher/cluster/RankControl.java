package dev.verbsbench.bench.launcher.cluster;

import dev.verbsbench.fixtures.PeerAddress;

/** What rank 0 can have a rank do, itself included. A rank that cannot, or is gone, throws a FixtureException. */
interface RankControl {
    /** Starts a server that listens on this address alone, and returns its port. */
    int serve(String address);

    void stopServing();

    /**
     * Measures the plan.
     *
     * @param folder the run folder to write, relative to the shared one, which hosts may mount in different places
     * @return the first row's failure, or empty
     */
    String measure(PeerAddress server, String folder);
}
