package dev.verbsbench.results.internal.cli;

import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.Outcome;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.output.ComparisonOutput;
import dev.verbsbench.results.internal.output.JunitXml;
import dev.verbsbench.results.internal.output.OutcomeText;
import dev.verbsbench.results.internal.read.Inputs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code compare} command: the regression CSV and the gate. */
@Command(
        name = "compare",
        sortOptions = false,
        customSynopsis = {
            "${COMMAND-FULL-NAME} [OPTIONS] BASE NEW",
            "       ${COMMAND-FULL-NAME} [OPTIONS] --base INPUT... --new INPUT..."
        },
        description = "Judge new results against a base, and fail on a regression.",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:passed: every gated row was judged, and none looks much worse",
            "1:regressed: a row, or the suite as a whole",
            "2:bad usage or bad input",
            "3:undecided: a row could not be judged or cleared, or a run is not whole"
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  compare runs/main runs/branch",
            "  compare old.json new.json --format csv -o regressions.csv",
            "  compare old.json new.json --threshold 3%% --threshold 'Registration=15%%'",
            "  compare old.json new.json --gate-on primary,gc.alloc.rate.norm",
            "  compare runs/main runs/branch --format markdown",
            "  compare runs/a runs/a --base-binding OLD --new-binding NEW",
            "  compare --base a1.json a2.json --new b1.json b2.json --pool"
        })
public final class CompareCommand implements Callable<Integer> {
    private static final String TABLE = "table";

    private static final List<Map.Entry<String, Function<Comparison, String>>> FORMATS = List.of(
            Map.entry(TABLE, comparison -> new ComparisonOutput(comparison).table()),
            Map.entry("csv", comparison -> new ComparisonOutput(comparison).csv()),
            Map.entry("json", comparison -> new ComparisonOutput(comparison).json()),
            Map.entry("markdown", comparison -> new ComparisonOutput(comparison).markdown()),
            Map.entry("junit", JunitXml::of));

    @Parameters(
            paramLabel = "BASE NEW",
            hideParamSyntax = true,
            description = "Each a run folder, or JMH's JSON, CSV, SCSV, text table or console log.")
    private List<Path> sides = new ArrayList<>();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            order = 1,
            description = "table (default), csv, json, markdown or junit.")
    private String format = TABLE;

    @Mixin
    private GateOptions gate;

    @Option(
            names = "--base",
            arity = "1..*",
            paramLabel = "INPUT",
            order = 20,
            description = "Several inputs in place of BASE.")
    private List<Path> baseInputs = new ArrayList<>();

    @Option(
            names = "--new",
            arity = "1..*",
            paramLabel = "INPUT",
            order = 21,
            description = "Several inputs in place of NEW.")
    private List<Path> newInputs = new ArrayList<>();

    @Mixin
    private CommonOptions common;

    @Override
    public Integer call() {
        Function<Comparison, String> render = common.format(format, FORMATS);
        if (sides.size() != (baseInputs.isEmpty() ? 1 : 0) + (newInputs.isEmpty() ? 1 : 0)) {
            throw new BadInputException(
                    "compare takes two inputs, BASE and NEW; for more, use --base INPUT... --new INPUT...");
        }
        List<Path> basePaths = baseInputs.isEmpty() ? List.of(sides.getFirst()) : baseInputs;
        List<Path> newPaths = newInputs.isEmpty() ? List.of(sides.getLast()) : newInputs;
        Comparison comparison =
                gate.checkAndCompare(Inputs.read(basePaths, common.pool), Inputs.read(newPaths, common.pool));
        common.print(
                render.apply(comparison),
                Stream.concat(basePaths.stream(), newPaths.stream()).toList());
        if (common.printsToFile() || !format.equalsIgnoreCase(TABLE)) {
            common.tell(comparison.outcome() == Outcome.PASSED ? "" : new OutcomeText(comparison).plain());
            common.warn(comparison.warnings());
        }
        return comparison.outcome().exitStatus();
    }
}
