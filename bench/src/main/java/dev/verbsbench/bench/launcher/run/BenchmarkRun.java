package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.fork.counters.ErrorWatch;
import dev.verbsbench.bench.fork.counters.PortCounters;
import dev.verbsbench.bench.fork.counters.Profilers;
import dev.verbsbench.bench.launcher.plan.Fit;
import dev.verbsbench.bench.launcher.plan.Jvm;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.internal.FixtureException;
import dev.verbsbench.fixtures.internal.Owner;
import dev.verbsbench.fixtures.internal.host.Cpus;
import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.RunFolder;
import dev.verbsbench.results.internal.model.MachineLoad;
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
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.options.VerboseMode;

/** One run, from a checked plan to a finished run folder. */
public final class BenchmarkRun {
    /** What a JVM, the connection and JMH add to a fork, for the first estimate. */
    private static final Duration FORK_START = Duration.ofSeconds(1);

    private static final Duration FIRST_DERIVATION = Duration.ofMinutes(1);

    /** How long Ctrl-C waits for the rows that are whole. With {@code -f 0} there is no fork to kill. */
    private static final Duration WIND_DOWN = Duration.ofSeconds(2);

    private volatile boolean interrupted;
    private boolean concluded;
    private long nextDerivation = System.nanoTime() + FIRST_DERIVATION.toNanos();
    private final Plan plan;
    private final PrintStream err;
    private final RunEnvironment runEnvironment;
    private final RunFolderWriter folderWriter;
    private final boolean resumed;
    private final CountDownLatch roundsOver = new CountDownLatch(1);
    private final Map<String, List<Task>> subjects = new LinkedHashMap<>();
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

    private BenchmarkRun(Owner owner, Plan plan, RunOptions options, @Nullable ResumedRun earlier, PrintStream err) {
        this.plan = plan;
        this.err = err;
        this.runEnvironment = new RunEnvironment(owner, plan, options);
        Profilers.requireCounters(
                plan.jmh().profilers(), runEnvironment.settings().device());
        announceDevice(options);
        this.resumed = earlier != null;
        this.folderWriter = new RunFolderWriter(
                earlier == null ? RunFolderWriter.claim(owner, options.out()) : earlier.folder(),
                plan,
                options,
                runEnvironment);
        if (earlier != null) {
            folderWriter.resume(earlier);
        }
        for (PlannedRow row : runEnvironment.rows(plan)) {
            List<Jvm> jvms = plan.jvms().all().stream()
                    .filter(jvm -> !folderWriter.isFinished(row, jvm))
                    .toList();
            if (jvms.isEmpty()) {
                continue;
            }
            switch (runEnvironment.fit(row)) {
                case Fit.Runs(int ops) ->
                    subjects.computeIfAbsent(row.subject(), _ -> new ArrayList<>())
                            .addAll(jvms.stream()
                                    .map(jvm -> new Task(row, ops, jvm))
                                    .toList());
                case Fit.Skipped(String reason) -> {
                    folderWriter.skipped(row, reason);
                    skipped.computeIfAbsent(
                                    "Skipped " + row.subject() + " (%s): " + reason.replace("%", "%%"),
                                    _ -> new LinkedHashSet<>())
                            .add(row.binding());
                }
            }
        }
    }

    /** Makes {@code out}, which must be new or empty, or else a dated folder under {@code runs/}. */
    public static Path newFolder(@Nullable Path out) {
        return RunFolderWriter.create(out);
    }

    public static String tool() {
        return "verbsbench "
                + Objects.requireNonNullElse(
                        BenchmarkRun.class.getPackage().getImplementationVersion(), "(unpackaged)");
    }

    /** Progress and warnings go to {@code err}. */
    public static Outcome carryOut(Plan plan, RunOptions options, PrintStream err) {
        return carryOut(plan, options, null, err);
    }

    /** With a recipe, the run can be resumed. */
    public static Outcome carryOut(
            Plan plan, RunOptions options, @Nullable RecordedCommand recordedCommand, PrintStream err) {
        RunFolderWriter.requireUnused(options.out());
        DiskSpace.require(
                Objects.requireNonNullElse(options.out(), Path.of("runs")), "choose another folder with --out");
        try (Owner owner = new Owner()) {
            BenchmarkRun run = new BenchmarkRun(owner, plan, options, null, err);
            if (recordedCommand != null) {
                run.folderWriter.remember(recordedCommand);
            }
            return run.measure(owner);
        }
    }

