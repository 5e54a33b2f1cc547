package dev.verbsbench.bench.launcher.cli;

import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.results.Outcome;
import dev.verbsbench.results.internal.cli.GateOptions;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.model.Mode;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.output.ComparisonOutput;
import dev.verbsbench.results.internal.read.Inputs;
import dev.verbsbench.results.internal.report.DerivedFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The gate of a run with {@code --baseline}. The baseline is read before the run, so a link may move on meanwhile. */
final class BaselineGate {
    private final GateOptions options;
    private final Run base;

    /** Refuses a baseline that cannot be read, and options that fit neither it nor the plan. */
    BaselineGate(Path baseline, GateOptions options, Plan plan) {
        this.options = options;
        this.base = Inputs.read(baseline);
        List<RowKey> planned = plan.jvms().all().stream()
                .flatMap(jvm -> plan.rows().stream()
                        .map(row -> new RowKey(
                                row.benchmark(),
                                Mode.parse(row.mode().shortLabel()).orElseThrow(),
                                row.threads(plan.threads()),
                                row.params(),
                                jvm.label())))
                .toList();
        options.requireFit(base, planned);
    }

    /** Prints the comparison, and keeps it in the run folder. */
    Outcome judge(Path folder) {
        Run run = Inputs.read(folder);
        Comparison comparison = options.compare(base, run);
        System.out.print("\n" + new ComparisonOutput(comparison).table());
        DerivedFiles.write(folder, run, Optional.of(comparison));
        return comparison.outcome();
    }
}
