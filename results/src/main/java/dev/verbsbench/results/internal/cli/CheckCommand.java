package dev.verbsbench.results.internal.cli;

import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.limit.Limit;
import dev.verbsbench.results.internal.limit.LimitCheck;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.output.CheckOutput;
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

/** The {@code check} command: the gate on fixed limits. */
@Command(
        name = "check",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Hold results against limits on bandwidth, message rate and latency.",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:every limit was met",
            "1:a row missed a limit",
            "2:bad usage or bad input",
            "3:a limit or a row could not be judged, or a run failed or did not finish"
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  check runs/nightly --max-latency p99.9=5us --min-rate 'size=2\\b=5M'",
            "  check ib_write_bw.txt --min-bandwidth 'size=65536=90Gbit/s'"
        })
public final class CheckCommand implements Callable<Integer> {
    private static final String TABLE = "table";

    private static final List<Map.Entry<String, Function<CheckOutput, String>>> FORMATS = List.of(
            Map.entry(TABLE, CheckOutput::table),
            Map.entry("csv", CheckOutput::csv),
            Map.entry("json", CheckOutput::json),
            Map.entry("markdown", CheckOutput::markdown));

    @Parameters(
            arity = "1..*",
            paramLabel = "INPUT",
            description = "A run folder, a JMH result file or perftest's output. Each is judged on its own.")
    private List<Path> inputs;

    @Mixin
    private LimitOptions options;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            order = 1,
            description = "table (default), csv, json or markdown.")
    private String format = TABLE;

    @Mixin
    private CommonOptions common;

    @Override
    public Integer call() {
        Function<CheckOutput, String> render = common.format(format, FORMATS);
        List<Limit> limits = options.limits();
        if (limits.isEmpty()) {
            throw new BadInputException("check needs a limit: --min-bandwidth, --min-rate or --max-latency");
        }
        LimitCheck check = LimitCheck.of(Run.withDistinctLabels(Inputs.readEach(inputs, common.pool)), limits);
        CheckOutput output = new CheckOutput(check);
        common.warn(check.warnings());
        common.print(render.apply(output), inputs);
        if (check.result() != LimitCheck.Result.MET && (common.printsToFile() || !format.equalsIgnoreCase(TABLE))) {
            common.tell(output.conclusion());
        }
        return check.result().exitStatus();
    }
}
