package dev.verbsbench.bench.command;

import dev.verbsbench.fixtures.DeviceChoice;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a device. */
public final class DeviceOptions {
    @Option(
            names = "--device",
            paramLabel = "NAME",
            description =
                    "An RDMA device, builtin, or mlx5-sim for the real mlx5 driver without a NIC (default: the first with an active port or, with a peer, one of the fastest; builtin only if there is no device at all).")
    private @Nullable String device;

    @Option(
            names = "--ib-port",
            paramLabel = "N",
            description = "The device's port (default: the first that is active).")
    private @Nullable Integer port;

    @Option(
            names = "--gid-index",
            paramLabel = "N",
            description =
                    "The GID to use (default: on RoCE, that of the control connection's address, or else an IPv4 RoCE v2 one).")
    private @Nullable Integer gidIndex;

    public DeviceChoice choice() {
        return new DeviceChoice(device, port, gidIndex);
    }
}
