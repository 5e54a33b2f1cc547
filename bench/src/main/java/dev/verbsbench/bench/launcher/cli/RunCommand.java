package dev.verbsbench.bench.launcher.cli;

import dev.verbsbench.bench.launcher.cluster.Cluster;
import dev.verbsbench.bench.launcher.plan.JmhArguments;
import dev.verbsbench.bench.launcher.plan.Jvms;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bench.launcher.plan.Selection;
import dev.verbsbench.bench.launcher.plan.Suite;
import dev.verbsbench.bench.launcher.run.BenchmarkRun;
import dev.verbsbench.bench.launcher.run.DiskSpace;
import dev.verbsbench.bench.launcher.run.RecordedCommand;
import dev.verbsbench.bench.launcher.run.ResumedRun;
import dev.verbsbench.bench.launcher.run.RunOptions;
import dev.verbsbench.bindings.Verbs;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.internal.Deadline;
import dev.verbsbench.fixtures.internal.FixtureException;
import dev.verbsbench.fixtures.internal.control.PeerAddress;
import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.RunFolder;
import dev.verbsbench.results.internal.cli.GateOptions;
import dev.verbsbench.results.internal.cli.LimitOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.ProfilerException;
import org.openjdk.jmh.profile.ProfilerFactory;
import org.openjdk.jmh.runner.options.ProfilerConfig;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The jar without a command: measure. */
@Command(
        name = "java -jar benchmarks.jar",
        sortOptions = false,
        customSynopsis = {
            "java -jar benchmarks.jar [REGEX...] [JMH OPTION...] [OPTION...]",
            "       java -jar benchmarks.jar COMMAND [--help]"
        },
        description =
                "Measure what RDMA verbs cost from Java, and how much of that is the binding and the JDK. -h lists JMH's options, and -l or -lp what a command would run.%n",
        commandListHeading = "%nCommands:%n",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:done; what the device cannot run was skipped",
            "1:a regression against --baseline, or a limit missed",
            "2:bad usage or input, or no usable device; nothing was run",
            "3:something failed, or the gate is undecided; what finished is saved"
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  java -jar benchmarks.jar doctor",
            "  java -jar benchmarks.jar",
            "  java -jar benchmarks.jar PostSend -p binding=ffm,jni -p size=64 --peer node2",
            "  java -jar benchmarks.jar PostPoll --jdk all",
            "  java -jar benchmarks.jar --baseline runs/main",
            "  java -jar benchmarks.jar SendLatency --peer node2 --max-latency p99=5us",
            "  java -jar benchmarks.jar --resume runs/main"
        })
final class RunCommand implements Callable<Integer> {
    private static final Pattern RUN_FOLDERS_OWN =
            Pattern.compile("results(-.*)?\\.json|environment\\.json|(summary|overhead)\\.csv|report\\.html");

    private final List<String> jmhArguments = new ArrayList<>();
    private @Nullable ResumedRun earlier;
    private @Nullable BaselineGate gate;

    @Spec
    private CommandSpec spec;

