package dev.verbsbench.bench.command;

import dev.verbsbench.fixtures.PeerAddress;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that names a running server. */
public final class PeerOption {
    @Option(
            names = "--peer",
            paramLabel = "HOST[:PORT]",
            description = "A running server, whose token is in VERBSBENCH_TOKEN (default: start one on loopback).")
    private @Nullable String peer;

    /** Null if the command is to start a server of its own. */
    public @Nullable PeerAddress address() {
        String named = peer;
        return named == null ? null : Usage.checked(() -> PeerAddress.parse(named));
    }
}
