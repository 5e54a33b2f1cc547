package dev.verbsbench.results.internal.cli;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.output.Exports;
import dev.verbsbench.results.internal.output.Notes;
import dev.verbsbench.results.internal.output.OverheadOutput;
import dev.verbsbench.results.internal.output.RunTables;
import dev.verbsbench.results.internal.output.SummaryOutput;
import dev.verbsbench.results.internal.read.Inputs;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code summarize} command. */
@Command(
        name = "summarize",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Summarize results, with intervals over forks.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  summarize runs/nightly",
            "  summarize jmh-result.json --format csv -o summary.csv",
            "  summarize monday.json tuesday.json --pool",
            "  summarize runs/nightly --format bencher"
        })
public final class SummarizeCommand implements Callable<Integer> {
    private static final int NO_RESULTS = 3;

    private static final List<Map.Entry<String, Function<Run, String>>> OVERHEAD = List.of(
            Map.entry("table", run -> new OverheadOutput(run).table()),
            Map.entry("csv", run -> new OverheadOutput(run).csv()),
            Map.entry("json", run -> new OverheadOutput(run).json()),
            Map.entry("markdown", run -> new OverheadOutput(run).markdown()));

    @Parameters(
            arity = "1..*",
            paramLabel = "INPUT",
            description =
                    "A run folder, or JMH's JSON, CSV, SCSV, text table or console log, or perftest's or pingpong's output.")
    private List<Path> inputs;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            order = 1,
            description = "table (default), csv, json, markdown, github-action-benchmark or bencher.")
    private String format = "table";

    @Option(names = "--overhead", order = 2, description = "Print only what each binding adds to C.")
    private boolean overhead;

    @Option(
            names = "--all-scores",
            order = 3,
            description = "In a table, also show the unpaired scores of paired rows, and the gap.* metrics.")
    private boolean allScores;

    @Mixin
    private CommonOptions common;

    @Override
    public Integer call() {
        Function<Run, String> render = common.format(format, overhead ? OVERHEAD : summaryFormats());
        Run run = Inputs.read(inputs, common.pool);
        if (overhead) {
            CommonOptions.requireMetric(List.of(run), Metric.PAIRED_RATIO);
        }
        common.warn(Notes.failures(List.of(run)));
        common.print(render.apply(run), inputs);
        return run.rows().isEmpty() ? NO_RESULTS : 0;
    }

    private List<Map.Entry<String, Function<Run, String>>> summaryFormats() {
        return List.of(
                Map.entry("table", run -> RunTables.table(run, allScores)),
                Map.entry("csv", run -> new SummaryOutput(run).csv()),
                Map.entry("json", run -> new SummaryOutput(run).json()),
                Map.entry("markdown", run -> RunTables.markdown(run, allScores)),
                Map.entry("github-action-benchmark", Exports::githubActionBenchmark),
                Map.entry("bencher", Exports::bencher));
    }
}
