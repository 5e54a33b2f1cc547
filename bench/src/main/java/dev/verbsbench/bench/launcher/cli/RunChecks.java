package dev.verbsbench.bench.launcher.cli;

import dev.verbsbench.bench.binding.BindingJar;
import dev.verbsbench.bench.command.Usage;
import dev.verbsbench.bench.launcher.plan.JmhArguments;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bench.launcher.run.DiskSpace;
import dev.verbsbench.bench.launcher.run.JmhOutputs;
import dev.verbsbench.bench.launcher.run.RunOptions;
import dev.verbsbench.bindings.Verbs;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.results.BadInputException;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.ProfilerException;
import org.openjdk.jmh.profile.ProfilerFactory;
import org.openjdk.jmh.runner.options.ProfilerConfig;

/** Finds bad usage that needs no device to show, and that would otherwise spoil a run at its first fork or its very end. */
final class RunChecks {
    private RunChecks() {}

    static void beforePlanning(JmhArguments jmh, RunOptions options) {
        JmhOutputs.of(jmh).forEach(file -> JmhOutputs.requireWritable(file, options.out()));
        Usage.check(() -> {
            jmh.profilers().forEach(RunChecks::requireProfiler);
            Verbs.requireSupportedPlatform();
            DiskSpace.requireTemporary();
            Deadline.limit();
        });
    }

    static void afterPlanning(Plan plan) {
        JmhArguments jmh = plan.jmh();
        int batch = jmh.getMeasurementBatchSize().orElse(1);
        Usage.require(
                Math.max(batch, jmh.getWarmupBatchSize().orElse(1)) <= 1
                        || plan.rows().stream().noneMatch(row -> row.mode() == Mode.SampleTime),
                "in sample mode, JMH would not refill the queues within a batch; use -opi in place of -bs and -wbs");
        if (batch != 1) {
            System.err.println(
                    "Warning: with -bs, JMH's score is for that many operations, while the paired metrics stay per operation.");
        }
        for (BindingJar jar : plan.jars().all()) {
            if (plan.rows().stream().noneMatch(row -> row.binding().equals(jar.label()))) {
                System.err.println("Warning: no selected row uses the binding " + jar.label()
                        + ". It runs the benchmarks of single verbs, unless -p binding= leaves it out.");
            }
        }
        // JMH ignores a pattern that matches nothing, and a gate would then judge less than was meant.
        for (String pattern : jmh.patterns()) {
            if (plan.rows().stream()
                    .map(PlannedRow::benchmark)
                    .noneMatch(Pattern.compile(pattern).asPredicate())) {
                System.err.println("Warning: '" + pattern + "' selects no benchmark; `-l .` lists them.");
            }
        }
    }

    private static void requireProfiler(ProfilerConfig profiler) {
        try {
            ProfilerFactory.getProfilerOrException(profiler);
        } catch (ProfilerException e) {
            String problem = e.getCause() instanceof ClassNotFoundException unknown
                    ? "no profiler is named '" + unknown.getMessage() + "'"
                    : String.valueOf(e.getMessage());
            throw new BadInputException(problem + "\n-lprof lists the profilers");
        }
    }
}
