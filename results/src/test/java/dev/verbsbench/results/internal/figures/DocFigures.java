package dev.verbsbench.results.internal.figures;

import dev.verbsbench.results.Outcome;
import dev.verbsbench.results.internal.read.ReaderFuzzTest;
import dev.verbsbench.results.internal.table.NumberText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints the figures that the docs give for this module. {@code scripts/results-figures} runs it. */
public final class DocFigures {
    private static final List<Integer> FORKS = List.of(2, 3, 4, 5, 10, 20);
    private static final List<Double> SLOWDOWNS = List.of(1.1, 1.2, 1.5);

    private DocFigures() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        switch (args[0]) {
            case "gate" -> gate();
            case "paired-gate" -> pairedGate();
            case "public-data" -> publicData(TenForkData.read(Path.of(args[1])));
            case "history" -> history();
            case "timing" -> CommandTiming.print();
            case "fuzz" -> fuzz(100_000);
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static void gate() {
        header("false alarms", FORKS.stream().map(forks -> forks + " forks"));
        for (Noise noise : Noise.values()) {
            line(noise.label(), FORKS.stream().map(forks -> percent(Simulation.falseAlarms(noise, forks, 5000), 1)));
        }
        header("caught", FORKS.stream().map(forks -> forks + " forks"));
        for (Noise noise : Noise.values()) {
            for (double slowdown : SLOWDOWNS) {
                line(
                        noise.label() + ", +" + percent(slowdown - 1, 0),
                        FORKS.stream().map(forks -> percent(Simulation.power(noise, forks, slowdown, 500), 0)));
            }
        }
    }

    private static void pairedGate() {
        header("the new run", Stream.of("quiet: exit 1", "quiet: exit 3", "busy: exit 1", "busy: exit 3"));
        for (PairedSimulation.Fault fault : PairedSimulation.Fault.values()) {
            line(
                    fault.label,
                    Stream.of(false, true)
                            .map(busy -> PairedSimulation.outcomes(fault, busy, 200))
                            .flatMap(outcomes ->
                                    Stream.of(share(outcomes, Outcome.REGRESSED), share(outcomes, Outcome.UNDECIDED)))
                            .map(share -> percent(share, 1)));
        }
    }

    private static void publicData(TenForkData data) {
        int suites = 5000;
        System.out.println(data.forkMeans().size() + " benchmarks, " + suites + " suites for each cell");
        header(
                "forks a side",
                Stream.of(
                        "unchanged: exit 1",
                        "unchanged: exit 1 or 3",
                        "one row doubled: not passed",
                        "every row +10%: not passed"));
        for (int forks : List.of(2, 3, 5)) {
            List<Outcome> unchanged = data.outcomes(forks, suites, _ -> 1);
            line(
                    String.valueOf(forks),
                    Stream.of(
                                    share(unchanged, Outcome.REGRESSED),
                                    1 - share(unchanged, Outcome.PASSED),
                                    1 - share(data.outcomes(forks, suites, row -> row == 0 ? 2 : 1), Outcome.PASSED),
                                    1 - share(data.outcomes(forks, suites, _ -> 1.1), Outcome.PASSED))
                            .map(share -> percent(share, 1)));
        }
    }

    private static double share(List<Outcome> outcomes, Outcome outcome) {
        return (double) Collections.frequency(outcomes, outcome) / outcomes.size();
    }

    private static void history() {
        header(
                "forks",
                Stream.concat(
                        Stream.of("false step, 15 runs", "false step, 100 runs"),
                        SLOWDOWNS.stream().map(slowdown -> "delay, +" + percent(slowdown - 1, 0))));
        for (Noise noise : Noise.values()) {
            line(
                    noise.label(),
                    Stream.concat(
                            Stream.of(15, 100).map(runs -> percent(Simulation.falseSteps(noise, runs, 10_000), 2)),
                            SLOWDOWNS.stream()
                                    .map(slowdown -> Simulation.delays(noise, slowdown, 200))
                                    .map(delays -> delay(delays[99]) + " (" + delay(delays[179]) + ")")));
        }
        System.out.println();
        List<Integer> lengths = List.of(5, 15, 100);
        List<Double> slowdowns = List.of(1.2, 1.5, 2.0, 10.0);
        header(
                "forks",
                Stream.concat(
                        lengths.stream().map(runs -> "false jump, " + runs + " runs"),
                        slowdowns.stream().map(slowdown -> "found, +" + percent(slowdown - 1, 0))));
        for (Noise noise : Noise.values()) {
            line(
                    noise.label(),
                    Stream.concat(
                            lengths.stream().map(runs -> percent(Simulation.jumps(noise, runs, 1, 10_000), 2)),
                            slowdowns.stream()
                                    .map(slowdown -> percent(Simulation.jumps(noise, 30, slowdown, 10_000), 1))));
        }
    }

    private static void fuzz(int cases) {
        int refused = 0;
        for (int seed = 0; seed < cases; seed++) {
            try {
                refused += ReaderFuzzTest.refusalOfMutant(seed).isPresent() ? 1 : 0;
            } catch (RuntimeException | AssertionError | StackOverflowError e) {
                throw new AssertionError("seed " + seed, e);
            }
        }
        System.out.println(cases + " damaged files: " + refused + " refused, the others read, no crash");
    }

    private static String delay(int runs) {
        return runs > Simulation.MAX_DELAY ? "over " + Simulation.MAX_DELAY : String.valueOf(runs);
    }

    private static String percent(double share, int decimals) {
        return NumberText.fixed(100 * share, decimals) + "%";
    }

    private static void header(String first, Stream<String> titles) {
        List<String> all = titles.toList();
        System.out.println();
        line(first, all.stream());
        line("---", all.stream().map(_ -> "---:"));
    }

    private static void line(String first, Stream<String> cells) {
        System.out.println(cells.collect(Collectors.joining(" | ", "| " + first + " | ", " |")));
    }
}
