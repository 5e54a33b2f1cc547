package dev.verbsbench.results.internal.cli;

import picocli.CommandLine.Option;

/** {@code --help}, without the {@code --version} that picocli's own mixin adds. */
final class HelpOption {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            order = 99,
            description = "Show this help.")
    boolean help;
}
