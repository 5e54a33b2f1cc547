package dev.verbsbench.bench.process;

/** What the jar exits with. */
public final class ExitStatus {
    public static final int DONE = 0;
    public static final int LIMIT_MISSED = 1;
    public static final int BAD_USAGE = 2;
    public static final int FAILED = 3;

    private ExitStatus() {}
}
