package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.command.Usage;
import dev.verbsbench.bench.fork.Vectors;
import dev.verbsbench.bench.launcher.plan.BindingJars;
import dev.verbsbench.bench.launcher.plan.JmhArguments;
import dev.verbsbench.bench.launcher.plan.Jvms;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.plan.Selection;
import dev.verbsbench.bench.launcher.plan.Suite;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.PeerAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a run, besides JMH's. To add one, declare it here and read it where it is needed. */
public final class RunOptions {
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
            names = "--label",
            paramLabel = "TEXT",
            description = "The run's name in reports and histories, such as a commit.")
    private @Nullable String label;

    @Mixin
    private ConnectionOptions connection;

    @Option(
            names = "--binding-jar",
            paramLabel = "[LABEL=]FILE",
            description = "A jar with a binding of your own, to run beside the bundled ones. Repeatable.")
    private List<String> bindingJars = new ArrayList<>();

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
            names = "--cpu",
            paramLabel = "LIST",
            description =
                    "CPUs for the benchmark's threads, such as 2 or 3-5,7, or none (default: cores near the device).")
    private @Nullable String cpus;

    @Option(names = "--peer-cpu", paramLabel = "LIST", description = "The same for a peer that the run starts.")
    private @Nullable String peerCpus;

    @Mixin
    private VectorOptions vectorOptions;

    @Mixin
    private PrecisionOptions precision;

    @Option(names = "--all-scores", description = "Also print the unpaired scores of paired rows, and the gap.* lines.")
    private boolean allScores;

    @Option(
            names = "--no-pairing",
            description = "Leave out the phase that alternates each binding with C, as for a profile of a whole fork.")
    private boolean unpaired;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "The seed of the forks' order (default: random; the run folder records it).")
    private long seed = new SplittableRandom().nextInt(Integer.MAX_VALUE);

    private Vectors vectors = Vectors.DEFAULT;

    /** For a command that makes runs of its own. */
    public static RunOptions parse(List<String> arguments) {
        RunOptions options = new RunOptions();
        new CommandLine(options).setCaseInsensitiveEnumValuesAllowed(true).parseArgs(arguments.toArray(String[]::new));
        return options;
    }

    /** Checks the options and works out what to measure. {@code jmh} is {@code jmhArguments}, parsed. */
    public Plan plan(JmhArguments jmh, List<String> jmhArguments) {
        Usage.require(
                peer() == null || peerCpus == null,
                "--peer-cpu is for a peer that the run starts; give the server its own --cpu");
        precision.check(jmh);
        vectors = vectorOptions.vectors(label);
        Suite chosen = suite != null ? suite : jmh.patterns().isEmpty() ? Suite.QUICK : Suite.STANDARD;
        Usage.require(
                bindingJars.isEmpty() || jmh.getForkCount().orElse(1) != 0,
                "-f 0 runs inside this JVM, which a crash of --binding-jar's code would end; use at least one fork");
        Jvms jvms = Jvms.of(jdks, variants, baselineJdk, jmh);
        BindingJars jars = BindingJars.of(bindingJars, jvms, jmh);
        // Said now, since an option that uses the binding's own name is about to be refused.
        jars.unloadable()
                .forEach((name, cause) ->
                        System.err.println("Warning: the binding " + name + " will not run, because " + cause));
        Plan plan = new Plan(
                jmh,
                chosen,
                suite != null,
                Selection.of(
                        jmhArguments, chosen, suite != null, jars.bindings().on(device().name())),
                jvms,
                jars,
                seed);
        Usage.require(
                plan.forks() > 0 || (variants.isEmpty() && namedJdks(jmh).isEmpty()),
                "-f 0 runs inside this JVM, so no other JDK or options can apply; use at least one fork");
        return plan;
    }

    /** Every JDK that an option names, as it was typed. */
    List<String> namedJdks(JmhArguments jmh) {
        return Stream.concat(jdks.stream(), Stream.of(baselineJdk, jmh.getJvm().orElse(null)))
                .filter(Objects::nonNull)
                .toList();
    }

    /** As they were typed. */
    Stream<Path> bindingJarFiles() {
        return bindingJars.stream().map(jar -> BindingJars.Argument.parse(jar).file());
    }

    public DeviceChoice device() {
        return connection.device();
    }

    public @Nullable PeerAddress peer() {
        return connection.peer();
    }

    public @Nullable Path out() {
        return out;
    }

    public @Nullable String label() {
        return label;
    }

    public @Nullable String cpus() {
        return cpus;
    }

    public @Nullable String peerCpus() {
        return peerCpus;
    }

    Vectors vectors() {
        return vectors;
    }

    boolean paired() {
        return !unpaired;
    }

    PrecisionOptions precision() {
        return precision;
    }

    public boolean allScores() {
        return allScores;
    }
}
