package dev.verbsbench.bench.launcher.cli;

import dev.verbsbench.bench.command.Usage;
import dev.verbsbench.bench.launcher.cluster.Cluster;
import dev.verbsbench.bench.launcher.plan.JmhArguments;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.run.BenchmarkRun;
import dev.verbsbench.bench.launcher.run.RecordedCommand;
import dev.verbsbench.bench.launcher.run.ResumedRun;
import dev.verbsbench.bench.launcher.run.RunOptions;
import dev.verbsbench.bench.launcher.run.RunOutcome;
import dev.verbsbench.bench.launcher.run.RunTarget;
import dev.verbsbench.bench.process.ExitStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/** The jar without a command: turns the options into a plan, has it measured, and judges the result. */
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
            "  java -jar benchmarks.jar PostSend --jdk all",
            "  java -jar benchmarks.jar --baseline runs/main",
            "  java -jar benchmarks.jar SendLatency --peer node2 --max-latency p99=5us",
            "  java -jar benchmarks.jar --resume runs/main"
        })
final class RunCommand implements Callable<Integer> {
    private final List<String> jmhArguments = new ArrayList<>();

    @Spec
    private CommandSpec spec;

    @Mixin
    private RunOptions options;

    @Option(
            names = "--resume",
            paramLabel = "DIR",
            description = "Run the rows that this run folder lacks, with the options that it records.")
    private @Nullable Path resume;

    @Mixin
    private Cluster cluster;

    @Mixin
    private RunGate gate;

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
        if (JmhListings.print(jmh)) {
            return ExitStatus.DONE;
        }
        Plan plan = plan(jmh);
        if (JmhListings.printRows(plan, options)) {
            return ExitStatus.DONE;
        }
        if (cluster.applies(options)) {
            return cluster.run(plan, options, System.err).map(this::finish).orElse(ExitStatus.DONE);
        }
        RecordedCommand command = RecordedCommand.of(spec.commandLine().getParseResult(), options, jmh, jmhArguments);
        return finish(BenchmarkRun.start(plan, options, target(), command, System.err));
    }

    /** Runs the recorded command again. Only the peer's address may change, since a server may have been restarted. */
    private int resume(Path folder) {
        ParseResult typed = spec.commandLine().getParseResult();
        Usage.require(
                jmhArguments.isEmpty()
                        && typed.matchedOptions().stream()
                                .allMatch(
                                        option -> List.of("--resume", "--peer").contains(option.longestName())),
                "--resume takes the run's options from its folder; give no other but --peer, or start a new run");
        try (ResumedRun resumed = ResumedRun.open(folder)) {
            RecordedCommand recorded = resumed.recordedCommand();
            List<String> arguments = new ArrayList<>(recorded.options());
            arguments.addAll(List.of("--out=" + folder, "--seed=" + resumed.seed()));
            arguments.addAll(typed.originalArgs());
            RunCommand again = new RunCommand();
            new CommandLine(again)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .setExpandAtFiles(false)
                    .setOverwrittenOptionsAllowed(true)
                    .parseArgs(arguments.toArray(String[]::new));
            again.jmhArguments.addAll(recorded.jmh());
            JmhArguments jmh = JmhArguments.parse(recorded.jmh());
            jmh.inherit(recorded.jvmOptions());
            return again.finish(
                    BenchmarkRun.resume(again.plan(jmh), again.options, again.target(), resumed, System.err));
        }
    }

    private Plan plan(JmhArguments jmh) {
        RunChecks.beforePlanning(jmh, options);
        Plan plan = options.plan(jmh, jmhArguments);
        RunChecks.afterPlanning(plan);
        gate.prepare(plan);
        return plan;
    }

    private RunTarget target() {
        return RunTarget.of(options).gatedBy(gate::undecided);
    }

    private int finish(RunOutcome outcome) {
        outcome.print(options.allScores());
        return gate.exitStatus(outcome);
    }
}
