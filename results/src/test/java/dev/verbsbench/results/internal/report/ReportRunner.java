package dev.verbsbench.results.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.results.internal.cli.ReportCommand;
import java.nio.file.Path;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Runs the report command as the jar does, but lets its exceptions out. */
final class ReportRunner {
    private ReportRunner() {}

    static Path report(Path page, Object... arguments) {
        ReportCommand command = new ReportCommand();
        new CommandLine(command)
                .parseArgs(Stream.concat(Stream.of("-o", page), Stream.of(arguments))
                        .map(Object::toString)
                        .toArray(String[]::new));
        assertThat(command.call()).isZero();
        return page;
    }
}