    /** Measures the rows that an earlier run of the same plan did not finish, and those that it skipped if they now fit. */
    public static Outcome resume(Plan plan, RunOptions options, ResumedRun earlier, PrintStream err) {
        if (earlier.isComplete() && !earlier.hasSkippedRows()) {
            return unchanged(earlier, List.of("The run was already complete, so nothing was measured again."));
        }
        try (Owner owner = new Owner()) {
            // Ctrl-C closes the owner, and must give up the folder too.
            owner.own(earlier);
            BenchmarkRun run;
            try {
                run = new BenchmarkRun(owner, plan, options, earlier, err);
            } catch (FixtureException | VerbsException | BadInputException e) {
                if (!earlier.isComplete()) {
                    throw e;
                }
                return unchanged(
                        earlier,
                        List.of("The run was already complete, and its skipped rows cannot be tried again: "
                                + e.getMessage()));
            }
            if (earlier.isComplete() && run.tasksLeft().isEmpty()) {
                List<String> notes = run.skippedInWords();
                notes.add("The skipped rows still cannot run, so nothing was measured.");
                return unchanged(earlier, notes);
            }
            return run.measure(owner);
        }
    }

    private static Outcome unchanged(ResumedRun earlier, List<String> notes) {
        RunFolder.open(earlier.folder()).writeDerivedFiles();
        return new Outcome(earlier.folder(), earlier.hasRows(), List.of(), notes, "");
    }

    private List<String> skippedInWords() {
        List<String> lines = new ArrayList<>();
        skipped.forEach((line, bindings) -> lines.add(line.formatted(String.join(", ", bindings))));
        return lines;
    }