    @Option(
            names = "--suite",
            paramLabel = "NAME",
            description = "quick, standard or full (default: quick; with a REGEX, standard without its variations).")
    private @Nullable Suite suite;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "The run folder, which must be new or empty (default: a dated one under runs/).")
    private @Nullable Path out;

    @Option(
            names = "--resume",
            paramLabel = "DIR",
            description = "Run the rows that this run folder lacks, with the options that it records.")
    private @Nullable Path resume;

    @Option(
            names = "--label",
            paramLabel = "TEXT",
            description = "The run's name in reports and histories, such as a commit.")
    private @Nullable String label;

    @Mixin
    private DeviceOptions device;

    @Option(
            names = "--rdma-cm",
            description = "Connect queue pairs through rdma_cm (default: on iWARP only). The server follows.")
    private boolean rdmaCm;

    @Option(
            names = "--peer",
            paramLabel = "HOST[:PORT]",
            description = "A running server, whose token is in VERBSBENCH_TOKEN (default: start one on loopback).")
    private @Nullable String peer;

    @Mixin
    private Cluster cluster;

    @Option(
            names = "--jdk",
            paramLabel = "[LABEL=]PATH",
            description = "A JDK's home or java, or all for those installed. Repeat it to compare JDKs.")
    private List<String> jdks = new ArrayList<>();

    @Option(
            names = "--jvm-variant",
            paramLabel = "LABEL=OPTIONS",
            description = "JVM options to compare like a JDK, such as 'c1=-XX:TieredStopAtLevel=1'. Repeatable.")
    private List<String> variants = new ArrayList<>();

    @Option(
            names = "--baseline-jdk",
            paramLabel = "PATH",
            description = "The JDK, by path or label, that the others are judged against (default: the first).")
    private @Nullable String baselineJdk;

    @Option(
            names = "--baseline",
            paramLabel = "RUN",
            description = "Compare with an earlier run at the end, and exit as compare does.")
    private @Nullable Path baseline;

    @Mixin
    private GateOptions gateOptions;

    @Mixin
    private LimitOptions limits;

    @Option(
            names = "--cpu",
            paramLabel = "LIST",
            description =
                    "CPUs for the benchmark's threads, such as 2 or 3-5,7, or none (default: cores near the device).")
    private @Nullable String cpus;

    @Option(names = "--peer-cpu", paramLabel = "LIST", description = "The same for a peer that the run starts.")
    private @Nullable String peerCpus;

    @Mixin
    private VectorOptions vectors;

    @Option(
            names = "--no-pairing",
            description = "Leave out the phase that alternates each binding with C, as for a profile of a whole fork.")
    private boolean unpaired;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "The seed of the forks' order (default: random; the run folder records it).")
    private long seed = new SplittableRandom().nextInt(Integer.MAX_VALUE);

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    List<String> jmhArguments() {
        return jmhArguments;
    }

    @Override
    public Integer call() throws IOException {
        if (resume != null) {
            return resume(resume);
        }
        JmhArguments jmh = JmhArguments.parse(jmhArguments);
        if (earlier != null) {
            jmh.inherit(earlier.recordedCommand().jvmOptions());
        }
        Suite chosen = suite != null ? suite : jmh.patterns().isEmpty() ? Suite.QUICK : Suite.STANDARD;
        if (JmhListings.print(jmh)) {
            return ExitStatus.DONE;
        }
        PeerAddress address = checkUsage(jmh);
        Plan plan = new Plan(
                jmh,
                chosen,
                suite != null,
                Selection.of(jmhArguments, chosen, suite != null),
                Jvms.of(jdks, variants, baselineJdk, jmh),
                seed);
        warnOfIdlePatterns(jmh, plan);
        if (baseline == null) {
            gateOptions.requireUnused();
        } else {
            gate = new BaselineGate(baseline, gateOptions, plan);
        }
        if (plan.forks() == 0
                && (!jdks.isEmpty()
                        || !variants.isEmpty()
                        || baselineJdk != null
                        || jmh.getJvm().hasValue())) {
            throw new BadInputException(
                    "-f 0 runs inside this JVM, so no other JDK or options can apply; use at least one fork");
        }
        if (plan.rows().stream().anyMatch(row -> row.mode() == Mode.SampleTime)
                && Math.max(
                                jmh.getMeasurementBatchSize().orElse(1),
                                jmh.getWarmupBatchSize().orElse(1))
                        > 1) {
            throw new BadInputException(
                    "in sample mode, JMH would not refill the queues within a batch; use -opi in place of -bs and -wbs");
        }
        RunOptions options = new RunOptions(
                rdmaCm ? device.choice().overRdmaCm() : device.choice(),
                address,
                cpus,
                peerCpus,
                vectors.vectors(label),
                !unpaired,
                out,
                label);
        if (JmhListings.printRows(plan, options)) {
            return ExitStatus.DONE;
        }
        if (earlier != null) {
            return conclude(BenchmarkRun.resume(plan, options, earlier, System.err));
        }
        if (cluster.applies(options)) {
            return cluster.carryOut(plan, options, System.err)
                    .map(this::conclude)
                    .orElse(ExitStatus.DONE);
        }
        return conclude(BenchmarkRun.carryOut(plan, options, recordedCommand(jmh), System.err));
    }

    /** JMH passes over a pattern that matches nothing, and a gate would then judge less than was meant. */
    private static void warnOfIdlePatterns(JmhArguments jmh, Plan plan) {
        for (String pattern : jmh.patterns()) {
            if (plan.rows().stream()
                    .map(PlannedRow::benchmark)
                    .noneMatch(Pattern.compile(pattern).asPredicate())) {
                System.err.println("Warning: '" + pattern + "' selects no benchmark; `-l .` lists them.");
            }
        }
    }

    private int conclude(BenchmarkRun.Outcome outcome) {
        print(outcome);
        if (!outcome.measured()) {
            return ExitStatus.FAILED;
        }
        int judged =
                gate == null ? ExitStatus.DONE : gate.judge(outcome.folder()).exitStatus();
        int status = limits.judge(outcome.folder(), judged);
        // A gate has weighed the failures already, as compare would.
        return outcome.failures().isEmpty() || (gate != null && status == judged) ? status : ExitStatus.FAILED;
    }

    /** Carries out the recorded command again. Only the peer's address may change, since a server may have been restarted. */
    private int resume(Path folder) throws IOException {
        if (!jmhArguments.isEmpty()
                || spec.commandLine().getParseResult().matchedOptions().stream()
                        .anyMatch(option -> !List.of("--resume", "--peer").contains(option.longestName()))) {
            throw new BadInputException(
                    "--resume takes the run's options from its folder; give no other but --peer, or start a new run");
        }
        try (ResumedRun found = ResumedRun.open(folder)) {
            RunCommand again = new RunCommand();
            new CommandLine(again)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .setExpandAtFiles(false)
                    .parseArgs(found.recordedCommand().options().toArray(String[]::new));
            again.jmhArguments.addAll(found.recordedCommand().jmh());
            again.earlier = found;
            again.resume = null;
            again.out = folder;
            again.seed = found.seed();
            again.peer = peer == null ? again.peer : peer;
            return again.call();
        }
    }

    private RecordedCommand recordedCommand(JmhArguments jmh) {
        List<String> launchers = new ArrayList<>(jdks);
        Optional.ofNullable(baselineJdk).ifPresent(launchers::add);
        launchers.add(jmh.getJvm().orElse(""));
        List<Path> files = new ArrayList<>(jmhFiles(jmh));
        Optional.ofNullable(baseline).ifPresent(files::add);
        Optional.ofNullable(vectors.file).ifPresent(files::add);
        launchers.stream()
                .map(jdk -> jdk.substring(jdk.indexOf('=') + 1))
                .filter(jdk -> !jdk.isEmpty() && Files.exists(Path.of(jdk)))
                .forEach(jdk -> files.add(Path.of(jdk)));
        return new RecordedCommand(
                spec.commandLine().getParseResult().originalArgs(),
                jmhArguments,
                Jvms.mainOptions(jmh),
                files.stream().allMatch(Path::isAbsolute) ? "" : System.getProperty("user.dir"));
    }

    private static List<Path> jmhFiles(JmhArguments jmh) {
        return Stream.concat(
                        jmh.resultFile().stream(),
                        Optional.ofNullable(jmh.getOutput().orElse(null)).map(Path::of).stream())
                .toList();
    }

    /** Finds now what would otherwise spoil a run at its first fork, or at its very end. */
    private @Nullable PeerAddress checkUsage(JmhArguments jmh) {
        limits.limits();
        if (peer != null && peerCpus != null) {
            throw new BadInputException("--peer-cpu is for a peer that the run starts; give the server its own --cpu");
        }
        if (jmh.getMeasurementBatchSize().orElse(1) != 1) {
            System.err.println(
                    "Warning: with -bs, JMH's score is for that many operations, while the paired metrics stay per operation.");
        }
        jmhFiles(jmh).forEach(this::requireWritable);
        try {
            for (ProfilerConfig profiler : jmh.profilers()) {
                ProfilerFactory.getProfilerOrException(profiler);
            }
            Verbs.requireSupportedPlatform();
            DiskSpace.requireTemporary();
            Deadline.limit();
            return peer == null ? null : PeerAddress.parse(peer);
        } catch (ProfilerException e) {
            String problem = e.getCause() instanceof ClassNotFoundException unknown
                    ? "no profiler is named '" + unknown.getMessage() + "'"
                    : String.valueOf(e.getMessage());
            throw new BadInputException(problem + "\n-lprof lists the profilers");
        } catch (FixtureException | VerbsException e) {
            throw new BadInputException(String.valueOf(e.getMessage()));
        }
    }

    private void requireWritable(Path file) {
        Path folder = file.toAbsolutePath().normalize().getParent();
        boolean inRunFolder = out != null && out.toAbsolutePath().normalize().equals(folder);
        if (inRunFolder
                && RUN_FOLDERS_OWN.matcher(String.valueOf(file.getFileName())).matches()) {
            throw new BadInputException(file + " belongs to the run folder; choose another name");
        }
        if (folder == null
                || Files.isDirectory(file)
                || !(inRunFolder || (Files.isDirectory(folder) && Files.isWritable(folder)))) {
            throw new BadInputException(
                    "cannot write " + file + "; name a file in a folder that exists and is writable");
        }
    }

    private static void print(BenchmarkRun.Outcome outcome) {
        if (outcome.measured()) {
            RunFolder folder = RunFolder.open(outcome.folder());
            Stream.of(outcome.profilerText(), folder.summaryTable(), folder.overheadTable())
                    .filter(text -> !text.isEmpty())
                    .forEach(text -> System.out.println("\n" + text.stripTrailing()));
            System.err.println();
        }
        outcome.notes().forEach(System.err::println);
        if (!outcome.failures().isEmpty()) {
            System.err.println("Failures: " + outcome.failures().size() + ". The first: "
                    + outcome.failures().getFirst());
        }
        System.err.println((outcome.measured()
                        ? "Results and report.html are in "
                        : "Nothing was measured. The reasons are also in ")
                + outcome.folder());
    }
}
