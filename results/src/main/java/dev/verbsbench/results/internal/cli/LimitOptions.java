package dev.verbsbench.results.internal.cli;

import dev.verbsbench.results.internal.limit.Limit;
import dev.verbsbench.results.internal.limit.LimitCheck;
import dev.verbsbench.results.internal.limit.LimitSyntax;
import dev.verbsbench.results.internal.output.CheckOutput;
import dev.verbsbench.results.internal.output.Notes;
import dev.verbsbench.results.internal.read.Inputs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The limits that a run and {@code check} share. */
public final class LimitOptions {
    @Option(
            names = "--min-bandwidth",
            paramLabel = "[REGEX=]N",
            description = "Exit 1 if a row's bandwidth is below this, such as 90Gbit/s or 10000MiB/s.")
    private List<String> bandwidths = new ArrayList<>();

    @Option(
            names = "--min-rate",
            paramLabel = "[REGEX=]N",
            description = "Exit 1 if a row has fewer messages a second, such as 5M.")
    private List<String> rates = new ArrayList<>();

    @Option(
            names = "--max-latency",
            paramLabel = "[REGEX=]P=TIME",
            description =
                    "Exit 1 if a percentile or the mean is above this, such as p99.9=5us. Limits are repeatable, and all hold; a REGEX narrows one to the rows in whose 'name key=value;...' it is found.")
    private List<String> latencies = new ArrayList<>();

    /** Refuses bad syntax. */
    public List<Limit> limits() {
        return Stream.of(
                        bandwidths.stream().map(LimitSyntax::minBandwidth),
                        rates.stream().map(LimitSyntax::minRate),
                        latencies.stream().map(LimitSyntax::maxLatency))
                .flatMap(limits -> limits)
                .toList();
    }

    /**
     * Prints how a run that has just ended stands to the limits, if there are any.
     *
     * @param status the exit status so far
     * @return the exit status of both gates together, where a certain failure outranks a doubt
     */
    public int judge(Path folder, int status) {
        List<Limit> limits = limits();
        if (limits.isEmpty()) {
            return status;
        }
        LimitCheck check = LimitCheck.of(List.of(Inputs.read(folder)), limits);
        System.err.print(Notes.warnings(check.warnings()));
        System.out.print("\n" + new CheckOutput(check).table());
        int own = check.result().exitStatus();
        return status == 1 || own == 1 ? 1 : Math.max(status, own);
    }
}
