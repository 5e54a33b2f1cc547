package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.command.Usage;
import dev.verbsbench.bench.fork.counters.Profilers;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bench.process.ShutdownHook;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.results.BadInputException;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.options.VerboseMode;

/** One run from start to end: sets up its environment and folder, runs the rounds, and ends the folder, also on Ctrl-C. */
public final class BenchmarkRun {
    private final Owner owner;
    private final Plan plan;
    private final PrintStream err;
    private final RunEnvironment environment;
    private final RunFolderWriter writer;
    private final TaskList tasks;
    private final ExtraForks extra;
    private volatile boolean interrupted;
    private boolean ended;

    private BenchmarkRun(
            Owner owner,
            Plan plan,
            RunOptions options,
            RunTarget target,
            @Nullable ResumedRun resumed,
            PrintStream err) {
        this.owner = owner;
        this.plan = plan;
        this.err = err;
        long start = System.nanoTime();
        extra = new ExtraForks(
                plan, options.precision(), target.undecided(), () -> Duration.ofNanos(System.nanoTime() - start));
        UnsafeWarning.discard();
        environment = new RunEnvironment(owner, plan, options, target, true);
        Usage.check(() -> Profilers.requireCounters(
                plan.jmh().profilers(), environment.settings().device()));
        announceDevice(options);
        Path folder = resumed == null ? OutputFolder.claim(owner, target.folder()) : resumed.folder();
        writer = new RunFolderWriter(folder, plan, options, environment);
        if (resumed != null) {
            writer.resume(resumed);
        }
        tasks = new TaskList(plan, environment, writer::isFinished);
        tasks.skipped().forEach(writer::skipped);
        tasks.tooNew().forEach((jvm, rows) -> rows.forEach(row -> writer.skippedOn(jvm, row)));
    }

    /** Progress and warnings go to {@code err}. Only a run that records its {@code command} can be resumed. */
    public static RunOutcome start(
            Plan plan, RunOptions options, RunTarget target, @Nullable RecordedCommand command, PrintStream err) {
        OutputFolder.requireUnused(target.folder());
        DiskSpace.require(OutputFolder.root(target.folder()), "choose another folder with --out");
        try (Owner owner = new Owner()) {
            BenchmarkRun run = new BenchmarkRun(owner, plan, options, target, null, err);
            if (command != null) {
                run.writer.recordCommand(command);
            }
            return run.measure();
        }
    }

    /** Measures the rows that an earlier run of the same plan did not finish, and those that it skipped if they now fit. */
    public static RunOutcome resume(
            Plan plan, RunOptions options, RunTarget target, ResumedRun resumed, PrintStream err) {
        if (resumed.isComplete() && !resumed.hasSkippedRows()) {
            return resumed.unchanged(List.of(), "The run was already complete, so nothing was measured again.");
        }
        try (Owner owner = new Owner()) {
            // Ctrl-C closes the owner, and must unlock the folder too.
            owner.own(resumed);
            BenchmarkRun run;
            try {
                run = new BenchmarkRun(owner, plan, options, target, resumed, err);
            } catch (FixtureException | VerbsException | BadInputException e) {
                if (!resumed.isComplete()) {
                    throw e;
                }
                return resumed.unchanged(
                        List.of(),
                        "The run was already complete, and its skipped rows cannot be tried again: " + e.getMessage());
            }
            if (resumed.isComplete() && run.tasks.tasks().isEmpty()) {
                return resumed.unchanged(
                        run.tasks.skippedLines(), "The skipped rows still cannot run, so nothing was measured.");
            }
            err.println("Resuming. Finished rows that are kept: " + run.writer.finishedRows() + ".");
            return run.measure();
        }
    }

    private RunOutcome measure() {
        announcePlan();
        recordWarnings();
        boolean verbose = plan.jmh().verbosity().orElse(VerboseMode.SILENT) != VerboseMode.SILENT
                && !plan.jmh().getOutput().hasValue();
        ProfilerFiles profilerFiles =
                new ProfilerFiles(writer.folder(), environment.settings().privateFolder());
        Forks forks = new Forks(plan, environment, openLog(verbose), profilerFiles);
        writer.save();

        NoiseMonitor noise = new NoiseMonitor(environment.ownPeer());
        ConnectionMonitor connection = new ConnectionMonitor(owner, environment.preflight());
        List<String> failures;
        try (Progress progress = new Progress(err, tasks.forks(), !verbose)) {
            Rounds rounds = new Rounds(plan, environment.settings(), forks, writer, connection, noise, progress);
            try (ShutdownHook _ = new ShutdownHook(() -> interrupt(rounds, noise))) {
                failures = runToEnd(rounds, noise);
            }
        }
        List<String> notes = tasks.skippedLines();
        extra.note(writer.isResumed()).ifPresent(notes::add);
        writer.warnings().forEach(warning -> notes.add("Warning: " + warning));
        long left = tasks.tasks().stream()
                .filter(task -> !writer.isFinished(task.row(), task.jvm()))
                .count();
        if (!failures.isEmpty() && left > 0) {
            notes.add("Rows that did not finish: " + left + "." + howToResume());
        }
        String profilerText = profilerFiles.withRealPaths(writer.results().profilerText());
        return new RunOutcome(writer.folder(), !writer.results().isEmpty(), failures, notes, profilerText);
    }

