package dev.verbsbench.bench.launcher.cli;

import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.run.RunOutcome;
import dev.verbsbench.bench.process.ExitStatus;
import dev.verbsbench.results.internal.cli.GateOptions;
import dev.verbsbench.results.internal.cli.LimitOptions;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.output.ComparisonOutput;
import dev.verbsbench.results.internal.read.Inputs;
import dev.verbsbench.results.internal.report.DerivedFiles;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Judges a finished run against {@code --baseline} and the limits, and gives its exit status. With two bindings named and no baseline, the run is its own base. */
final class RunGate {
    @Option(
            names = "--baseline",
            paramLabel = "RUN",
            description = "Compare with an earlier run at the end, and exit as compare does.")
    private @Nullable Path baseline;

    @Mixin
    private GateOptions options;

    @Mixin
    private LimitOptions limits;

    private @Nullable Run base;

    /** Refuses options that fit neither the baseline nor the plan. The baseline is read now, since a link to it may change. */
    void prepare(Plan plan) {
        limits.limits();
        List<RowKey> planned = plan.jvms().all().stream()
                .flatMap(jvm -> plan.rows().stream()
                        .filter(row -> row.jdkNeed(plan.jars().bindings()).isMetBy(jvm))
                        .map(row -> plan.key(row, jvm)))
                .toList();
        if (baseline != null) {
            base = Inputs.read(baseline);
            options.requireFit(base, planned);
        } else if (options.namesBindings()) {
            options.requireFit(planned);
        } else {
            options.requireUnused();
        }
    }

    private boolean compares() {
        return base != null || options.namesBindings();
    }

    private Comparison comparison(Run run) {
        return options.compare(Objects.requireNonNullElse(base, run), run);
    }

    /** The rows of a run under way that more forks could decide. */
    Collection<RowKey> undecided(Run soFar) {
        return compares() ? comparison(soFar).rowsNeedingForks() : List.of();
    }

    int exitStatus(RunOutcome outcome) {
        if (!outcome.measured()) {
            return ExitStatus.FAILED;
        }
        int compared = compares() ? compare(outcome.folder()) : ExitStatus.DONE;
        int status = limits.judge(outcome.folder(), compared);
        // A comparison takes failed rows into account, but only those of its own sides.
        boolean judged = compares()
                && status == compared
                && (status != ExitStatus.DONE || options.policy().allowPartial());
        return outcome.failures().isEmpty() || judged ? status : ExitStatus.FAILED;
    }

    /** Prints the comparison, and keeps it in the run folder. */
    private int compare(Path folder) {
        Run run = Inputs.read(folder);
        Comparison comparison = comparison(run);
        System.out.print("\n" + new ComparisonOutput(comparison).table());
        DerivedFiles.write(folder, run, Optional.of(comparison));
        return comparison.outcome().exitStatus();
    }
}
