package dev.verbsbench.bench.internal.run;

import dev.verbsbench.bench.internal.counters.ErrorWatch;
import dev.verbsbench.bench.internal.counters.PortCounters;
import dev.verbsbench.bench.internal.counters.Profilers;
import dev.verbsbench.bench.internal.plan.Fit;
import dev.verbsbench.bench.internal.plan.Plan;
import dev.verbsbench.bench.internal.plan.Row;
import dev.verbsbench.bench.internal.plan.Suite;
import dev.verbsbench.fixtures.internal.Owner;
import dev.verbsbench.fixtures.internal.host.Cpus;
import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.RunFolder;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.runner.options.VerboseMode;

/** One run, from a checked plan to a finished run folder. */
public final class Run {
    /** What a JVM, the connection and JMH add to a fork, for the first estimate. */
    private static final Duration FORK_START = Duration.ofSeconds(1);

    private static final Duration FIRST_DERIVATION = Duration.ofMinutes(1);

    private long nextDerivation = System.nanoTime() + FIRST_DERIVATION.toNanos();
    private final Plan plan;
    private final PrintStream err;
    private final Stage stage;
    private final Ledger ledger;
    private final Map<String, Map<Row, Integer>> subjects = new LinkedHashMap<>();
    private final Map<String, Set<String>> skipped = new LinkedHashMap<>();

    /**
     * How a run ended.
     *
     * @param folder its run folder
     * @param measured whether any row finished
     * @param failures a line for each row that failed
     * @param notes lines about skipped rows and warnings
     * @param profilerText what the user's profilers said in words
     */
    public record Outcome(
            Path folder, boolean measured, List<String> failures, List<String> notes, String profilerText) {}

    private Run(Owner owner, Plan plan, RunOptions options, PrintStream err) {
        this.plan = plan;
        this.err = err;
        this.stage = new Stage(owner, plan, options);
        Profilers.requireCounters(plan.jmh().profilers(), stage.settings().device());
        announceDevice(options);
        this.ledger = new Ledger(plan, options, stage);
        boolean sweeps =
                plan.suite() != Suite.QUICK && !plan.jmh().getParameter("size").hasValue();
        for (Row row : sweeps ? stage.probe().withInlineLimit(plan.rows()) : plan.rows()) {
            switch (stage.fit(row)) {
                case Fit.Runs(int ops) ->
                    subjects.computeIfAbsent(row.subject(), _ -> new LinkedHashMap<>())
                            .put(row, ops);
                case Fit.Skipped(String reason) -> {
                    ledger.skipped(row, reason);
                    skipped.computeIfAbsent(
                                    "Skipped " + row.subject() + " (%s): " + reason.replace("%", "%%"),
                                    _ -> new LinkedHashSet<>())
                            .add(row.binding());
                }
            }
        }
    }

    public static String tool() {
        return "verbsbench "
                + Objects.requireNonNullElse(Run.class.getPackage().getImplementationVersion(), "(unpackaged)");
    }

    /** Progress and warnings go to {@code err}. */
    public static Outcome carryOut(Plan plan, RunOptions options, PrintStream err) {
        Ledger.requireUnused(options.out());
        try (Owner owner = new Owner()) {
            return new Run(owner, plan, options, err).measure(owner);
        }
    }

    private void announceDevice(RunOptions options) {
        Map<String, String> device = stage.device();
        err.println("Device " + device.get("name")
                + switch (device.getOrDefault("kind", "")) {
                    case "builtin" ->
                        (options.device().name() == null ? ", because this machine has no RDMA device" : "")
                                + ": figures show the cost of the binding and the JDK, not of a NIC.";
                    case "emulated" -> ", a software device: figures are not those of a NIC.";
                    default ->
                        ", port " + device.get("port") + ", " + device.get("gid") + ", MTU " + device.get("mtu") + ".";
                });
    }

