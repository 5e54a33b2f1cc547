package dev.verbsbench.bench.tools.raweth;

import dev.verbsbench.bench.ethernet.Headers;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.results.BadInputException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command line, with raw_ethernet_bw's names and defaults. */
final class RawEthOptions {
    private static final int LARGEST = 9600;
    private static final int DEFAULT_COUNT = 1000;
    private static final int MOST_FLOWS = 4096;

    /** Enough that a hash seldom leaves a work queue without a flow. */
    private static final int FLOWS_PER_QUEUE = 16;

    @Option(
            names = {"-P", "--client"},
            description = "Send.")
    boolean client;

    @Option(
            names = {"-Z", "--server"},
            description = "Receive. Start this end first.")
    boolean server;

    @Option(
            names = {"-b", "--bidirectional"},
            description = "Send and receive. A server starts sending when its first frame comes.")
    boolean duplex;

    @Option(
            names = {"-v", "--mac_fwd"},
            description = "As a server, send each frame back with its two MAC addresses swapped.")
    boolean forward;

    @Mixin
    final Addresses addresses = new Addresses();

    @Option(
            names = {"-s", "--size"},
            paramLabel = "BYTES",
            description = "A whole frame with its CRC (default: ${DEFAULT-VALUE}).")
    int size = Headers.STANDARD;

    @Option(
            names = "--flows",
            paramLabel = "N",
            description = "Flows; each adds 1 to both ports (default: ${DEFAULT-VALUE}).")
    int flows = 1;

    @Option(
            names = {"-q", "--qp"},
            paramLabel = "N",
            description = "Queue pairs, among which a receiver's flows are dealt out (default: ${DEFAULT-VALUE}).")
    int pairs = 1;

    @Option(
            names = "--rss",
            paramLabel = "N",
            description = "Receive through N work queues, which a hash of the IP addresses and ports chooses among.")
    @Nullable
    Integer rss;

    @Option(names = "--promiscuous", description = "Also receive every frame that no rule takes.")
    boolean promiscuous;

    @Option(names = "--sniffer", description = "Receive a copy of all the port's traffic.")
    boolean sniffer;

    @Option(names = "--raw_mcast", description = "Send to, or join, the group -J.")
    boolean multicast;

    @Option(
            names = {"-n", "--iters"},
            paramLabel = "N",
            description = "Frames for each queue pair (default: " + DEFAULT_COUNT + ").")
    @Nullable
    Long count;

    @Option(
            names = {"-D", "--duration"},
            paramLabel = "SECONDS",
            description = "Run this long from the first frame. With --run_infinitely, report this often (default: 5).")
    @Nullable
    Duration duration;

    @Option(names = "--run_infinitely", description = "Run until Ctrl-C.")
    boolean endless;

    @Option(
            names = "--wait",
            paramLabel = "SECONDS",
            description = "The longest wait for a frame (default: 60 for the first, then VERBSBENCH_TIMEOUT).")
    @Nullable
    Duration pollDeadline;

    @Mixin
    final RateLimits limits = new RateLimits();

    @Option(
            names = "--pcap",
            paramLabel = "FILE",
            description = "Save the frames sent and received in a new file. This lowers the rate.")
    @Nullable
    Path pcap;

    @Option(
            names = {"-t", "--tx-depth"},
            paramLabel = "N",
            description = "Sends that each queue pair may have outstanding (default: ${DEFAULT-VALUE}).")
    int sendDepth = 128;

    @Option(
            names = {"-r", "--rx-depth"},
            paramLabel = "N",
            description = "Receives that each queue pair keeps posted (default: ${DEFAULT-VALUE}).")
    int receiveDepth = 512;

    @Option(
            names = {"-d", "--ib-dev"},
            paramLabel = "NAME",
            description =
                    "An RDMA device, or builtin (default: the first with an active Ethernet port; builtin only if there is no device at all).")
    @Nullable
    String device;

    @Option(
            names = {"-i", "--ib-port"},
            paramLabel = "N",
            description = "The device's port (default: the first active Ethernet one).")
    @Nullable
    Integer devicePort;

