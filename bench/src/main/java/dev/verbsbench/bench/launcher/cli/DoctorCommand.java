package dev.verbsbench.bench.launcher.cli;

import dev.verbsbench.bench.command.Usage;
import dev.verbsbench.bench.launcher.doctor.DoctorReport;
import dev.verbsbench.bench.launcher.plan.Suite;
import dev.verbsbench.bench.launcher.run.ConnectionOptions;
import dev.verbsbench.bench.process.ExitStatus;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.Token;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Says whether runs can be made here, and what to fix. */
@Command(
        name = "doctor",
        sortOptions = false,
        description = "Check devices, GIDs, limits and a peer, say which benchmarks can run, and how to fix the rest.",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {"0:runs can be made, perhaps with warnings", "2:bad usage", "3:runs cannot be made"},
        footerHeading = "%nExamples:%n",
        footer = {"  doctor", "  doctor --peer node2 --device mlx5_0", "  doctor --suite quick --format json"})
final class DoctorCommand implements Callable<Integer> {
    /** The report is no single table, so there is no CSV. */
    enum Output {
        TABLE,
        JSON
    }

    @Mixin
    private ConnectionOptions connection;

    @Option(
            names = "--suite",
            paramLabel = "NAME",
            description = "Whose rows to try: quick, standard or full (default: standard).")
    private Suite suite = Suite.STANDARD;

    @Option(names = "--format", paramLabel = "FORMAT", description = "table or json (default: table).")
    private Output format = Output.TABLE;

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    CommandSpec spec;

    @Override
    public Integer call() {
        Usage.check(Deadline::limit);
        DoctorReport report = DoctorReport.of(connection.device(), connection.peer(), Token.fromEnvironment(), suite);
        PrintWriter out = spec.commandLine().getOut();
        out.print(format == Output.JSON ? report.json() : report.table());
        out.flush();
        return report.canRun() ? ExitStatus.DONE : ExitStatus.FAILED;
    }
}
