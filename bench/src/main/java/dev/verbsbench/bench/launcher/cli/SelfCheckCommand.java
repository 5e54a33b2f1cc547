package dev.verbsbench.bench.launcher.cli;

import dev.verbsbench.bench.fork.InjectedDelay;
import dev.verbsbench.bench.launcher.plan.JmhArguments;
import dev.verbsbench.bench.launcher.plan.Jvm;
import dev.verbsbench.bench.launcher.plan.Jvms;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.run.BenchmarkRun;
import dev.verbsbench.bench.launcher.run.RunOptions;
import dev.verbsbench.bench.launcher.run.RunOutcome;
import dev.verbsbench.bench.launcher.run.RunTarget;
import dev.verbsbench.bench.process.ExitStatus;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.compare.Change;
import dev.verbsbench.results.internal.compare.JdkVerdicts;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.read.Inputs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Tests the instrument on this machine, through the same forks and the same verdicts as any comparison of JDKs. */
@Command(
        name = "self-check",
        sortOptions = false,
        description =
                "Check that this machine shows no change where there is none, and measures a known delay to within 10%%.",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:both hold",
            "1:a false alarm, or the delay was not recovered",
            "2:bad usage",
            "3:a benchmark failed"
        },
        footerHeading = "%nExamples:%n",
        footer = {"  self-check", "  self-check --repeat 20 --small 1,2"})
final class SelfCheckCommand implements Callable<Integer> {
    private static final double TOLERANCE = 0.10;
    private static final String BASE = "base";
    private static final String SAME = "same";

    @Option(
            names = "--repeat",
            paramLabel = "N",
            description = "Runs to make, for a count of false alarms (default: 1).")
    private int repeat = 1;

    @Option(
            names = "--delay",
            paramLabel = "STEPS",
            description = "The delay to recover, in steps of about 1 ns per operation; 0 leaves it out (default: 30).")
    private double delay = 30;

    @Option(
            names = "--small",
            paramLabel = "STEPS",
            split = ",",
            description = "Smaller delays, to count how often each is caught.")
    private List<Double> small = new ArrayList<>();

    @Option(names = "--forks", paramLabel = "N", description = "Forks on each side (default: 5).")
    private int forks = 5;

    @Option(names = "--out", paramLabel = "DIR", description = "Where to keep the run folders (default: runs/).")
    private @Nullable Path out;

    @Override
    public Integer call() {
        List<Double> delays = Stream.concat(small.stream(), delay == 0 ? Stream.empty() : Stream.of(delay))
                .distinct()
                .toList();
        if (repeat < 1 || forks < 2 || delays.stream().anyMatch(steps -> !(steps >= 0.01 && steps <= 1000))) {
            throw new BadInputException(
                    "--repeat must be at least 1, --forks at least 2, and a delay from 0.01 to 1000");
        }
        System.err.println(
                "PostPoll through ffm on the built-in device: one JDK against itself, and against itself with a delay.");
        Map<String, Integer> flagged = new HashMap<>();
        boolean recovered = true;
        for (int run = 1; run <= repeat; run++) {
            Map<String, Change> changes = measure(run, delays);
            Change same = Objects.requireNonNull(changes.get(SAME));
            System.out.printf(
                    Locale.ROOT,
                    "run %d: same JDK: ratio %.3f, %s%n",
                    run,
                    same.ratio().value(),
                    same.verdict());
            flagged.merge(
                    SAME,
                    same.verdict() == Verdict.REGRESSED || same.verdict() == Verdict.IMPROVED ? 1 : 0,
                    Integer::sum);
            for (double steps : delays) {
                Change change = Objects.requireNonNull(changes.get(label(steps)));
                double error = describe(run, change);
                flagged.merge(label(steps), change.verdict() == Verdict.REGRESSED ? 1 : 0, Integer::sum);
                recovered &= steps != delay || Math.abs(error) <= TOLERANCE;
            }
        }
        int alarms = flagged.getOrDefault(SAME, 0);
        System.out.println("False alarms: " + alarms + " of " + repeat);
        delays.forEach(steps ->
                System.out.println("Caught " + steps + " steps: " + flagged.get(label(steps)) + " of " + repeat));
        if (delay != 0) {
            System.out.println("Recovered " + delay + " steps within 10%: " + (recovered ? "yes" : "NO"));
        }
        return alarms == 0 && recovered ? ExitStatus.DONE : ExitStatus.LIMIT_MISSED;
    }

    private static String label(double steps) {
        return "delay" + steps;
    }

    /** Each variant's change against the base, by label. */
    private Map<String, Change> measure(int run, List<Double> delays) {
        List<String> arguments = new ArrayList<>(List.of(
                "--device=builtin",
                "--suite=quick",
                "--seed=" + run,
                "--label=self-check " + run,
                "--jvm-variant=" + BASE + "=",
                "--jvm-variant=" + SAME + "="));
        if (out != null) {
            arguments.add("--out=" + out.resolve("run-" + run));
        }
        RunOptions options = RunOptions.parse(arguments);
        List<String> row = List.of("PostPoll", "-p", "binding=ffm", "-f", String.valueOf(forks));
        Plan plain = options.plan(JmhArguments.parse(row), row);
        Jvm base = plain.jvms().baseline();
        List<Jvm> jvms = new ArrayList<>(plain.jvms().all());
        delays.forEach(steps -> jvms.add(base.delayed(label(steps), steps)));
        Plan plan = new Plan(plain.jmh(), plain.suite(), false, plain.rows(), new Jvms(jvms, base), plain.seed());
        RunOutcome outcome = BenchmarkRun.start(plan, options, RunTarget.of(options), null, System.err);
        outcome.notes().forEach(System.err::println);
        if (!outcome.measured() || !outcome.failures().isEmpty()) {
            throw new FixtureException("the self-check could not run; see " + outcome.folder() + "\n"
                    + String.join("\n", outcome.failures()));
        }
        return JdkVerdicts.of(Inputs.read(outcome.folder())).changes().values().stream()
                .collect(Collectors.toMap(Change::newJdk, change -> change));
    }

    /** Prints a delayed variant's line, and returns the relative error of the delay that it showed. */
    private static double describe(int run, Change change) {
        ToDoubleFunction<String> delayed =
                name -> change.row().metric(name).map(Metric::mean).orElseThrow();
        double known = delayed.applyAsDouble(InjectedDelay.METRIC);
        double baseRatio = change.baseRow()
                .flatMap(row -> row.metric(Metric.PAIRED_RATIO))
                .map(Metric::mean)
                .orElseThrow();
        // The base's overhead is scaled to the speed that the delayed forks met.
        double found =
                delayed.applyAsDouble(Metric.PAIRED_BINDING) - baseRatio * delayed.applyAsDouble(Metric.PAIRED_C);
        double error = found / known - 1;
        System.out.printf(
                Locale.ROOT,
                "run %d: added %.2f ns, found %.2f ns (%+.1f%%), %s%n",
                run,
                known,
                found,
                100 * error,
                change.verdict());
        return error;
    }
}
