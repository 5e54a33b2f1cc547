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
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Judges a finished run against {@code --baseline} and the limits, and gives its exit status. */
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
        if (baseline == null) {
            options.requireUnused();
            return;
        }
        base = Inputs.read(baseline);
        List<RowKey> planned = plan.jvms().all().stream()
                .flatMap(jvm -> plan.rows().stream().map(row -> plan.key(row, jvm)))
                .toList();
        options.requireFit(base, planned);
    }

    /** The rows of a run under way that more forks could decide. */
    Collection<RowKey> undecided(Run soFar) {
        return base == null ? List.of() : options.compare(base, soFar).rowsNeedingForks();
    }

    int exitStatus(RunOutcome outcome) {
        if (!outcome.measured()) {
            return ExitStatus.FAILED;
        }
        int compared = base == null ? ExitStatus.DONE : compare(base, outcome.folder());
        int status = limits.judge(outcome.folder(), compared);
        // A comparison has taken the failed rows into account already.
        return outcome.failures().isEmpty() || (base != null && status == compared) ? status : ExitStatus.FAILED;
    }

    /** Prints the comparison, and keeps it in the run folder. */
    private int compare(Run before, Path folder) {
        Run run = Inputs.read(folder);
        Comparison comparison = options.compare(before, run);
        System.out.print("\n" + new ComparisonOutput(comparison).table());
        DerivedFiles.write(folder, run, Optional.of(comparison));
        return comparison.outcome().exitStatus();
    }
}
