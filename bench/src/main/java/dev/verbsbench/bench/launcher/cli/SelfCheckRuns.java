package dev.verbsbench.bench.launcher.cli;

import dev.verbsbench.bench.fork.InjectedCost;
import dev.verbsbench.bench.launcher.plan.JmhArguments;
import dev.verbsbench.bench.launcher.plan.Jvm;
import dev.verbsbench.bench.launcher.plan.Jvms;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.run.BenchmarkRun;
import dev.verbsbench.bench.launcher.run.RunOptions;
import dev.verbsbench.bench.launcher.run.RunOutcome;
import dev.verbsbench.bench.launcher.run.RunTarget;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.compare.Policy;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.read.Inputs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A baseline of one row, and further runs of it that the default gate judges against the baseline. */
final class SelfCheckRuns {
    /** Instructions are counted in a row's first forks, so further ones could not change their verdict. */
    private static final int FORKS_FOR_COUNTS = 3;

    private final @Nullable Path out;
    private final @Nullable Integer forks;
    private int repeat = 1;
    private Run baseline;
    private @Nullable Run nextBaseline;

    /** A run's row, with what the gate made of it. */
    record Judged(Row row, Comparison comparison) {}

    /** Measures the first baseline. Without {@code forks}, each run chooses their number as any other would. */
    SelfCheckRuns(@Nullable Path out, @Nullable Integer forks) {
        this.out = out;
        this.forks = forks;
        baseline = measure(
                out == null ? null : out.resolve("baseline"), forks, InjectedCost.NONE, UnaryOperator.identity());
    }

    Row baseline() {
        return baseline.rows().getFirst();
    }

    Judged judge(String name, InjectedCost cost) {
        Run run = measure(
                out == null ? null : out.resolve("run-" + repeat).resolve(name),
                forks == null && cost.instructions() > 0 ? Integer.valueOf(FORKS_FOR_COUNTS) : forks,
                cost,
                target -> target.gatedBy(soFar -> compare(soFar).rowsNeedingForks()));
        if (nextBaseline == null && cost.equals(InjectedCost.NONE)) {
            nextBaseline = run;
        }
        return new Judged(run.rows().getFirst(), compare(run));
    }

    /** The first unchanged run of this repeat becomes the baseline. */
    void nextRepeat() {
        repeat++;
        baseline = Objects.requireNonNull(nextBaseline);
        nextBaseline = null;
    }

    /** The process keeps one CPU busy, and ends by itself if this one is killed. */
    static <T> T besideBusyProcess(Supplier<T> work) {
        Process busy;
        try {
            busy = new ProcessBuilder("/bin/sh", "-c", "while kill -0 $PPID; do :; done").start();
        } catch (IOException e) {
            throw new FixtureException("cannot start a busy process: " + e.getMessage(), e);
        }
        try {
            return work.get();
        } finally {
            busy.destroyForcibly();
        }
    }

    private Comparison compare(Run run) {
        return Comparison.of(baseline, run, Policy.DEFAULT);
    }

    private static Run measure(
            @Nullable Path folder, @Nullable Integer forks, InjectedCost cost, UnaryOperator<RunTarget> gate) {
        List<String> arguments = new ArrayList<>(List.of("--device=builtin", "--suite=quick", "--label=self-check"));
        if (folder != null) {
            arguments.add("--out=" + folder);
        }
        RunOptions options = RunOptions.parse(arguments);
        List<String> row = new ArrayList<>(List.of("PostPoll", "-p", "binding=ffm"));
        if (forks != null) {
            row.addAll(List.of("-f", String.valueOf(forks)));
        }
        Plan plain = options.plan(JmhArguments.parse(row), row);
        Jvm jvm = plain.jvms().baseline().with(cost);
        Plan plan = new Plan(
                plain.jmh(),
                plain.suite(),
                false,
                plain.rows(),
                new Jvms(List.of(jvm), jvm),
                plain.jars(),
                plain.seed());
        RunOutcome outcome = BenchmarkRun.start(plan, options, gate.apply(RunTarget.of(options)), null, System.err);
        outcome.notes().forEach(System.err::println);
        if (!outcome.measured() || !outcome.failures().isEmpty()) {
            throw new FixtureException("the self-check could not run; see " + outcome.folder() + "\n"
                    + String.join("\n", outcome.failures()));
        }
        return Inputs.read(outcome.folder());
    }
}
