package dev.verbsbench.results.internal.cli;

import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.io.AtomicFile;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.output.Notes;
import dev.verbsbench.results.internal.read.Inputs;
import dev.verbsbench.results.internal.table.Text;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that every result command has, and the printing that they control. */
final class CommonOptions {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            order = 90,
            description = "Write to this file, atomically, instead of standard output.")
    private @Nullable Path output;

    @Option(
            names = "--pool",
            order = 91,
            description = "Count a row that comes more than once as further forks, instead of refusing it.")
    boolean pool;

    @Mixin
    HelpOption help = new HelpOption();

    /** Picks by the value of --format, before any input is read. */
    <T> T format(String name, List<Map.Entry<String, T>> formats) {
        return formats.stream()
                .filter(format -> format.getKey().equalsIgnoreCase(name))
                .findFirst()
                .map(Map.Entry::getValue)
                .orElseThrow(() -> new ParameterException(
                        command.commandLine(),
                        "--format " + name + " is none of "
                                + formats.stream().map(Map.Entry::getKey).collect(Collectors.joining(", "))));
    }

    void print(String result, List<Path> inputs) {
        if (output == null) {
            PrintWriter out = command.commandLine().getOut();
            out.print(result);
            // System.out hides a write error even from a writer around it.
            if (out.checkError() || System.out.checkError()) {
                throw new BadInputException("cannot write to standard output; the result is incomplete");
            }
        } else if (Inputs.contain(inputs, output)) {
            throw new BadInputException("-o " + output + " would overwrite an input; name another file");
        } else {
            AtomicFile.write(output, result);
        }
    }

    /** Refuses a metric that no row has, unless there are no rows at all. */
    static void requireMetric(List<Run> runs, String metric) {
        List<String> names = runs.stream()
                .flatMap(run -> run.rows().stream())
                .flatMap(row -> row.metrics().stream())
                .map(Metric::name)
                .distinct()
                .toList();
        if (!names.isEmpty() && !names.contains(Metric.named(metric))) {
            throw new BadInputException(Text.printable(runs.getLast().source() + ": no row has the metric '" + metric
                    + "'; the metrics are " + String.join(", ", names)));
        }
    }

    boolean printsToFile() {
        return output != null;
    }

    void warn(List<String> warnings) {
        tell(Notes.warnings(warnings));
    }

    void tell(String text) {
        command.commandLine().getErr().print(text);
        command.commandLine().getErr().flush();
    }
}