    private void announceDevice(RunOptions options) {
        Map<String, String> device = runEnvironment.device();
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

    private List<Task> tasksLeft() {
        return subjects.values().stream()
                .flatMap(List::stream)
                .filter(task -> !folderWriter.isFinished(task.row(), task.jvm()))
                .toList();
    }

    private void announcePlan(List<Task> tasks) {
        Duration estimate = tasks.stream()
                .map(task -> task.row()
                        .forkTime(task.ops())
                        .plus(FORK_START)
                        .multipliedBy((long) task.row().effort().rounds()
                                + task.row().effort().warmupForks()))
                .reduce(Duration.ZERO, Duration::plus);
        if (resumed) {
            err.println("Resuming. Finished rows that are kept: " + folderWriter.finishedRows() + ".");
        }
        err.println("Suite " + plan.suite() + ": " + counted(tasks.size(), "row") + ", "
                + (plan.forks() == 0
                        ? "in this JVM"
                        : (tasks.stream().allMatch(task -> task.row().effort().forks() == plan.forks()) ? "" : "up to ")
                                + counted(plan.forks(), "fork") + " each")
                + ", about "
                + Progress.words(estimate) + ". Writing to " + folderWriter.folder());
        runEnvironment.warnings().forEach(warning -> err.println("Warning: " + warning));
    }

    private static String counted(int count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    private Outcome measure(Owner owner) {
        List<Task> tasks = tasksLeft();
        announcePlan(tasks);
        runEnvironment.warnings().forEach(folderWriter::warn);
        boolean verbose = plan.jmh().verbosity().orElse(VerboseMode.SILENT) != VerboseMode.SILENT
                && !plan.jmh().getOutput().hasValue();
        ProfilerFiles profilerFiles = new ProfilerFiles(
                folderWriter.folder(), runEnvironment.settings().privateFolder());
        Forks forks = new Forks(plan, runEnvironment, openLog(owner, verbose), profilerFiles);
        folderWriter.save();

        NoiseMonitor noise = new NoiseMonitor(runEnvironment.ownPeer());
        List<String> failures;
        int steps =
                tasks.stream().mapToInt(task -> task.row().effort().rounds()).sum();
        try (Progress progress = new Progress(err, steps, !verbose)) {
            Rounds rounds = new Rounds(plan, runEnvironment, forks, folderWriter, noise, progress);
            runEnvironment.watchPeer(rounds::peerEnded);
            failures = rounds.failures();
            Thread onInterrupt = new Thread(() -> interrupted(rounds, noise, owner));
            Runtime.getRuntime().addShutdownHook(onInterrupt);
            try {
                runSubjects(rounds);
                conclude(failures.isEmpty() ? "complete" : "failed", noise);
            } catch (BadInputException e) {
                throw unsaved(e, noise);
            } finally {
                stopWatching(onInterrupt);
            }
        }
        List<String> notes = skippedInWords();
        folderWriter.warnings().forEach(warning -> notes.add("Warning: " + warning));
        if (!failures.isEmpty()) {
            notes.add("Rows that did not finish: " + tasksLeft().size() + "." + howToResume());
        }
        return new Outcome(
                folderWriter.folder(),
                !folderWriter.results().isEmpty(),
                failures,
                notes,
                profilerFiles.withLastingPaths(folderWriter.results().profilerText()));
    }

    private void runSubjects(Rounds rounds) {
        ErrorWatch port =
                new ErrorWatch(PortCounters.of(runEnvironment.settings().device()));
        List<List<Task>> all = List.copyOf(subjects.values());
        Map<String, PortCounters> ports = new HashMap<>();
        all.forEach(tasks -> ports.computeIfAbsent(
                tasks.getFirst().row().benchmark(),
                name -> PortCounters.of(runEnvironment.settings().device(), name)));
        int lastWithPeer = all.stream()
                .map(tasks -> tasks.stream().anyMatch(task -> task.row().needsPeer()))
                .toList()
                .lastIndexOf(true);
        try {
            for (int i = 0; i < all.size() && !rounds.isStopped(); i++) {
                PlannedRow row = all.get(i).getFirst().row();
                port.turnTo(Objects.requireNonNull(ports.get(row.benchmark())));
                rounds.run(row.subject(), all.get(i), i <= lastWithPeer);
                port.after(row.subject());
                port.warnings().forEach(folderWriter::warn);
                folderWriter.save();
                deriveIfDue();
            }
        } finally {
            roundsOver.countDown();
        }
    }

    /** The main thread and Ctrl-C both come here, and the first does it. */
    private synchronized void conclude(String status, NoiseMonitor noise) {
        if (!concluded) {
            warnings(noise).forEach(folderWriter::warn);
            folderWriter.end(interrupted ? "interrupted" : status);
            derive();
            concluded = true;
        }
    }

    /** Measuring on would be in vain. Every file is replaced in one step, so the folder is as it was last saved. */
    private FixtureException unsaved(BadInputException cause, NoiseMonitor noise) {
        FixtureException failure = new FixtureException(
                cause.getMessage() + ". The run has stopped, and what it had saved in " + folderWriter.folder()
                        + " is intact; make room there, or make it writable." + howToResume(),
                cause);
        try {
            conclude("failed", noise);
        } catch (BadInputException again) {
            failure.addSuppressed(again);
        }
        return failure;
    }

    private String howToResume() {
        String folder = folderWriter.folder().toString();
        String word = folder.matches("[\\w./:+-]+") ? folder : "'" + folder.replace("'", "'\\''") + "'";
        return folderWriter.isResumable() ? " To run the rest: java -jar benchmarks.jar --resume " + word : "";
    }

    private List<String> warnings(NoiseMonitor noise) {
        // A server on this host spins for each of our threads, and is no stranger.
        double load = Math.max(
                0,
                noise.foreignLoad()
                        - (runEnvironment.peerIsHere()
                                        && runEnvironment.ownPeer().isEmpty()
                                ? plan.threads()
                                : 0));
        folderWriter.noteOfClient("foreignLoad", load);
        noise.clockSpread().ifPresent(spread -> folderWriter.noteOfClient("clockSpread", spread));
        List<String> warnings = new ArrayList<>();
        int cpus = Cpus.parse(runEnvironment.client().getOrDefault("cpusOnline", "0"))
                .size();
        // As it is recorded, so that the run and a later comparison agree on whether it was busy.
        MachineLoad recorded = new MachineLoad(Math.round(load * 100) / 100.0, cpus);
        if (recorded.isBusy()) {
            folderWriter.markBusy();
        }
        warnings.addAll(NoiseMonitor.warnings(
                recorded, noise.clockSpread(), runEnvironment.client().getOrDefault("governor", "none")));
        if (plan.rows().stream().anyMatch(PlannedRow::samplesMeans)) {
            warnings.add(
                    "with -bm sample, outside the latency benchmarks, each sample is the mean of an invocation's operations, cut down to a whole nanosecond; its percentiles are not those of single operations");
        }
        if (plan.forks() == 0) {
            warnings.add(
                    "-f 0 runs every binding in one JVM, where each changes how the others are compiled; use it for debugging only");
        }
        return warnings;
    }

    private JmhLogFile openLog(Owner owner, boolean verbose) {
        Path file = Path.of(plan.jmh()
                .getOutput()
                .orElse(folderWriter.folder().resolve("jmh.log").toString()));
        try {
            boolean silent = plan.jmh().verbosity().orElse(VerboseMode.NORMAL) == VerboseMode.SILENT;
            JmhLogFile log = new JmhLogFile(file, resumed, silent, verbose ? err : null);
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
        RunFolder.open(folderWriter.folder()).writeDerivedFiles();
    }

    private void interrupted(Rounds rounds, NoiseMonitor noise, Owner owner) {
        interrupted = true;
        rounds.stop();
        try (owner) {
            boolean _ = roundsOver.await(WIND_DOWN.toNanos(), TimeUnit.NANOSECONDS);
            conclude("interrupted", noise);
            err.println("\nInterrupted. What had finished is in " + folderWriter.folder() + "." + howToResume());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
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
