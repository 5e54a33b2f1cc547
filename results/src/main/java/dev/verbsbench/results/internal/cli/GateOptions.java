package dev.verbsbench.results.internal.cli;

import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.compare.Policy;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of the gate, which {@code compare}, {@code report --baseline} and a run with {@code --baseline} share. */
public final class GateOptions {
    @Spec(Spec.Target.SELF)
    private CommandSpec own;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Mixin
    private ThresholdOption threshold;

    @Option(
            names = "--gate-on",
            paramLabel = "METRIC",
            split = ",",
            order = 11,
            description =
                    "The metrics to judge, such as primary,gc.alloc.rate.norm or paired.instructions (default: the instructions, paired time and allocation of a paired row, and otherwise primary).")
    private List<String> gateOn = new ArrayList<>();

    @Option(
            names = "--strict",
            order = 12,
            description = "Pass only if every row is shown to be no worse than its threshold; otherwise exit 3.")
    private boolean strict;

    @Option(
            names = "--all-metrics",
            order = 13,
            description = "Show verdicts for the other metrics too, without gating on them.")
    private boolean allMetrics;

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
            names = "--allow-missing",
            order = 30,
            description = "Pass without the base's rows that were removed on purpose.")
    private boolean allowMissing;

    @Option(
            names = "--allow-partial",
            order = 31,
            description = "Let a run that failed, was interrupted or skipped rows pass on the rows that it has.")
    private boolean allowPartial;

    @Option(
            names = "--allow-different-devices",
            order = 32,
            description = "Judge rows that were measured on different devices.")
    private boolean allowDifferentDevices;

    /** Refuses bad syntax. */
    public Policy policy() {
        return new Policy(
                threshold.thresholds(), gateOn, allMetrics, strict, allowMissing, allowPartial, allowDifferentDevices);
    }

    /** For a command that was given no baseline. */
    public void requireUnused(String... except) {
        for (OptionSpec option : own.options()) {
            String name = option.longestName();
            if (command.commandLine().getParseResult().hasMatchedOption(name)
                    && !List.of(except).contains(name)) {
                throw new BadInputException(name + " needs a run to judge against; add --baseline RUN");
            }
        }
    }

    /** Refuses, before anything is measured, options that fit neither the base nor the rows to come. */
    public void requireFit(Run base, List<RowKey> planned) {
        requireJdk(baseJdk, base.source(), base.jdks());
        requireJdk(
                newJdk, "this run", planned.stream().map(RowKey::jdk).distinct().toList());
        Policy policy = policy();
        policy.gateOn().forEach(metric -> CommonOptions.requireMetric(List.of(base), metric));
        policy.thresholds()
                .requireUsed(Stream.concat(base.keys(), planned.stream()).toList());
    }

    /** Refuses options that fit neither run, then compares. */
    Comparison checkAndCompare(Run base, Run next) {
        requireJdk(baseJdk, base.source(), base.jdks());
        requireJdk(newJdk, next.source(), next.jdks());
        Policy policy = policy();
        policy.gateOn().forEach(metric -> CommonOptions.requireMetric(List.of(base, next), metric));
        policy.thresholds().requireUsed(Stream.concat(base.keys(), next.keys()).toList());
        return compare(base, next);
    }

    public Comparison compare(Run base, Run next) {
        return Comparison.of(only(baseJdk, base), only(newJdk, next), policy());
    }

    private static void requireJdk(@Nullable String jdk, String source, List<String> jdks) {
        if (jdk != null && !jdks.contains(jdk)) {
            throw new BadInputException(source + " has no rows of the JDK '" + jdk + "'; its JDKs are " + jdks);
        }
    }

    private static Run only(@Nullable String jdk, Run run) {
        return jdk == null
                ? run
                : run.withRows(run.rows().stream()
                        .filter(row -> row.key().jdk().equals(jdk))
                        .toList());
    }
}
