package dev.verbsbench.bench.launcher.cli;

/** How a command that reads no result files prints its own. */
enum Format {
    TABLE,
    CSV,
    JSON
}
