package dev.verbsbench.results.internal.history;

/**
 * One thing that a history says about a series. Every format shows these.
 *
 * @param index the point that it is about: the first at a new level, or else the last
 * @param fromLabel the run before the change, or empty
 * @param toLabel the run after it, or empty
 * @param before the median of the level before, or NaN
 * @param after the median of the new level, or NaN
 * @param p NaN unless it is a step
 */
public record HistoryFinding(
        FindingType kind, int index, String fromLabel, String toLabel, double before, double after, double p) {
    /** A series has steps, jumps or MISSING, or else one of the last two. */
    public enum FindingType {
        REGRESSED("REGRESSED"),
        IMPROVED("IMPROVED"),
        JUMP_WORSE("JUMP WORSE"),
        JUMP_BETTER("JUMP BETTER"),
        /** The last run does not have it. */
        MISSING("MISSING"),
        TOO_SHORT("too short"),
        /** Searched up to the last run, and steady. */
        NONE("none");

        private final String word;

        FindingType(String word) {
            this.word = word;
        }

        public String word() {
            return word;
        }

        /** A lasting change that the test has confirmed. */
        public boolean isStep() {
            return this == REGRESSED || this == IMPROVED;
        }

        /** A large change with too few runs on one side to confirm it. */
        public boolean isJump() {
            return this == JUMP_WORSE || this == JUMP_BETTER;
        }
    }

    static HistoryFinding withoutLevels(FindingType kind, int index, String fromLabel, String toLabel) {
        return new HistoryFinding(kind, index, fromLabel, toLabel, Double.NaN, Double.NaN, Double.NaN);
    }

    /** Whether something happened between two runs. */
    public boolean isChange() {
        return kind != FindingType.TOO_SHORT && kind != FindingType.NONE;
    }

    /** The labels of the runs around a change, or empty. */
    public String between(String separator) {
        return isChange() ? fromLabel + separator + toLabel : "";
    }

    /** After over before; NaN if that is not positive. */
    public double ratio() {
        return before > 0 ? after / before : Double.NaN;
    }
}
