package dev.verbsbench.bench.tools.mirror;

import dev.verbsbench.bench.command.Usage;
import dev.verbsbench.bench.peer.mirror.KiroServer;
import dev.verbsbench.bench.peer.mirror.Layout;
import dev.verbsbench.bench.process.ExitStatus;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PeerAddress;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The server of a mirror over rdma_cm. */
@Command(
        name = "serve",
        sortOptions = false,
        description =
                "Offer a region over rdma_cm to mirror --cm and to KIRO's clients, until stopped. It asks for no token.",
        footerHeading = "%nExample:%n",
        footer = "  mirror serve --size 262144 --ring 15 --push-every 40")
final class MirrorServeCommand implements Callable<Integer> {
    @Option(names = "--bind", paramLabel = "ADDR", description = "An RDMA interface's address (default: all).")
    private @Nullable String bind;

    @Option(names = "--port", paramLabel = "N", description = "The port, or 0 for any (default: ${DEFAULT-VALUE}).")
    private int port = KiroServer.USUAL_PORT;

    @Option(
            names = "--size",
            paramLabel = "BYTES",
            description = "The size of the region, or of a ring's element (default: ${DEFAULT-VALUE}).")
    private long size = 1 << 20;

    @Mixin
    private RegionOptions region;

    @Override
    public Integer call() {
        Layout layout = region.layout(size, 0);
        if (port != 0) {
            RegionOptions.within("--port", port, 65535);
        }
        try (Owner owner = new Owner()) {
            KiroServer server = Usage.checked(() -> new KiroServer(
                    owner,
                    MirrorCommand.cmAddress(new PeerAddress(Objects.requireNonNullElse(bind, "0.0.0.0"), port)),
                    layout,
                    System.err::println));
            System.out.println("Listening on port " + server.port());
            server.serve();
        }
        return ExitStatus.DONE;
    }
}
