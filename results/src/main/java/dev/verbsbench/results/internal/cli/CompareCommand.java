package dev.verbsbench.results.internal.cli;

import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.compare.Outcome;
import dev.verbsbench.results.internal.compare.Policy;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.output.ComparisonOutput;
import dev.verbsbench.results.internal.output.JunitXml;
import dev.verbsbench.results.internal.read.Inputs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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
            "0:no regression found",
            "1:a regression or, with --strict, a row that was not cleared",
            "2:bad usage or bad input",
            "3:nothing could be judged, or a run failed or did not finish"
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  compare runs/main runs/branch",
            "  compare old.json new.json --format csv -o regressions.csv",
            "  compare old.json new.json --threshold 3%% --threshold 'Registration=15%%'",
            "  compare old.json new.json --gate-on primary,gc.alloc.rate.norm",
            "  compare runs/main runs/branch --gate-on paired.ratio",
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
    private ThresholdOption threshold;

    @Option(
            names = "--strict",
            order = 11,
            description =
                    "Also fail on INCONCLUSIVE, UNREPLICATED, MISSING, INCOMPARABLE and rows that were cut short.")
    private boolean strict;

    @Option(
            names = "--gate-on",
            paramLabel = "METRIC",
            split = ",",
            order = 12,
            description =
                    "The metrics to judge (default: primary). paired.ratio, the ratio to C, suits CI on changing machines.")
    private List<String> gateOn = new ArrayList<>();

    @Option(
            names = "--all-metrics",
            order = 13,
            description = "Show verdicts for the other metrics too, without gating on them.")
    private boolean allMetrics;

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

    @Option(
            names = "--base-jdk",
            paramLabel = "LABEL",
            order = 22,
            description = "Take only this JDK's rows from the base.")
    private @Nullable String baseJdk;

    @Option(
            names = "--new-jdk",
            paramLabel = "LABEL",
            order = 23,
            description = "Take only this JDK's rows from the new side.")
    private @Nullable String newJdk;

    @Option(
            names = "--allow-different-devices",
            order = 30,
            description = "Judge rows that were measured on different devices.")
    private boolean allowDifferentDevices;

    @Option(
            names = "--allow-partial",
            order = 31,
            description = "Let a failed or interrupted run pass on the rows that it has.")
    private boolean allowPartial;

    @Mixin
    private CommonOptions common;

    @Override
    public Integer call() {
        Function<Comparison, String> render = common.format(format, FORMATS);
        Policy policy = new Policy(
                threshold.thresholds(),
                gateOn.isEmpty() ? Policy.DEFAULT.gateOn() : gateOn,
                allMetrics,
                strict,
                allowDifferentDevices,
                allowPartial);
        if (sides.size() != (baseInputs.isEmpty() ? 1 : 0) + (newInputs.isEmpty() ? 1 : 0)) {
            throw new BadInputException(
                    "compare takes two inputs, BASE and NEW; for more, use --base INPUT... --new INPUT...");
        }
        List<Path> basePaths = baseInputs.isEmpty() ? List.of(sides.getFirst()) : baseInputs;
        List<Path> newPaths = newInputs.isEmpty() ? List.of(sides.getLast()) : newInputs;
        Run base = read(basePaths, baseJdk);
        Run next = read(newPaths, newJdk);
        policy.gateOn().forEach(metric -> Inputs.requireMetric(List.of(base, next), metric));
        Comparison comparison = Comparison.of(base, next, policy);
        common.warn(comparison.warnings());
        common.print(
                render.apply(comparison),
                Stream.concat(basePaths.stream(), newPaths.stream()).toList());
        Outcome outcome = comparison.outcome();
        if (outcome != Outcome.PASSED && (common.printsToFile() || !format.equalsIgnoreCase(TABLE))) {
            common.tell(outcome.message() + "\n");
        }
        return outcome.exitStatus();
    }

    private Run read(List<Path> inputs, @Nullable String jdk) {
        Run run = Inputs.read(inputs, common.pool);
        if (jdk == null) {
            return run;
        }
        if (!run.jdks().contains(jdk)) {
            throw new BadInputException(
                    run.source() + " has no rows of the JDK '" + jdk + "'; its JDKs are " + run.jdks());
        }
        return run.withRows(
                run.rows().stream().filter(row -> row.key().jdk().equals(jdk)).toList());
    }
}
