package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.fork.ForkReport;
import dev.verbsbench.bench.fork.ForkSettings;
import dev.verbsbench.bench.fork.counters.PortCounters;
import dev.verbsbench.bench.fork.counters.PortErrors;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bench.launcher.run.TaskList.Task;
import dev.verbsbench.fixtures.FixtureException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.results.BenchmarkResult;

/**
 * Runs the forks, subject by subject. Within a subject, each round has one fork of every binding and JVM in random order,
 * so that drift affects all alike.
 */
final class Rounds {
    /** A terminal's Ctrl-C reaches the fork and the peer too, and their end may be seen first. */
    private static final Duration SIGNAL_LAG = Duration.ofMillis(200);

    /** How long Ctrl-C waits for the finished rows to be saved. With {@code -f 0} there is no fork to kill. */
    private static final Duration STOP_TIME = Duration.ofSeconds(2);

    private final Plan plan;
    private final ForkSettings settings;
    private final ConnectionMonitor connection;
    private final Forks forks;
    private final RunFolderWriter writer;
    private final NoiseMonitor noise;
    private final Progress progress;
    private final Random random;
    private final List<String> failures = new ArrayList<>();
    private final CountDownLatch done = new CountDownLatch(1);
    private volatile boolean stopped;
    private volatile boolean peerNeeded;
    private volatile @Nullable String peerLost;

    /** A task with the results of its forks so far. */
    private static final class TaskState {
        final Task task;
        final List<BenchmarkResult> forks = new ArrayList<>();
        Map<String, String> facts = Map.of();
        boolean failed;

        TaskState(Task task) {
            this.task = task;
        }
    }

    Rounds(
            Plan plan,
            ForkSettings settings,
            Forks forks,
            RunFolderWriter writer,
            ConnectionMonitor connection,
            NoiseMonitor noise,
            Progress progress) {
        this.plan = plan;
        this.settings = settings;
        this.connection = connection;
        this.forks = forks;
        this.writer = writer;
        this.noise = noise;
        this.progress = progress;
        this.random = new Random(plan.seed());
    }

    /** Returns a line for each row that failed. The folder is saved after each subject. */
    List<String> run(List<List<Task>> subjects) {
        connection.watchPeer(this::peerEnded);
        Map<String, PortCounters> ports = new HashMap<>();
        int lastWithPeer = -1;
        for (int i = 0; i < subjects.size(); i++) {
            ports.computeIfAbsent(
                    subjects.get(i).getFirst().row().benchmark(), name -> PortCounters.of(settings.device(), name));
            if (subjects.get(i).stream().anyMatch(task -> task.row().needsPeer())) {
                lastWithPeer = i;
            }
        }
        PortErrors portErrors = new PortErrors(PortCounters.of(settings.device()));
        try {
            for (int i = 0; i < subjects.size() && !stopped; i++) {
                PlannedRow row = subjects.get(i).getFirst().row();
                // Losing the peer ends the run only while this subject or a later one needs it.
                peerNeeded = i <= lastWithPeer;
                portErrors.switchTo(Objects.requireNonNull(ports.get(row.benchmark())));
                runSubject(row.subject(), subjects.get(i));
                portErrors.after(row.subject());
                portErrors.warnings().forEach(writer::warn);
                writer.save();
                writer.reportIfDue();
            }
            return failures;
        } finally {
            done.countDown();
        }
    }

    /** Only a row with all its forks is saved. */
    private void runSubject(String subject, List<Task> tasks) {
        progress.begin(subject);
        List<TaskState> states = tasks.stream().map(TaskState::new).toList();
        int rounds = tasks.stream()
                .mapToInt(task -> task.row().effort().rounds())
                .max()
                .orElse(0);
        for (int round = 0; round < rounds; round++) {
            List<TaskState> order = new ArrayList<>(states);
            Collections.shuffle(order, random);
            for (TaskState state : order) {
                boolean runs = !state.failed && !stopped;
                if (runs) {
                    fork(state);
                }
                progress.step(runs);
            }
        }
        states.stream().filter(state -> state.forks.size() == rounds).forEach(this::save);
    }

    private void save(TaskState state) {
        Task task = state.task;
        Map<String, String> facts = new TreeMap<>(state.facts);
        if (SecondaryResults.lackRatio(state.forks)) {
            String reason = "an invocation of " + task.ops() + (task.ops() == 1 ? " operation" : " operations")
                    + " is too short beside the cost of starting and timing it, which the score includes;"
                    + " raise -opi, as far as the queues allow";
            facts.put("unpaired", reason);
            writer.warn(task.row().subject() + ": no ratio to C, because " + reason);
        }
        writer.finished(task.row(), task.jvm(), state.forks, facts);
    }

    private void fork(TaskState state) {
        Task task = state.task;
        try {
            if (peerNeeded) {
                connection.checkPeer();
            }
            checkContention();
            BenchmarkResult result = forks.run(task.row(), task.ops(), task.jvm(), state.forks.size() + 1);
            checkContention();
            connection.checkPort();
            ForkReport report = settings.report();
            state.facts = report.facts();
            state.forks.add(result);
            report.warnings().forEach(warning -> writer.warn(task.row().subject() + ": " + warning));
            Optional.ofNullable(report.clockProbe()).ifPresent(noise::addClockProbe);
        } catch (FixtureException e) {
            state.failed = true;
            LockSupport.parkNanos(SIGNAL_LAG.toNanos());
            if (!stopped) {
                fail(task, String.valueOf(e.getMessage()));
            }
        }
    }

    /** Without the peer or the link every further row would wait out its own deadline, so the run ends here. */
    private void fail(Task task, String message) {
        Optional<String> fatal = Optional.ofNullable(peerLost).or(() -> connection.fatalProblem(task.row()));
        String reason = fatal.orElse(message);
        writer.failed(task.row(), task.jvm(), reason);
        failures.add(task.row() + " on " + task.jvm().label() + ": " + reason);
        progress.println("FAILED " + failures.getLast());
        if (fatal.isPresent() || plan.jmh().shouldFailOnError().orElse(false)) {
            stopped = true;
        }
    }

    private void checkContention() {
        if (connection.isContended() && writer.markContended()) {
            progress.println("Warning: another run is using "
                    + settings.device().name() + ", so this one is marked as contended");
        }
    }

    /** Called on another thread. The fork under way may not need the peer, and would never notice. */
    private void peerEnded(String reason) {
        if (peerNeeded) {
            peerLost = reason;
            forks.abort();
        }
    }

    /** Called on another thread. Returns once the rows that were complete are saved. */
    void stop() {
        stopped = true;
        forks.abort();
        try {
            boolean _ = done.await(STOP_TIME.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
