package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.fork.BenchmarkThreads;
import dev.verbsbench.bench.fork.ForkProfiler;
import dev.verbsbench.bench.fork.ForkSettings;
import dev.verbsbench.bench.fork.ForkTask;
import dev.verbsbench.bench.fork.Samples;
import dev.verbsbench.bench.launcher.plan.JmhArguments;
import dev.verbsbench.bench.launcher.plan.Jvm;
import dev.verbsbench.bench.launcher.plan.Jvms;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bench.launcher.run.TaskList.Task;
import dev.verbsbench.bench.olderjdk.ConvertedJar;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.FixtureException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.ProfilerFactory;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Has JMH run one fork of one row, under a deadline. */
final class Forks {
    private static final Duration ABORT_TIME = Duration.ofSeconds(2);

    private static final String CLASS_PATH = "java.class.path";
    private static final int FIRST_JDK_TO_ARCHIVE = 19;

    private final Plan plan;
    private final RunEnvironment runEnvironment;
    private final JmhLogFile log;
    private final ProfilerFiles profilerFiles;
    private final Map<String, String> properties = new TreeMap<>();
    private final String classPath = System.getProperty(CLASS_PATH);
    private @Nullable String convertedClassPath;
    private volatile boolean running;
    private volatile boolean aborted;

    Forks(Plan plan, RunEnvironment runEnvironment, JmhLogFile log, ProfilerFiles profilerFiles) {
        this.plan = plan;
        this.runEnvironment = runEnvironment;
        this.log = log;
        this.profilerFiles = profilerFiles;
        properties.put(ForkSettings.PROPERTY, runEnvironment.settings().file().toString());
        if (plan.ownsThreads()) {
            properties.putAll(BenchmarkThreads.properties());
        }
    }

