package dev.verbsbench.bench.command;

import dev.verbsbench.fixtures.PathSettings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A client's options for the fabric and the bus. The server follows them. */
public final class PathOptions {
    @Option(
            names = "--mtu",
            paramLabel = "BYTES",
            description = "The path MTU: 256, 512, 1024, 2048 or 4096 (default: the smaller of the two ports').")
    private @Nullable Integer mtu;

    @Option(names = "--sl", paramLabel = "N", description = "The service level, from 0 to 15 (default: 0).")
    private @Nullable Integer serviceLevel;

    @Option(
            names = "--tclass",
            paramLabel = "N",
            description =
                    "The traffic class, from 0 to 255: on RoCE v2, 4 times the DSCP plus the ECN bits (default: 0).")
    private @Nullable Integer trafficClass;

    @Option(
            names = "--pkey-index",
            paramLabel = "N",
            description = "The partition, as a slot of this port's P_Key table (default: 0).")
    private @Nullable Integer pkeyIndex;

    @Option(names = "--no-relaxed-ordering", description = "Register buffers without PCIe relaxed ordering.")
    private boolean noRelaxedOrdering;

    public PathSettings settings() {
        return Usage.checked(() -> new PathSettings(mtu, serviceLevel, trafficClass, pkeyIndex, noRelaxedOrdering));
    }
}
