package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.fork.ForkReport;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.fixtures.internal.FixtureException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.results.BenchmarkResult;

/** Runs the rows of one subject on every JVM, a fork of each in turn and in random order, so that drift hits all alike. */
final class Rounds {
    /** A terminal's Ctrl-C reaches the fork and the peer too, and their end may be seen first. */
    private static final Duration SIGNAL_LAG = Duration.ofMillis(200);

    private final Plan plan;
    private final RunEnvironment runEnvironment;
    private final Forks forks;
    private final RunFolderWriter folderWriter;
    private final NoiseMonitor noise;
    private final Progress progress;
    private final Random random;
    private final List<String> failures = new ArrayList<>();
    private volatile boolean stopped;
    private volatile boolean peerNeeded;
    private volatile @Nullable String peerLost;

    /** A task with the forks that it has had. */
    private static final class Cell {
        final Task task;
        final List<BenchmarkResult> forks = new ArrayList<>();
        Map<String, String> facts = Map.of();
        boolean failed;

        Cell(Task task) {
            this.task = task;
        }
    }

    Rounds(
            Plan plan,
            RunEnvironment runEnvironment,
            Forks forks,
            RunFolderWriter folderWriter,
            NoiseMonitor noise,
            Progress progress) {
        this.plan = plan;
        this.runEnvironment = runEnvironment;
        this.forks = forks;
        this.folderWriter = folderWriter;
        this.noise = noise;
        this.progress = progress;
        this.random = new Random(plan.seed());
    }

    /**
     * Only a row with all its forks is saved.
     *
     * @param needsPeer whether this subject or a later one does, so that the peer's end must end the run
     */
    void run(String subject, List<Task> tasks, boolean needsPeer) {
        peerNeeded = needsPeer;
        progress.begin(subject);
        List<Cell> cells = tasks.stream().map(Cell::new).toList();
        int rounds = tasks.stream()
                .mapToInt(task -> task.row().effort().rounds())
                .max()
                .orElse(0);
        for (int round = 0; round < rounds; round++) {
            List<Cell> order = new ArrayList<>(cells);
            Collections.shuffle(order, random);
            for (Cell cell : order) {
                boolean runs = !cell.failed && !stopped;
                if (runs) {
                    fork(cell);
                }
                progress.step(runs);
            }
        }
        cells.stream().filter(cell -> cell.forks.size() == rounds).forEach(this::save);
    }

    private void save(Cell cell) {
        Task task = cell.task;
        Map<String, String> facts = new TreeMap<>(cell.facts);
        if (SecondaryResults.lackRatio(cell.forks)) {
            String reason = "an invocation of " + task.ops() + (task.ops() == 1 ? " operation" : " operations")
                    + " is too short beside the cost of starting and timing it, which the score includes;"
                    + " raise -opi, as far as the queues allow";
            facts.put("unpaired", reason);
            folderWriter.warn(task.row().subject() + ": no ratio to C, because " + reason);
        }
        folderWriter.finished(task.row(), task.jvm(), cell.forks, facts);
    }

    private void fork(Cell cell) {
        Task task = cell.task;
        try {
            if (peerNeeded) {
                runEnvironment.checkPeer();
            }
            lookForCompany();
            BenchmarkResult result = forks.run(task.row(), task.ops(), task.jvm(), cell.forks.size() + 1);
            lookForCompany();
            runEnvironment.checkPort();
            ForkReport report = runEnvironment.settings().report();
            cell.facts = report.facts();
            cell.forks.add(result);
            report.warnings().forEach(warning -> folderWriter.warn(task.row().subject() + ": " + warning));
            Optional.ofNullable(report.clockProbe()).ifPresent(noise::addClockProbe);
        } catch (FixtureException e) {
            cell.failed = true;
            LockSupport.parkNanos(SIGNAL_LAG.toNanos());
            if (!stopped) {
                fail(task, String.valueOf(e.getMessage()));
            }
        }
    }

    /** Without the peer or the link every further row would wait out its own deadline, so the run ends here. */
    private void fail(Task task, String seen) {
        Optional<String> fatal = Optional.ofNullable(peerLost).or(() -> runEnvironment.breakdown(task.row()));
        String reason = fatal.orElse(seen);
        folderWriter.failed(task.row(), task.jvm(), reason);
        failures.add(task.row() + " on " + task.jvm().label() + ": " + reason);
        progress.say("FAILED " + failures.getLast());
        if (fatal.isPresent() || plan.jmh().shouldFailOnError().orElse(false)) {
            stopped = true;
        }
    }

    private void lookForCompany() {
        if (runEnvironment.hasCompany() && folderWriter.markContended()) {
            progress.say("Warning: another run is using "
                    + runEnvironment.device().get("name") + ", so this one is marked as contended");
        }
    }

    /** Called on another thread. The fork under way may not need the peer, and would never notice. */
    void peerEnded(String reason) {
        if (peerNeeded) {
            peerLost = reason;
            forks.abort();
        }
    }

    void stop() {
        stopped = true;
        forks.abort();
    }

    boolean isStopped() {
        return stopped;
    }

    List<String> failures() {
        return failures;
    }
}
