package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.fixtures.PeerAddress;
import dev.verbsbench.fixtures.Token;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The peer and the folder of one run. The options give them, except under srun or mpirun, where rank 0 does.
 *
 * @param peer a running server, or null to start one
 * @param token what {@code peer} asks for
 * @param folder the run folder, or null for a new one under {@code runs/}
 * @param warnings what the caller wants recorded with the run
 */
public record RunTarget(
        @Nullable PeerAddress peer, Token token, @Nullable Path folder, List<String> warnings) {
    public static RunTarget of(RunOptions options) {
        return new RunTarget(options.peer(), Token.fromEnvironment(), options.out(), List.of());
    }
}
