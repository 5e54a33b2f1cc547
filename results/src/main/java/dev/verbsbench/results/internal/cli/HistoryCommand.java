package dev.verbsbench.results.internal.cli;

import dev.verbsbench.results.internal.compare.Thresholds;
import dev.verbsbench.results.internal.history.DistinctRuns;
import dev.verbsbench.results.internal.history.History;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.output.HistoryOutput;
import dev.verbsbench.results.internal.output.Notes;
import dev.verbsbench.results.internal.read.Inputs;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code history} command. */
@Command(
        name = "history",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = {
            "Follow many runs through time, and find steps, jumps and rows that have vanished.",
            "Run folders are sorted by their start. If any input is a plain file, all stay in the order given, oldest first."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  history runs/*",
            "  history runs/* --metric paired.ratio --threshold 3%%",
            "  history nightly-*.json --format csv -o history.csv"
        })
public final class HistoryCommand implements Callable<Integer> {
    private static final int NO_RESULTS = 3;

    private static final List<Map.Entry<String, Function<HistoryOutput, String>>> FORMATS = List.of(
            Map.entry("table", HistoryOutput::table),
            Map.entry("csv", HistoryOutput::csv),
            Map.entry("json", HistoryOutput::json),
            Map.entry("markdown", HistoryOutput::markdown));

    @Parameters(arity = "1..*", paramLabel = "INPUT", description = "One run: a run folder or a JMH result file.")
    private List<Path> inputs;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            order = 1,
            description = "table (default) or markdown for the findings; csv or json for every point.")
    private String format = "table";

    @Option(
            names = "--metric",
            paramLabel = "METRIC",
            order = 2,
            description = "The metric to follow (default: primary).")
    private String metric = Metric.PRIMARY;

    @Mixin
    private ThresholdOption threshold;

    @Mixin
    private CommonOptions common;

    @Override
    public Integer call() {
        Function<HistoryOutput, String> render = common.format(format, FORMATS);
        Thresholds thresholds = threshold.thresholds();
        DistinctRuns distinct = DistinctRuns.of(Inputs.readEach(inputs, common.pool));
        List<Run> runs = distinct.runs();
        CommonOptions.requireMetric(runs, metric);
        History history = History.of(runs, metric, thresholds);
        HistoryOutput output = new HistoryOutput(history);
        common.warn(distinct.notes());
        common.warn(Notes.failures(runs));
        thresholds.requireUsed(runs.stream().flatMap(Run::keys).toList());
        if (Set.of("csv", "json").contains(format.toLowerCase(Locale.ROOT))) {
            common.warn(output.tooShort());
        }
        common.print(render.apply(output), inputs);
        return history.series().isEmpty() ? NO_RESULTS : 0;
    }
}
