package dev.verbsbench.results.internal.cli;

import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.compare.Thresholds;
import dev.verbsbench.results.internal.history.DistinctRuns;
import dev.verbsbench.results.internal.history.History;
import dev.verbsbench.results.internal.io.AtomicFile;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.output.Notes;
import dev.verbsbench.results.internal.read.Inputs;
import dev.verbsbench.results.internal.report.Report;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code report INPUT... -o FILE.html [--baseline RUN]}. */
@Command(
        name = "report",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = "%nExamples:%n",
        footer = {
            "  report jmh-result.json -o report.html",
            "  report runs/branch --baseline runs/main -o report.html",
            "  report runs/* -o history.html"
        },
        description = "Write one self-contained HTML page with charts. It is not a gate: a regression still exits 0.")
public final class ReportCommand implements Callable<Integer> {

    @Spec
    private CommandSpec spec;

    @Parameters(
            arity = "1..*",
            paramLabel = "INPUT",
            description = "Run folders or JMH result files. Several are a history, and the page is about the last;"
                    + " result files with no row in common are one run.")
    private List<Path> inputs;

    @Option(
            names = {"-o", "--output"},
            required = true,
            order = 1,
            paramLabel = "FILE.html",
            description = "The page to write.")
    private Path output = Path.of("");

    @Option(
            names = "--baseline",
            order = 2,
            paramLabel = "RUN",
            description = "Compare with this run folder or result file.")
    private @Nullable Path baseline;

    @Mixin
    private GateOptions gate;

    @Option(names = "--pool", order = 91, description = "Count a row that comes twice in one input as further forks.")
    private boolean pool;

    @Mixin
    HelpOption help = new HelpOption();

    @Override
    public Integer call() {
        // After `-o *.json`, the shell has made the first result file the output.
        if (!output.toString().toLowerCase(Locale.ROOT).matches("(?s).*\\.html?")) {
            throw new BadInputException("will not write a page to " + output + ": give -o a name that ends in .html");
        }
        if (Inputs.contain(
                Stream.concat(inputs.stream(), Stream.ofNullable(baseline)).toList(), output)) {
            throw new BadInputException("-o " + output + " would overwrite an input; name another file");
        }
        if (baseline == null && !gate.namesBindings()) {
            gate.requireUnused("--threshold");
        }
        AtomicFile.write(output, html(gate.policy().thresholds()));
        return 0;
    }

    private String html(Thresholds thresholds) {
        DistinctRuns distinct = DistinctRuns.of(Inputs.readEach(inputs, pool));
        List<Run> runs = distinct.runs();
        spec.commandLine().getErr().print(Notes.warnings(distinct.notes()));
        spec.commandLine().getErr().flush();
        if (baseline == null) {
            thresholds.requireUsed(runs.stream().flatMap(Run::keys).toList());
        }
        if (runs.size() == 1) {
            return Report.html(runs.getFirst(), compare(runs.getFirst()));
        }
        History history = History.of(runs, Metric.PRIMARY, thresholds);
        boolean parts = runs.stream().allMatch(run -> run.environments().isEmpty())
                && history.series().stream().allMatch(series -> series.points().size() == 1);
        if (parts) {
            Run whole =
                    Inputs.read(runs.stream().map(run -> Path.of(run.source())).toList(), pool);
            return Report.html(whole, compare(whole));
        }
        return Report.html(history, compare(history.runs().getLast()));
    }

    private Optional<Comparison> compare(Run run) {
        return Optional.ofNullable(baseline)
                .map(base -> Inputs.read(List.of(base), pool))
                .or(() -> Optional.of(run).filter(_ -> gate.namesBindings()))
                .map(base -> gate.checkAndCompare(base, run));
    }
}
