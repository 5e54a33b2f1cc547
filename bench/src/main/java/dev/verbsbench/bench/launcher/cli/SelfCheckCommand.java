package dev.verbsbench.bench.launcher.cli;

import dev.verbsbench.bench.fork.InjectedCost;
import dev.verbsbench.bench.launcher.cli.SelfCheckRuns.Judged;
import dev.verbsbench.bench.process.ExitStatus;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.Outcome;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.stats.Instructions;
import dev.verbsbench.results.internal.stats.PairedTimes;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Table;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Tests the instrument on this machine, through the same forks and the same gate as any run with a baseline. */
@Command(
        name = "self-check",
        sortOptions = false,
        description =
                "Check on this machine that the gate passes unchanged code and catches known slowdowns, also beside a busy process.",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:all is well",
            "1:a false alarm, a slowdown that was missed, or a delay that was measured over 10%% off",
            "2:bad usage",
            "3:a benchmark failed"
        },
        footerHeading = "%nExamples:%n",
        footer = {"  self-check", "  self-check --repeat 10 --delay 0"})
final class SelfCheckCommand implements Callable<Integer> {
    private static final double TOLERANCE = 0.10;
    private static final double ADDED_INSTRUCTIONS = 0.05;
    private static final double ADDED_TIME = 0.10;
    private static final String UNCHANGED = "-unchanged";

    /** The gate's outcomes so far, for each kind of run. */
    private final Map<String, List<Outcome>> outcomes = new LinkedHashMap<>();

    @Option(
            names = "--repeat",
            paramLabel = "N",
            description =
                    "How often to make all the runs, each time against the last one's unchanged run (default: 1).")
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

    @Option(names = "--forks", paramLabel = "N", description = "Forks of each run (default: as many as it needs).")
    private @Nullable Integer forks;

    @Option(names = "--out", paramLabel = "DIR", description = "Where to keep the run folders (default: runs/).")
    private @Nullable Path out;

    @Override
    public Integer call() {
        List<Double> delays = Stream.concat(small.stream(), delay == 0 ? Stream.empty() : Stream.of(delay))
                .distinct()
                .toList();
        if (repeat < 1
                || (forks != null && forks < 2)
                || delays.stream().anyMatch(steps -> !(steps >= 0.01 && steps <= 1000))) {
            throw new BadInputException(
                    "--repeat must be at least 1, --forks at least 2, and a delay from 0.01 to 1000");
        }
        System.err.println("PostPoll through ffm on the built-in device, against a baseline of itself.");
        boolean sound = true;
        boolean recovered = true;
        SelfCheckRuns runs = new SelfCheckRuns(out, forks);
        for (int run = 1; run <= repeat; run++) {
            String prefix = "run " + run + ": ";
            sound &= tryGate(runs, prefix, "quiet");
            sound &= SelfCheckRuns.besideBusyProcess(() -> tryGate(runs, prefix, "busy"));
            for (double steps : delays) {
                Judged delayed = judge(runs, prefix, "delay-" + NumberText.exact(steps), new InjectedCost(steps, 0, 0));
                double error = delayError(prefix, runs.baseline(), delayed.row());
                recovered &= steps != delay || Math.abs(error) <= TOLERANCE;
            }
            runs.nextRepeat();
        }
        System.out.print("\n" + totals().plain());
        List<Outcome> unchanged = outcomes.entrySet().stream()
                .filter(kind -> kind.getKey().endsWith(UNCHANGED))
                .flatMap(kind -> kind.getValue().stream())
                .toList();
        System.out.println(
                "False alarms: " + Collections.frequency(unchanged, Outcome.REGRESSED) + " of " + unchanged.size());
        if (delay != 0) {
            System.out.println("Recovered " + delay + " steps within 10%: " + (recovered ? "yes" : "NO"));
        }
        return sound && recovered ? ExitStatus.DONE : ExitStatus.LIMIT_MISSED;
    }

    /** Whether the gate was never wrong. On time alone, it may be undecided. */
    private boolean tryGate(SelfCheckRuns runs, String prefix, String machine) {
        PairedTimes times = times(runs.baseline());
        double instructions = Instructions.of(runs.baseline())
                .orElseThrow(() -> new FixtureException("the self-check needs instruction counts, and got none because "
                        + runs.baseline().settings().get(Row.UNCOUNTED)))
                .binding();
        InjectedCost longer = new InjectedCost(0, ADDED_INSTRUCTIONS * instructions, 0);
        InjectedCost fenced = new InjectedCost(0, 0, ADDED_TIME * times.ratio().value() * times.twinNs());
        Outcome same = judge(runs, prefix, machine + UNCHANGED, InjectedCost.NONE)
                .comparison()
                .outcome();
        Outcome ofLonger = judge(runs, prefix, machine + "-5%-more-instructions", longer)
                .comparison()
                .outcome();
        Outcome ofFenced = judge(runs, prefix, machine + "-10%-slower-by-fences", fenced)
                .comparison()
                .outcome();
        return same != Outcome.REGRESSED && ofLonger == Outcome.REGRESSED && ofFenced != Outcome.PASSED;
    }

    private Judged judge(SelfCheckRuns runs, String prefix, String name, InjectedCost cost) {
        Judged judged = runs.judge(name, cost);
        Outcome outcome = judged.comparison().outcome();
        outcomes.computeIfAbsent(name, _ -> new ArrayList<>()).add(outcome);
        ToDoubleFunction<Row> count =
                row -> Instructions.of(row).map(Instructions::binding).orElse(Double.NaN);
        System.out.printf(
                Locale.ROOT,
                "%s%s: instructions %+.1f%%, paired time %+.1f%%, %s%n",
                prefix,
                name,
                100 * (count.applyAsDouble(judged.row()) / count.applyAsDouble(runs.baseline()) - 1),
                100
                        * (times(judged.row()).ratio().value()
                                        / times(runs.baseline()).ratio().value()
                                - 1),
                outcome.name().toLowerCase(Locale.ROOT));
        return judged;
    }

    private Table<String> totals() {
        Table<String> table = new Table<>(List.copyOf(outcomes.keySet())).text("runs", name -> name);
        for (Outcome outcome : Outcome.values()) {
            table.right(
                    outcome.name().toLowerCase(Locale.ROOT),
                    name -> String.valueOf(Collections.frequency(outcomes.getOrDefault(name, List.of()), outcome)));
        }
        return table;
    }

    /** Prints how much of a known delay was found, and returns the relative error. */
    private static double delayError(String prefix, Row baseline, Row delayed) {
        double known =
                StatUtils.min(delayed.metric(InjectedCost.METRIC).orElseThrow().forkMeans());
        // The baseline's overhead is scaled to the speed that the delayed forks met.
        PairedTimes times = times(delayed);
        double found = (times.ratio().value() - times(baseline).ratio().value()) * times.twinNs();
        double error = found / known - 1;
        System.out.printf(Locale.ROOT, "%sadded %.2f ns, found %.2f ns (%+.1f%%)%n", prefix, known, found, 100 * error);
        return error;
    }

    private static PairedTimes times(Row row) {
        return PairedTimes.of(row)
                .orElseThrow(() -> new FixtureException(
                        "the self-check needs paired times; the warnings above say why it got none"));
    }
}
