package dev.verbsbench.bench.launcher.cli;

import dev.verbsbench.bench.launcher.doctor.DoctorReport;
import dev.verbsbench.bench.launcher.plan.Suite;
import dev.verbsbench.fixtures.internal.Deadline;
import dev.verbsbench.fixtures.internal.FixtureException;
import dev.verbsbench.fixtures.internal.control.PeerAddress;
import dev.verbsbench.fixtures.internal.control.Token;
import dev.verbsbench.results.BadInputException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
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
    /** A checkup is no table of rows, so there is no CSV. */
    enum Output {
        TABLE,
        JSON
    }

    @Option(
            names = "--peer",
            paramLabel = "HOST[:PORT]",
            description =
                    "A running server, whose token is in VERBSBENCH_TOKEN (default: one in this JVM, on loopback).")
    private @Nullable String peer;

    @Mixin
    private DeviceOptions device;

    @Option(names = "--rdma-cm", description = "Connect queue pairs through rdma_cm (default: on iWARP only).")
    private boolean rdmaCm;

    @Option(
            names = "--suite",
            paramLabel = "NAME",
            description = "Whose rows to try: quick, standard or full (default: standard).")
    private Suite suite = Suite.STANDARD;

    @Option(names = "--format", paramLabel = "FORMAT", description = "table or json (default: table).")
    private Output format = Output.TABLE;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    CommandSpec spec;

    @Override
    public Integer call() {
        DoctorReport report = DoctorReport.of(
                rdmaCm ? device.choice().overRdmaCm() : device.choice(), checkUsage(), Token.fromEnvironment(), suite);
        PrintWriter out = spec.commandLine().getOut();
        out.print(format == Output.JSON ? report.json() : report.table());
        out.flush();
        return report.canRun() ? ExitStatus.DONE : ExitStatus.FAILED;
    }

    private @Nullable PeerAddress checkUsage() {
        try {
            Deadline.limit();
            return peer == null ? null : PeerAddress.parse(peer);
        } catch (FixtureException e) {
            throw new BadInputException(String.valueOf(e.getMessage()));
        }
    }
}
