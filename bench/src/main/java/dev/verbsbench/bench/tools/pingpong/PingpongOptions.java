package dev.verbsbench.bench.tools.pingpong;

import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.results.BadInputException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line: ibv_rc_pingpong's flags with its defaults, and two more. */
final class PingpongOptions {
    @Parameters(arity = "0..1", paramLabel = "HOST", description = "The server to connect to (default: be the server).")
    @Nullable
    String host;

    @Option(
            names = {"-p", "--port"},
            paramLabel = "N",
            description = "The TCP port; a server takes 0 for any free one (default: ${DEFAULT-VALUE}).")
    int port = 18515;

    @Option(
            names = {"-d", "--ib-dev"},
            paramLabel = "NAME",
            description =
                    "An RDMA device, or builtin (default: the first with an active port; builtin only if there is no device at all).")
    @Nullable
    String device;

    @Option(
            names = {"-i", "--ib-port"},
            paramLabel = "N",
            description = "The device's port (default: the first that is active).")
    @Nullable
    Integer devicePort;

    @Option(
            names = {"-s", "--size"},
            paramLabel = "BYTES",
            description = "The size of a message (default: ${DEFAULT-VALUE}).")
    int size = 4096;

    @Option(
            names = {"-m", "--mtu"},
            paramLabel = "BYTES",
            description = "The path MTU (default: ${DEFAULT-VALUE}).")
    int mtu = 1024;

    @Option(
            names = {"-r", "--rx-depth"},
            paramLabel = "N",
            description = "The receives to keep posted (default: ${DEFAULT-VALUE}).")
    int depth = 500;

    @Option(
            names = {"-n", "--iters"},
            paramLabel = "N",
            description = "The exchanges to time (default: ${DEFAULT-VALUE}).")
    int iterations = 1000;

    @Option(
            names = {"-l", "--sl"},
            paramLabel = "N",
            description = "The service level (default: ${DEFAULT-VALUE}).")
    int serviceLevel;

    @Option(
            names = {"-e", "--events"},
            description = "Sleep on a completion channel (default: poll).")
    boolean events;

    @Option(
            names = {"-g", "--gid-idx"},
            paramLabel = "N",
            description = "The GID to use (default: none on InfiniBand; on RoCE, an IPv4 RoCE v2 one).")
    int gidIndex = -1;

    @Option(
            names = {"-o", "--odp"},
            description = "Register the buffer for on-demand paging.")
    boolean explicitPaging;

    @Option(
            names = {"-O", "--iodp"},
            description = "Register the whole address space for on-demand paging.")
    boolean implicitPaging;

    @Option(
            names = {"-P", "--prefetch"},
            description = "With -o or -O, fault the buffer in first.")
    boolean prefetch;

    @Option(
            names = {"-t", "--ts"},
            description = "Read completion timestamps.")
    boolean timestamps;

    @Option(
            names = {"-c", "--chk"},
            description = "Check the bytes received. A server's client needs -c too.")
    boolean check;

    @Option(
            names = {"-j", "--dm"},
            description = "Keep the buffer in device memory.")
    boolean deviceMemory;

    @Option(
            names = {"-N", "--new_send"},
            description = "Send with the ibv_wr_* calls.")
    boolean builder;

    @Option(
            names = "--warmup",
            paramLabel = "N",
            description =
                    "Untimed exchanges first (default: ${DEFAULT-VALUE}). Give the peer the same, or give a stock peer N + iters as its -n.")
    int warmup;

    @Option(names = "--bind", paramLabel = "ADDR", description = "The address that a server listens on (default: all).")
    @Nullable
    String bind;

    boolean isClient() {
        return host != null;
    }

    boolean onDemand() {
        return explicitPaging || implicitPaging;
    }

    /** The exchanges that the peer must make. */
    long exchanges() {
        return (long) warmup + iterations;
    }

    DeviceChoice choice() {
        return new DeviceChoice(device, devicePort, gidIndex == -1 ? null : gidIndex);
    }

    /** Refuses what no device could do. */
    void validate() {
        requireRange("-p", port, isClient() ? 1 : 0, 65535);
        requireRange("-s", size, 0, Integer.MAX_VALUE);
        requireRange("-r", depth, 1, Integer.MAX_VALUE);
        requireRange("-n", iterations, 1, Integer.MAX_VALUE);
        requireRange("-l", serviceLevel, 0, 15);
        requireRange("--warmup", warmup, 0, Integer.MAX_VALUE);
        require(
                List.of(256, 512, 1024, 2048, 4096).contains(mtu),
                "-m " + mtu + " is no MTU; give 256, 512, 1024, 2048 or 4096");
        require(!(onDemand() && deviceMemory), "device memory (-j) cannot be paged on demand (-o, -O); leave one out");
        require(onDemand() || !prefetch, "-P prefetches on-demand memory; add -o or -O");
        require(!check || size > 0, "-c has nothing to check in an empty message; raise -s");
        require(bind == null || !isClient(), "--bind is for a server; leave it or HOST out");
    }

    static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new BadInputException(otherwise);
        }
    }

    static void requireRange(String flag, long value, long least, long most) {
        require(
                value >= least && value <= most,
                flag + " " + value + " is out of range; give a number from " + least + " to " + most);
    }
}