    private Outcome measure(Owner owner) {
        int rows = subjects.values().stream().mapToInt(Map::size).sum()
                * plan.jvms().all().size();
        int total = rows * Math.max(plan.forks(), 1);
        Duration estimate = subjects.values().stream()
                .flatMap(cells -> cells.entrySet().stream())
                .map(cell -> plan.forkTime(cell.getKey(), cell.getValue()).plus(FORK_START))
                .reduce(Duration.ZERO, Duration::plus)
                .multipliedBy((long) plan.jvms().all().size() * (Math.max(plan.forks(), 1) + plan.warmupForks()));
        err.println("Suite " + plan.suite() + ": " + rows + " rows, " + plan.forks() + " forks each, about "
                + Progress.words(estimate) + ". Writing to " + ledger.folder());
        stage.warnings().forEach(warning -> err.println("Warning: " + warning));
        ledger.save();

        boolean verbose = plan.jmh().verbosity().orElse(VerboseMode.SILENT) != VerboseMode.SILENT
                && !plan.jmh().getOutput().hasValue();
        Forks forks = new Forks(plan, stage, openLog(owner, verbose));
        Noise noise = new Noise(stage.ownPeer());
        ErrorWatch port = new ErrorWatch(PortCounters.of(stage.settings().device()));
        Map<String, PortCounters> ports = new HashMap<>();
        subjects.values()
                .forEach(cells -> ports.computeIfAbsent(
                        benchmark(cells),
                        name -> PortCounters.of(stage.settings().device(), name)));
        List<String> failures;
        List<String> warnings = new ArrayList<>();
        try (Progress progress = new Progress(err, total, !verbose)) {
            Rounds rounds = new Rounds(plan, stage, forks, ledger, noise, progress);
            Thread onInterrupt = new Thread(() -> interrupted(rounds, owner));
            Runtime.getRuntime().addShutdownHook(onInterrupt);
            try {
                subjects.forEach((subject, cells) -> {
                    port.turnTo(Objects.requireNonNull(ports.get(benchmark(cells))));
                    rounds.run(subject, cells);
                    port.after(subject);
                    deriveIfDue();
                });
            } finally {
                stopWatching(onInterrupt);
            }
            failures = rounds.failures();
            warnings.addAll(rounds.warnings());
        }
        warnings.addAll(port.warnings());
        warnings.addAll(warnings(noise));
        List<String> notes = new ArrayList<>();
        skipped.forEach((line, bindings) -> notes.add(line.formatted(String.join(", ", bindings))));
        for (String warning : warnings) {
            ledger.warn(warning);
            notes.add("Warning: " + warning);
        }
        ledger.end(failures.isEmpty() ? "complete" : "failed");
        derive();
        return new Outcome(
                ledger.folder(),
                !ledger.results().isEmpty(),
                failures,
                notes,
                ledger.results().profilerText());
    }

    private static String benchmark(Map<Row, Integer> ofSubject) {
        return ofSubject.keySet().iterator().next().benchmark();
    }

    private List<String> warnings(Noise noise) {
        // A server on this host spins for each of our threads, and is no stranger.
        double load = Math.max(
                0, noise.foreignLoad() - (stage.peerIsHere() && stage.ownPeer().isEmpty() ? plan.threads() : 0));
        ledger.noteOfClient("foreignLoad", load);
        noise.clockSpread().ifPresent(spread -> ledger.noteOfClient("clockSpread", spread));
        List<String> warnings = new ArrayList<>(stage.warnings());
        int cpus = Cpus.parse(stage.client().getOrDefault("cpusOnline", "0")).size();
        warnings.addAll(
                Noise.warnings(load, cpus, noise.clockSpread(), stage.client().getOrDefault("governor", "none")));
        if (plan.rows().stream().anyMatch(Row::samplesMeans)) {
            warnings.add(
                    "with -bm sample, outside the latency benchmarks, each sample is the mean of an invocation's operations, cut down to a whole nanosecond; its percentiles are not those of single operations");
        }
        if (plan.forks() == 0) {
            warnings.add(
                    "-f 0 runs every binding in one JVM, where each changes how the others are compiled; use it for debugging only");
        }
        return warnings;
    }

    private PrintStream openLog(Owner owner, boolean verbose) {
        Path file = Path.of(
                plan.jmh().getOutput().orElse(ledger.folder().resolve("jmh.log").toString()));
        try {
            JmhLog log = new JmhLog(file, verbose ? err : null);
            owner.own(log::end);
            return log;
        } catch (IOException e) {
            throw new BadInputException("cannot write JMH's log: " + e.getMessage());
        }
    }

    /** Summaries and the report read every result again, so on the way they get at most a twentieth of the time. */
    private void deriveIfDue() {
        long start = System.nanoTime();
        if (start - nextDerivation >= 0) {
            derive();
            nextDerivation = start + 20 * (System.nanoTime() - start);
        }
    }

    private synchronized void derive() {
        RunFolder.open(ledger.folder()).writeDerivedFiles();
    }

    private void interrupted(Rounds rounds, Owner owner) {
        rounds.stop();
        try (owner) {
            ledger.end("interrupted");
            derive();
            err.println("\nInterrupted. What had finished is in " + ledger.folder());
        } catch (RuntimeException e) {
            err.println("\nInterrupted: " + e.getMessage());
        }
    }

    private static void stopWatching(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The hook now owns the run folder, and the JVM ends when it is done.
            while (true) {
                LockSupport.park();
            }
        }
    }
}
