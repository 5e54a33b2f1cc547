package dev.verbsbench.results.internal.cli;

import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.compare.Policy;
import dev.verbsbench.results.internal.history.History;
import dev.verbsbench.results.internal.io.AtomicFile;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.read.Inputs;
import dev.verbsbench.results.internal.report.Report;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code report INPUT... -o FILE.html [--baseline RUN]}. */
@Command(
        name = "report",
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  report jmh-result.json -o report.html",
            "  report runs/branch --baseline runs/main -o report.html",
            "  report runs/* -o history.html"
        },
        description = "Write one self-contained HTML page with charts. It is not a gate: a regression still exits 0.")
public final class ReportCommand implements Callable<Integer> {

    @Parameters(
            arity = "1..*",
            paramLabel = "INPUT",
            description = "Run folders or JMH result files. Several are a history, and the page is about the last;"
                    + " result files with no row in common are one run.")
    private List<Path> inputs;

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "FILE.html",
            description = "The page to write.")
    private Path output = Path.of("");

    @Option(names = "--baseline", paramLabel = "RUN", description = "Compare with this run folder or result file.")
    private @Nullable Path baseline;

    @Option(names = "--pool", description = "Count a row that comes twice in one input as further forks.")
    private boolean pool;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Override
    public Integer call() {
        // After `-o *.json`, the shell has made the first result file the output.
        if (!output.toString().toLowerCase(Locale.ROOT).matches("(?s).*\\.html?")) {
            throw new BadInputException("will not write a page to " + output + ": give -o a name that ends in .html");
        }
        AtomicFile.write(output, html());
        return 0;
    }

    private String html() {
        List<Run> runs = Inputs.readEach(inputs, pool);
        if (runs.size() == 1) {
            return Report.html(runs.getFirst(), compare(runs.getFirst()));
        }
        History history = History.of(runs);
        boolean parts = runs.stream().allMatch(run -> run.environments().isEmpty())
                && history.series().stream().allMatch(series -> series.points().size() == 1);
        if (parts) {
            Run whole = Inputs.read(inputs, pool);
            return Report.html(whole, compare(whole));
        }
        return Report.html(history, compare(history.runs().getLast()));
    }

    private Optional<Comparison> compare(Run run) {
        return Optional.ofNullable(baseline)
                .map(base -> Comparison.of(Inputs.read(List.of(base), pool), run, Policy.DEFAULT));
    }
}
