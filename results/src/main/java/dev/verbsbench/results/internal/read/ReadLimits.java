package dev.verbsbench.results.internal.read;

/** The largest inputs that are read. Each is far above what JMH writes, and docs/results.md lists them. */
final class ReadLimits {
    static final long JSON_BYTES = 512L << 20;
    static final int TEXT_CHARACTERS = 64 << 20;
    static final int LINES = 1_000_000;
    static final int LINE_LENGTH = 100_000;
    static final int NESTING = 32;
    static final int ROWS = 200_000;
    static final int PARAMETERS = 200;
    static final int TOKENS_PER_ROW = 4_000_000;

    /** Larger scores are damage, and their squares would overflow. */
    static final double MAGNITUDE = 1e100;

    private ReadLimits() {}

    /** To be called before each further row, with the number read so far. */
    static void checkRows(int rows, Location location) {
        if (rows >= ROWS) {
            throw location.refuse("past the limit of " + ROWS + " rows; split the file");
        }
    }

    static void checkParameters(int parameters, Location location) {
        if (parameters > PARAMETERS) {
            throw location.refuse("past the limit of " + PARAMETERS + " parameters");
        }
    }
}