    /** Runs the row's fork of that number, from 1. Throws {@link FixtureException} with the cause when it fails. */
    BenchmarkResult run(Task task, int number, ForkTask work) {
        PlannedRow row = task.row();
        int warmupForks = number == 1 ? row.effort().warmupForks() : 0;
        Duration limit = limit(row)
                .plus(ForkProfiler.longestSettling(work.pairedWith().size() + 2))
                .multipliedBy(1L + warmupForks);
        CompletableFuture<Boolean> inTime =
                new CompletableFuture<Boolean>().completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS);
        CompletableFuture<Void> _ = inTime.thenAccept(finished -> {
            if (!finished) {
                kill();
            }
        });
        if (plan.forks() == 0) {
            properties.forEach(System::setProperty);
        }
        running = true;
        try {
            if (aborted) {
                throw new FixtureException("the run is stopping");
            }
            runEnvironment.settings().publish(plan.forks() > 0, work);
            // JMH gives a fork the value of this property, and has no option for it.
            System.setProperty(CLASS_PATH, task.jvm().hasFfm() ? classPath : convertedClassPath());
            VerboseMode verbosity = plan.jmh().verbosity().orElse(VerboseMode.NORMAL) == VerboseMode.EXTRA
                    ? VerboseMode.EXTRA
                    : VerboseMode.NORMAL;
            Collection<RunResult> results = new Runner(
                            options(row, task.ops(), task.jvm(), number, warmupForks),
                            OutputFormatFactory.createFormatInstance(log, verbosity))
                    .run();
            return results.stream()
                    .flatMap(result -> result.getBenchmarkResults().stream())
                    .filter(fork ->
                            fork.getIterationResults().size() == row.effort().iterations())
                    .findFirst()
                    .map(Samples::promote)
                    .orElseThrow(() ->
                            new FixtureException("the fork ended before its last iteration; JMH's log has its output"));
        } catch (RunnerException | RuntimeException e) {
            ForkProfiler.closeAfterFailure();
            throw new FixtureException(
                    inTime.getNow(true)
                            ? log.takeFatalError()
                                    .map(Forks::outOfMemory)
                                    .or(log::takeCrash)
                                    .orElseGet(() -> cause(e))
                            : "the fork was killed after " + limit.toSeconds() + " s without finishing; "
                                    + Deadline.VARIABLE + " scales this limit",
                    e);
        } finally {
            System.setProperty(CLASS_PATH, classPath);
            System.clearProperty(ForkSettings.PROPERTY);
            running = false;
            inTime.complete(true);
        }
    }

    private String convertedClassPath() {
        if (convertedClassPath == null) {
            Path jar = runEnvironment.settings().privateFolder().resolve("older-jdk.jar");
            jar.toFile().deleteOnExit();
            convertedClassPath = ConvertedJar.prependTo(classPath, jar);
        }
        return convertedClassPath;
    }

    /** Whether a user's profiler watches more of the fork than its iterations. */
    boolean isProfiled() {
        return plan.jmh().profilers().stream()
                .anyMatch(profiler ->
                        !ProfilerFactory.getSupportedExternal(List.of(profiler)).isEmpty());
    }

    /** Far more than a healthy fork takes. Each wait inside it has a deadline of its own; this one is for a stuck driver or JVM. */
    private Duration limit(PlannedRow row) {
        int iterations = row.effort().warmups() + row.effort().iterations();
        Duration perIteration = Duration.ofNanos(
                        plan.jmh().getTimeout().orElse(TimeValue.NONE).convertTo(TimeUnit.NANOSECONDS))
                .plus(Deadline.limit());
        boolean bulk = !plan.jmh().getWarmupIncludes().isEmpty();
        return row.effort()
                .forkTime()
                .multipliedBy(2)
                .plus(perIteration.multipliedBy(iterations + 3L))
                .multipliedBy(bulk ? 10 : 1);
    }

    /** Ends the fork under way, even one that JMH is only just starting, and lets no other begin. */
    void abort() {
        aborted = true;
        long start = System.nanoTime();
        while (running && plan.forks() > 0 && System.nanoTime() - start < ABORT_TIME.toNanos()) {
            kill();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
        }
    }

    /** Kills every process that this one has started, except the peer. */
    private void kill() {
        ProcessHandle.current()
                .descendants()
                .filter(child -> !runEnvironment.ownPeer().equals(Optional.of(child)))
                .forEach(ProcessHandle::destroyForcibly);
    }

    private Options options(PlannedRow row, int ops, Jvm jvm, int number, int warmupForks) {
        List<String> flags = new ArrayList<>(Jvm.quietFlags(jvm.feature()));
        // Without memory, JMH's threads die before they can report, and the others wait for them.
        flags.add("-XX:+ExitOnOutOfMemoryError");
        flags.addAll(classArchive(jvm));
        flags.add("-Djava.io.tmpdir=" + System.getProperty("java.io.tmpdir"));
        properties.forEach((name, value) -> flags.add("-D" + name + "=" + value));
        JmhArguments jmh = plan.jmh();
        ChainedOptionsBuilder options = new OptionsBuilder()
                .parent(jmh)
                .include("^" + Pattern.quote(row.benchmark()) + "$")
                .mode(row.mode())
                .operationsPerInvocation(ops)
                .forks(Math.min(plan.forks(), 1))
                .warmupForks(warmupForks)
                .warmupIterations(row.effort().warmups())
                .measurementIterations(row.effort().iterations())
                .threads(row.threads(plan.threads()))
                .shouldFailOnError(true)
                .jvm(jvm.java().toString())
                .jvmArgsPrepend(
                        jvm.known(jmh.getJvmArgsPrepend().orElse(List.of())).toArray(String[]::new))
                .jvmArgs(jvm.known(Jvms.mainOptions(jmh)).toArray(String[]::new))
                .jvmArgsAppend(Stream.concat(
                                jvm.known(jmh.getJvmArgsAppend().orElse(List.of())).stream(), jvm.options().stream())
                        .toArray(String[]::new))
                .addProfiler(ForkProfiler.class)
                .addProfiler(ForkFlags.class, String.join("\n", flags));
        if (row.mode() != Mode.SingleShotTime) {
            options.warmupTime(row.effort().warmupTime())
                    .measurementTime(row.effort().iterationTime());
        }
        jmh.profilers()
                .forEach(profiler -> options.addProfiler(
                        profiler.getKlass(), profilerFiles.options(profiler, row, jvm.label(), number)));
        row.params().forEach(options::param);
        return options.build();
    }

    /** In a run of many short forks, the first archives the classes that it has loaded, and the others start sooner. */
    private List<String> classArchive(Jvm jvm) {
        boolean usersChoice = Stream.concat(Jvms.sharedOptions(plan.jmh()).stream(), jvm.options().stream())
                .anyMatch(option -> option.matches("-(Xshare|agent|javaagent|XX:.*(Archive|AOT)).*"));
        if (!plan.addsForks() || usersChoice || isProfiled() || jvm.feature() < FIRST_JDK_TO_ARCHIVE) {
            return List.of();
        }
        Path file = runEnvironment
                .settings()
                .privateFolder()
                .resolve(plan.jvms().all().indexOf(jvm) + ".jsa");
        file.toFile().deleteOnExit();
        return List.of("-XX:+AutoCreateSharedArchive", "-XX:SharedArchiveFile=" + file, "-Xlog:cds*=off");
    }

    private static String outOfMemory(String error) {
        return "the fork ended with " + error
                + "; give it more memory through -jvmArgsAppend, such as -Xmx for the heap";
    }

    /** JMH wraps the benchmark's exception several times, as a cause or as a suppressed one. */
    private static String cause(Throwable thrown) {
        if (thrown instanceof FixtureException || thrown instanceof VerbsException) {
            return String.valueOf(thrown.getMessage());
        }
        if (thrown instanceof OutOfMemoryError) {
            return outOfMemory(thrown.toString());
        }
        Throwable inner = thrown.getSuppressed().length > 0 ? thrown.getSuppressed()[0] : thrown.getCause();
        return inner == null ? thrown + "; JMH's log has more" : cause(inner);
    }
}
