package dev.verbsbench.bench.command;

/** How a command that reads no result files prints its own. */
public enum Format {
    TABLE,
    CSV,
    JSON
}
