package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.binding.CBinding;
import dev.verbsbench.bench.fork.ForkReport;
import dev.verbsbench.bench.fork.ForkSettings;
import dev.verbsbench.bench.fork.ForkTask;
import dev.verbsbench.bench.fork.ForkTask.Counting;
import dev.verbsbench.bench.fork.counters.PortCounters;
import dev.verbsbench.bench.fork.counters.PortErrors;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bench.launcher.run.TaskList.Task;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.read.Inputs;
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
 * so that drift affects all alike. Extra forks follow, in passes over the rows that need them.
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
    private final BindingProofs proofs;
    private final RunFolderWriter writer;
    private final NoiseMonitor noise;
    private final Progress progress;
    private final Random random;
    private final Map<String, PortCounters> ports = new HashMap<>();
    private final PortErrors portErrors;
    private final List<String> failures = new ArrayList<>();
    private final CountDownLatch done = new CountDownLatch(1);
    private volatile boolean stopped;
    private volatile boolean peerNeeded;
    private volatile @Nullable String peerLost;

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
        this.proofs = new BindingProofs(plan, settings);
        this.writer = writer;
        this.noise = noise;
        this.progress = progress;
        this.random = new Random(plan.seed());
        this.portErrors = new PortErrors(PortCounters.of(settings.device()));
    }

    /** Returns a line for each row that failed. The folder is saved after each subject, and after each pass of extra forks. */
    List<String> run(List<List<Task>> subjects, ExtraForks extra) {
        connection.watchPeer(this::peerEnded);
        int lastWithPeer = -1;
        for (int i = 0; i < subjects.size(); i++) {
            ports.computeIfAbsent(
                    subjects.get(i).getFirst().row().benchmark(), name -> PortCounters.of(settings.device(), name));
            if (subjects.get(i).stream().anyMatch(task -> task.row().needsPeer())) {
                lastWithPeer = i;
            }
        }
        List<MeasuredRow> all = new ArrayList<>();
        try {
            for (int i = 0; i < subjects.size() && !stopped; i++) {
                // Losing the peer ends the run only while this subject or a later one needs it.
                peerNeeded = i <= lastWithPeer;
                List<MeasuredRow> rows = MeasuredRow.of(subjects.get(i));
                all.addAll(rows);
                watchingPort(rows.getFirst(), () -> runSubject(rows));
                writer.save();
                writer.reportIfDue();
            }
            if (plan.addsForks()) {
                addForks(all, extra);
            }
            return failures;
        } finally {
            done.countDown();
        }
    }

    private void watchingPort(MeasuredRow measured, Runnable work) {
        PlannedRow row = measured.task().row();
        portErrors.switchTo(Objects.requireNonNull(ports.get(row.benchmark())));
        work.run();
        portErrors.after(row.subject());
        portErrors.warnings().forEach(writer::warn);
    }

    /** Only a row with all its planned forks is saved. */
    private void runSubject(List<MeasuredRow> rows) {
        PlannedRow first = rows.getFirst().task().row();
        progress.begin(first.subject());
        for (MeasuredRow row : rows) {
            if (!stopped) {
                proofs.refusal(row.task().row().binding(), row.task().jvm())
                        .filter(_ -> !isStopping(row))
                        .ifPresent(reason -> fail(row, reason));
            }
        }
        int rounds = first.effort().rounds();
        for (int round = 0; round < rounds; round++) {
            for (MeasuredRow row : shuffled(rows)) {
                boolean runs = !row.hasFailed() && !stopped;
                if (runs) {
                    fork(row);
                }
                progress.step(runs);
            }
        }
        rows.stream()
                .filter(row -> !row.hasFailed() && row.forks().size() == rounds)
                .forEach(this::save);
    }

    private void addForks(List<MeasuredRow> rows, ExtraForks extra) {
        extra.begin(rows);
        while (!stopped && !writer.results().isEmpty()) {
            List<MeasuredRow> due = extra.next(rows, Inputs.read(writer.folder()));
            if (due.isEmpty()) {
                return;
            }
            progress.now(extra.progress());
            for (MeasuredRow row : shuffled(due)) {
                if (!stopped && extra.isDue(row)) {
                    peerNeeded = row.task().row().needsPeer();
                    watchingPort(row, () -> fork(row));
                    if (!row.hasFailed()) {
                        save(row);
                    }
                }
            }
            writer.save();
            writer.reportIfDue();
        }
    }

    private List<MeasuredRow> shuffled(List<MeasuredRow> rows) {
        List<MeasuredRow> order = new ArrayList<>(rows);
        Collections.shuffle(order, random);
        return order;
    }

    private void save(MeasuredRow row) {
        Task task = row.task();
        Map<String, String> facts = new TreeMap<>(row.facts());
        if (SecondaryResults.lackRatio(row.forks())) {
            String reason = "an invocation of " + task.ops() + (task.ops() == 1 ? " operation" : " operations")
                    + " is too short beside the cost of starting and timing it, which the score includes;"
                    + " raise -opi, as far as the queues allow";
            facts.put(Row.UNPAIRED, reason);
            writer.warn(task.row().subject() + ": no ratio to C, because " + reason);
        }
        if (row.isCounted()) {
            facts.remove(Row.UNCOUNTED);
        }
        writer.finished(task.row(), task.jvm(), row.forks(), facts);
    }

    private void fork(MeasuredRow row) {
        fork(row, false);
    }

    private void fork(MeasuredRow row, boolean isRetry) {
        Task task = row.task();
        List<String> others = row.group().stream()
                .filter(other -> other != row && settings.paired())
                .map(other -> other.task().row().binding())
                .filter(binding -> !binding.equals(CBinding.NAME))
                .toList();
        long start = System.nanoTime();
        try {
            BenchmarkResult result = run(
                    row,
                    new ForkTask(
                            others,
                            row.bestTwinNs(),
                            forks.isProfiled() ? Counting.PROFILED : row.counting(),
                            task.jvm().injected()));
            ForkReport report = settings.report();
            row.add(result, report.facts(), Duration.ofNanos(System.nanoTime() - start));
            report.warnings().forEach(warning -> writer.warn(task.row().subject() + ": " + warning));
            Optional.ofNullable(report.clockProbe()).ifPresent(noise::addClockProbe);
        } catch (FixtureException e) {
            if (isStopping(row)) {
                return;
            }
            if (others.isEmpty()) {
                fail(row, String.valueOf(e.getMessage()));
            } else {
                failThoseThatBroke(row, String.valueOf(e.getMessage()), isRetry);
            }
        }
    }

    private BenchmarkResult run(MeasuredRow row, ForkTask work) {
        Task task = row.task();
        if (peerNeeded) {
            connection.checkPeer();
        }
        checkContention();
        BenchmarkResult result = forks.run(task, row.forks().size() + 1, work);
        checkContention();
        connection.checkPort();
        return result;
    }

    /**
     * Any binding of a shared fork may have broken it, so each runs once without the others, the users' first. If none fails
     * then, the users' rows fail once the shared fork has failed twice; without any, the fork's own row fails. A row that is
     * cleared gets its fork again.
     */
    private void failThoseThatBroke(MeasuredRow shared, String cause, boolean wasRetry) {
        List<MeasuredRow> users = shared.group().stream()
                .filter(row -> plan.jars().has(row.task().row().binding()))
                .toList();
        List<MeasuredRow> bundled =
                shared.group().stream().filter(row -> !users.contains(row)).toList();
        if (!failThoseThatFailAlone(users) && !failThoseThatFailAlone(bundled) && !stopped) {
            if (!users.isEmpty() && !wasRetry) {
                writer.warn(shared.task().row().subject() + ": a fork with several bindings failed and was run again: "
                        + cause);
                fork(shared, true);
                return;
            }
            (users.isEmpty() ? List.of(shared) : users)
                    .forEach(row -> fail(row, cause + " (in a fork with other bindings; each then ran alone)"));
        }
        if (!stopped && !shared.hasFailed()) {
            fork(shared);
        }
    }

    /** Returns whether any did. */
    private boolean failThoseThatFailAlone(List<MeasuredRow> rows) {
        for (MeasuredRow row : rows) {
            try {
                if (!stopped) {
                    run(row, ForkTask.PLAIN);
                }
            } catch (FixtureException e) {
                if (!isStopping(row)) {
                    fail(row, String.valueOf(e.getMessage()));
                }
            }
        }
        return rows.stream().anyMatch(MeasuredRow::hasFailed);
    }

    /**
     * Whether a fork failed because of Ctrl-C, or for lack of the peer or the link. Every further row would then wait out its
     * own deadline, so the run ends. A row that was saved stays.
     */
    private boolean isStopping(MeasuredRow row) {
        LockSupport.parkNanos(SIGNAL_LAG.toNanos());
        Task task = row.task();
        if (!stopped) {
            Optional.ofNullable(peerLost)
                    .or(() -> connection.fatalProblem(task.row()))
                    .ifPresent(reason -> {
                        if (writer.isFinished(task.row(), task.jvm())) {
                            writer.warn("no more forks were added, because " + reason);
                            report(task, reason);
                        } else {
                            fail(row, reason);
                        }
                        stopped = true;
                    });
        }
        return stopped;
    }

    private void fail(MeasuredRow row, String reason) {
        row.fail();
        writer.failed(row.task().row(), row.task().jvm(), reason);
        report(row.task(), reason);
        if (plan.jmh().shouldFailOnError().orElse(false)) {
            stopped = true;
        }
    }

    private void report(Task task, String reason) {
        failures.add(task.row() + " on " + task.jvm().label() + ": " + reason);
        progress.println("FAILED " + failures.getLast());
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
