package dev.verbsbench.results.internal.cli;

import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.compare.Policy;
import dev.verbsbench.results.internal.compare.Sides;
import dev.verbsbench.results.internal.model.Row;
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
            names = "--base-binding",
            paramLabel = "NAME",
            order = 24,
            description = "Take only this binding's rows from the base, and judge --new-binding against them.")
    private @Nullable String baseBinding;

    @Option(
            names = "--new-binding",
            paramLabel = "NAME",
            order = 25,
            description = "Take only this binding's rows from the new side. Both sides may be one run.")
    private @Nullable String newBinding;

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
            description = "Judge rows that were measured on different devices, or over different paths.")
    private boolean allowDifferentDevices;

    /** Refuses bad syntax. */
    public Policy policy() {
        return new Policy(
                threshold.thresholds(), gateOn, allMetrics, strict, allowMissing, allowPartial, allowDifferentDevices);
    }

    /** Whether one binding is judged against another, for which a single run can be both sides. Refuses a name on one side only. */
    public boolean namesBindings() {
        return sides().namesBindings();
    }

    private Sides sides() {
        return new Sides(
                new Sides.Side(name("--base-jdk", baseJdk), name("--base-binding", baseBinding)),
                new Sides.Side(name("--new-jdk", newJdk), name("--new-binding", newBinding)));
    }

    private static String name(String option, @Nullable String given) {
        return given == null ? "" : Sides.requireName(option, given);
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
        sides().base()
                .requireIn(base.source(), base.rows().stream().map(Row::key).toList());
        sides().next().requireIn("this run", planned);
        Policy policy = policy();
        policy.gateOn().forEach(metric -> CommonOptions.requireMetric(List.of(base), metric));
        policy.thresholds()
                .requireUsed(Stream.concat(base.keys(), planned.stream()).toList());
    }

    /** The same for a run that is to be both sides. */
    public void requireFit(List<RowKey> planned) {
        sides().base().requireIn("this run", planned);
        sides().next().requireIn("this run", planned);
        sides().requireApartIn("this run", planned);
        policy().thresholds().requireUsed(planned);
    }

    /** Refuses options that fit neither run, then compares. */
    Comparison checkAndCompare(Run base, Run next) {
        sides().requireIn(base, next);
        Policy policy = policy();
        policy.gateOn().forEach(metric -> CommonOptions.requireMetric(List.of(base, next), metric));
        policy.thresholds().requireUsed(Stream.concat(base.keys(), next.keys()).toList());
        return compare(base, next);
    }

    public Comparison compare(Run base, Run next) {
        return Comparison.of(base, next, policy(), sides());
    }
}
