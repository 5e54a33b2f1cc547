package dev.verbsbench.bench.launcher.cli;

/** What the jar exits with. */
final class ExitStatus {
    static final int DONE = 0;
    static final int LIMIT_MISSED = 1;
    static final int BAD_USAGE = 2;
    static final int FAILED = 3;

    private ExitStatus() {}
}
