package dev.verbsbench.results;

/** What a comparison says about one metric of one benchmark. The first that applies is given. */
public enum Verdict {
    /** Only the new side has it. */
    ADDED,
    /** Only the base has it. */
    MISSING,
    /** The units do not convert, the devices differ, or the base has no score. */
    INCOMPARABLE,
    /** A side has fewer than two forks, so there is a ratio but no interval. */
    UNREPLICATED,
    /** Significantly worse, by more than the threshold. */
    REGRESSED,
    /** Significantly better, by more than the threshold. */
    IMPROVED,
    /** The whole 95% interval lies inside the threshold. */
    EQUIVALENT,
    /** The forks cannot tell. */
    INCONCLUSIVE
}
