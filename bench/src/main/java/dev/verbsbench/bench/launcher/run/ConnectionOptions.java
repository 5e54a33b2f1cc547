package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.command.DeviceOptions;
import dev.verbsbench.bench.command.PathOptions;
import dev.verbsbench.bench.command.PeerOption;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.PeerAddress;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that choose the device, the path and the peer, for a run and for doctor. */
public final class ConnectionOptions {
    @Mixin
    private DeviceOptions device;

    @Option(
            names = "--rdma-cm",
            description = "Connect queue pairs through rdma_cm (default: on iWARP only). The server follows.")
    private boolean rdmaCm;

    @Mixin
    private PathOptions path;

    @Mixin
    private PeerOption peer;

    public DeviceChoice device() {
        DeviceChoice choice = device.choice().withPath(path.settings());
        return rdmaCm ? choice.overRdmaCm() : choice;
    }

    /** Null if the run is to start a peer of its own. */
    public @Nullable PeerAddress peer() {
        return peer.address();
    }
}