    /** A folder that cannot be written stops the run. Every file is replaced in one step, so the last save is intact. */
    private List<String> runToEnd(Rounds rounds, NoiseMonitor noise) {
        try {
            List<String> failures = rounds.run(tasks.bySubject(), extra);
            end(failures.isEmpty() ? "complete" : "failed", noise);
            return failures;
        } catch (BadInputException cause) {
            try {
                end("failed", noise);
            } catch (BadInputException again) {
                cause.addSuppressed(again);
            }
            throw new FixtureException(
                    cause.getMessage() + ". The run has stopped, and what it had saved in " + writer.folder()
                            + " is intact; make room there, or make it writable." + howToResume(),
                    cause);
        }
    }

    private void interrupt(Rounds rounds, NoiseMonitor noise) {
        interrupted = true;
        try (owner) {
            rounds.stop();
            end("interrupted", noise);
            err.println("\nInterrupted. What had finished is in " + writer.folder() + "." + howToResume());
        } catch (RuntimeException e) {
            err.println("\nInterrupted: " + e.getMessage());
        }
    }

    /** The main thread and the shutdown hook both call this, and the first call counts. */
    private synchronized void end(String status, NoiseMonitor noise) {
        if (!ended) {
            // A server that the user started on this host spins once for each of our threads, which is no foreign load.
            boolean localServer = environment.preflight().peerIsLocal()
                    && environment.ownPeer().isEmpty();
            noise.recordIn(writer, environment.client(), localServer ? plan.threads() : 0);
            writer.end(interrupted ? "interrupted" : status);
            ended = true;
        }
    }

    private void announceDevice(RunOptions options) {
        Map<String, String> device = environment.device();
        err.println("Device " + device.get("name")
                + switch (device.getOrDefault("kind", "")) {
                    case "builtin" ->
                        (options.device().name() == null ? ", because this machine has no RDMA device" : "")
                                + ": figures show the cost of the binding and the JDK, not of a NIC.";
                    case "simulated" ->
                        ", simulated: the mlx5 driver of rdma-core "
                                + environment.client().get("rdmaCore")
                                + " without PCIe or a wire. Figures are CPU costs, not a NIC's times.";
                    case "emulated" -> ", a software device: figures are not those of a NIC.";
                    default ->
                        ", port " + device.get("port") + ", " + device.get("gid") + ", MTU " + device.get("mtu") + "."
                                + (environment.peer().isEmpty() || !"true".equals(device.get("loopback"))
                                        ? ""
                                        : " The peer is on the same port, so nothing reaches the wire.");
                });
    }

    private void announcePlan() {
        boolean alike =
                tasks.tasks().stream().allMatch(task -> task.row().effort().forks() == plan.forks());
        Duration planned = tasks.estimate();
        String forks =
                plan.forks() == 0 ? "in this JVM" : (alike ? "" : "up to ") + counted(plan.forks(), "fork") + " each";
        String more = plan.addsForks()
                ? ", then more as needed, for " + Progress.format(extra.budget(tasks.groups(), planned))
                        + " in all at most"
                : "";
        err.println("Suite " + plan.suite() + ": " + counted(tasks.tasks().size(), "row") + ", " + forks + ", about "
                + Progress.format(planned) + more + ". Writing to " + writer.folder());
        environment.warnings().forEach(warning -> err.println("Warning: " + warning));
    }

    private void recordWarnings() {
        environment.warnings().forEach(writer::warn);
        if (plan.rows().stream().anyMatch(PlannedRow::samplesMeans)) {
            writer.warn(
                    "with -bm sample, outside the latency benchmarks, each sample is the mean of an invocation's operations, cut down to a whole nanosecond; its percentiles are not those of single operations");
        }
        if (plan.forks() == 0) {
            writer.warn(
                    "-f 0 runs every binding in one JVM, where each changes how the others are compiled; use it for debugging only");
        }
    }

    private static String counted(int count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    private String howToResume() {
        String folder = writer.folder().toString();
        String word = folder.matches("[\\w./:+-]+") ? folder : "'" + folder.replace("'", "'\\''") + "'";
        return writer.isResumable() ? " To run the rest: java -jar benchmarks.jar --resume " + word : "";
    }

    private JmhLogFile openLog(boolean verbose) {
        Path file = Path.of(
                plan.jmh().getOutput().orElse(writer.folder().resolve("jmh.log").toString()));
        try {
            boolean silent = plan.jmh().verbosity().orElse(VerboseMode.NORMAL) == VerboseMode.SILENT;
            JmhLogFile log = new JmhLogFile(file, writer.isResumed(), silent, verbose ? err : null);
            owner.own(log::end);
            return log;
        } catch (IOException e) {
            throw new BadInputException("cannot write JMH's log: " + e.getMessage());
        }
    }
}