    @Option(names = "--disable_pcie_relaxed", description = "Register buffers without PCIe relaxed ordering.")
    boolean noRelaxedOrdering;

    boolean receives() {
        return server || duplex;
    }

    /** Whether this end builds frames, as a forwarder does not. */
    boolean sendsItsOwn() {
        return (client || duplex) && !forward;
    }

    boolean listensToOthers() {
        return (promiscuous || sniffer || multicast) && !duplex;
    }

    /** The queue pairs or work queues on which receives are posted. */
    int receiveQueues() {
        return Objects.requireNonNullElse(rss, pairs);
    }

    boolean isCounted() {
        return duration == null && !endless;
    }

    /** The frames of one queue pair, which only a count limits. */
    long each() {
        return isCounted() ? Objects.requireNonNullElse(count, (long) DEFAULT_COUNT) : Long.MAX_VALUE / pairs;
    }

    long total() {
        return each() * pairs;
    }

    DeviceChoice choice() {
        return new DeviceChoice(device, devicePort, null);
    }

    /** Refuses what no device could do, and returns the headers of the first flow from the client to the server. */
    Headers validate() {
        require(client != server, "give one of --client, which sends, and --server, which receives");
        require(!forward || server, "-v is for the server; a client takes its frames back with -b");
        require(count == null || isCounted(), "-n ends a run by count; leave it, or -D and --run_infinitely, out");
        requireRange("-q", pairs, 1, 256);
        requireRange("-n", Objects.requireNonNullElse(count, 1L), 1, 1_000_000_000_000L);
        requireRange("--flows", flows, 1, MOST_FLOWS);
        requireRange("-t", sendDepth, 1, 65536);
        requireRange("-r", receiveDepth, 1, 65536);
        validateSelection();
        limits.validate(sendsItsOwn());
        Headers headers = addresses.toServer(this);
        requireRange("-s", size, headers.smallest(), LARGEST);
        if (rss != null) {
            validateRss(rss, headers);
        }
        return headers;
    }

    private void validateRss(int queues, Headers headers) {
        require(receives(), "--rss is for an end that receives; a sender varies its frames with --flows");
        requireRange("--rss", queues, 1, MOST_FLOWS);
        require(pairs == 1, "the work queues of --rss take the place of queue pairs; leave -q out");
        require(!sniffer && !multicast, "--rss spreads the frames of flow rules; leave --sniffer and --raw_mcast out");
        require(headers.ip() != null, "--rss hashes IP addresses and ports; add -j, -J, -k and -K");
        require(
                promiscuous || flows >= queues,
                "a flow goes to one work queue; give both ends " + (headers.ports() == null ? "-k, -K and " : "")
                        + "--flows " + Math.min(FLOWS_PER_QUEUE * queues, MOST_FLOWS));
    }

    private void validateSelection() {
        require(receives() || !(promiscuous || sniffer), "--promiscuous and --sniffer are for an end that receives");
        require(
                !forward || !(promiscuous || sniffer || multicast),
                "-v would send other hosts' frames back; leave --promiscuous, --sniffer and --raw_mcast out");
        require(!duplex || !(sniffer || multicast), "--sniffer and --raw_mcast work one way only; leave -b out");
        require(
                !sniffer || !(promiscuous || multicast),
                "--sniffer gets every frame already; leave --promiscuous and --raw_mcast out");
        if (receives() && pairs > 1 && rss == null) {
            require(!sniffer && !multicast, "every queue pair would get a copy of each frame; leave -q out");
            require(flows >= pairs, "a flow goes to one queue pair; add --flows " + pairs);
        }
    }

    static BadInputException refusal(String message) {
        return new BadInputException(message);
    }

    static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw refusal(otherwise);
        }
    }

    static void requireRange(String flag, long value, long least, long most) {
        if (value < least || value > most) {
            throw refusal(flag + " cannot be " + value + "; give a number from " + least + " to " + most);
        }
    }
}
