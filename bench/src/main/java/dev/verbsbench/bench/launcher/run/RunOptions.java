package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.fork.Vectors;
import dev.verbsbench.fixtures.internal.control.PeerAddress;
import dev.verbsbench.fixtures.internal.control.Token;
import dev.verbsbench.fixtures.internal.device.DeviceChoice;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where and how a plan is carried out.
 *
 * @param device the device
 * @param peer a running server, or null to start one
 * @param cpus the benchmark's CPUs as the user wrote them, or null to choose
 * @param peerCpus the same for a peer that the run starts
 * @param vectors the completion vectors
 * @param paired whether to pair each binding with its C twin
 * @param out the run folder, or null for a new one under {@code runs/}
 * @param label the run's name in results
 * @param token what {@code peer} asks for
 * @param warnings what the caller already knows to be amiss
 */
public record RunOptions(
        DeviceChoice device,
        @Nullable PeerAddress peer,
        @Nullable String cpus,
        @Nullable String peerCpus,
        Vectors vectors,
        boolean paired,
        @Nullable Path out,
        @Nullable String label,
        Token token,
        List<String> warnings) {

    /** With the token from the environment. */
    public RunOptions(
            DeviceChoice device,
            @Nullable PeerAddress peer,
            @Nullable String cpus,
            @Nullable String peerCpus,
            Vectors vectors,
            boolean paired,
            @Nullable Path out,
            @Nullable String label) {
        this(device, peer, cpus, peerCpus, vectors, paired, out, label, Token.fromEnvironment(), List.of());
    }

    /** The same run against a server that another rank of the job has started. */
    public RunOptions against(PeerAddress server, Token secret, @Nullable Path folder, List<String> known) {
        return new RunOptions(device, server, cpus, null, vectors, paired, folder, label, secret, known);
    }
}
