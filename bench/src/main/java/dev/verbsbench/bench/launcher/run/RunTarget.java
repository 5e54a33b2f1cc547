package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.fixtures.PeerAddress;
import dev.verbsbench.fixtures.Token;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The peer and the folder of one run. The options give them, except under srun or mpirun, where rank 0 does.
 *
 * @param peer a running server, or null to start one
 * @param token what {@code peer} asks for
 * @param folder the run folder, or null for a new one under {@code runs/}
 * @param warnings what the caller wants recorded with the run
 * @param undecided the rows of the run so far to which the gate wants forks added
 */
public record RunTarget(
        @Nullable PeerAddress peer,
        Token token,
        @Nullable Path folder,
        List<String> warnings,
        Function<Run, Collection<RowKey>> undecided) {
    /** For a run that no gate waits for. */
    public RunTarget(@Nullable PeerAddress peer, Token token, @Nullable Path folder, List<String> warnings) {
        this(peer, token, folder, warnings, _ -> List.of());
    }

    public RunTarget gatedBy(Function<Run, Collection<RowKey>> gate) {
        return new RunTarget(peer, token, folder, warnings, gate);
    }

    public static RunTarget of(RunOptions options) {
        return new RunTarget(options.peer(), Token.fromEnvironment(), options.out(), List.of());
    }
}
