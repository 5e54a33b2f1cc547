package dev.verbsbench.bench.launcher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verbsbench.bench.launcher.cluster.OpenMpi;
import dev.verbsbench.bench.launcher.run.Build;
import dev.verbsbench.bench.process.ExitStatus;
import dev.verbsbench.bench.tools.acm.AcmCommand;
import dev.verbsbench.bench.tools.mirror.MirrorCommand;
import dev.verbsbench.bench.tools.pingpong.PingpongCommand;
import dev.verbsbench.bench.tools.raweth.RawEthCommand;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.cli.CheckCommand;
import dev.verbsbench.results.internal.cli.CompareCommand;
import dev.verbsbench.results.internal.cli.HistoryCommand;
import dev.verbsbench.results.internal.cli.ReportCommand;
import dev.verbsbench.results.internal.cli.SummarizeCommand;
import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Picks the command, and turns what it throws into a message and an exit status. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.exit(execute(OpenMpi.asTyped(args, System.getenv(), System.getProperty("user.dir"))));
    }

    static int execute(String... args) {
        try {
            CommandLine line = commands();
            return line.execute(ours(line, args));
        } catch (RuntimeException | Error e) {
            // Left to the JVM, this would be exit 1, which means a regression.
            return report(e);
        }
    }

    static CommandLine commands() {
        CommandLine line = new CommandLine(new RunCommand())
                .addSubcommand(new DoctorCommand())
                .addSubcommand(new ServerCommand())
                .addSubcommand(new SummarizeCommand())
                .addSubcommand(new CompareCommand())
                .addSubcommand(new CheckCommand())
                .addSubcommand(new HistoryCommand())
                .addSubcommand(new ReportCommand())
                .addSubcommand(PingpongCommand.create())
                .addSubcommand(new MirrorCommand())
                .addSubcommand(new AcmCommand())
                .addSubcommand(RawEthCommand.create())
                .addSubcommand(new SelfCheckCommand())
                .addSubcommand(new BuiltinLibraryCommand())
                .addSubcommand(new CompletionCommand())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setUsageHelpWidth(100)
                .setOut(new PrintWriter(System.out, true, UTF_8))
                .setParameterExceptionHandler(
                        (e, _) -> report(e.getMessage() + "; --help lists the options", ExitStatus.BAD_USAGE))
                .setExecutionExceptionHandler((e, _, _) -> report(e));
        addHelpAndVersion(line);
        return line;
    }

    private static void addHelpAndVersion(CommandLine line) {
        line.getCommandSpec()
                .version(Build.tool())
                .addOption(OptionSpec.builder("--version")
                        .versionHelp(true)
                        .description("Show the version.")
                        .build());
        if (line.getCommandSpec().findOption("--help") == null) {
            line.getCommandSpec()
                    .addOption(OptionSpec.builder("-h", "--help")
                            .usageHelp(true)
                            .description("Show this help.")
                            .build());
        }
        line.getSubcommands().values().forEach(Main::addHelpAndVersion);
    }

    /** The arguments that picocli is to see. */
    static String[] ours(CommandLine line, String[] args) {
        return args.length > 0 && line.getSubcommands().containsKey(args[0])
                ? args
                : ownOptions(line, args, line.<RunCommand>getCommand().jmhArguments());
    }

    /** Separates our own long options from the rest, which is JMH's. */
    private static String[] ownOptions(CommandLine line, String[] args, List<String> rest) {
        List<String> ours = new ArrayList<>();
        for (int i = 0; i < args.length; i++) {
            OptionSpec option = args[i].startsWith("--")
                    ? line.getCommandSpec().optionsMap().get(args[i].split("=", 2)[0])
                    : null;
            if (option == null) {
                rest.add(args[i]);
            } else if (option.arity().max() > 0 && !args[i].contains("=") && i + 1 < args.length) {
                ours.add(args[i]);
                ours.add(args[++i]);
            } else {
                ours.add(args[i]);
            }
        }
        return ours.toArray(String[]::new);
    }

    private static int report(Throwable e) {
        for (Throwable cause = e; cause != null; cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError) {
                return report(
                        "out of memory (" + cause.getMessage() + ") with a heap of "
                                + (Runtime.getRuntime().maxMemory() >> 20)
                                + " MiB; give Java more, as with java -Xmx4g -jar benchmarks.jar",
                        ExitStatus.FAILED);
            }
        }
        if (e instanceof BadInputException || e instanceof InvalidPathException) {
            return report(String.valueOf(e.getMessage()), ExitStatus.BAD_USAGE);
        }
        if (e instanceof FixtureException || e instanceof VerbsException) {
            return report(String.valueOf(e.getMessage()), ExitStatus.FAILED);
        }
        // Anything else is a bug, and whoever reports it needs the place.
        e.printStackTrace(System.err);
        return ExitStatus.FAILED;
    }

    private static int report(String message, int status) {
        System.err.println("verbsbench: " + message);
        return status;
    }
}
