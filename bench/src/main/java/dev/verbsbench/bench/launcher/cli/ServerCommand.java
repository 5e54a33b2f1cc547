package dev.verbsbench.bench.launcher.cli;

import dev.verbsbench.bench.command.DeviceOptions;
import dev.verbsbench.bench.command.Usage;
import dev.verbsbench.bench.fork.PeerServer;
import dev.verbsbench.bench.host.Heaps;
import dev.verbsbench.bench.host.HostFacts;
import dev.verbsbench.bench.launcher.plan.Placement;
import dev.verbsbench.bench.process.DeviceContention;
import dev.verbsbench.bench.process.ExitStatus;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Listener;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PeerAddress;
import dev.verbsbench.fixtures.ServerLimits;
import dev.verbsbench.fixtures.Token;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The peer of runs on other hosts. */
@Command(
        name = "server",
        sortOptions = false,
        description = "Be the peer of runs on other hosts, one run at a time, until stopped.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  server",
            "  server --bind 192.0.2.2 --device mlx5_0",
            "  server --max-memory 4G --max-qps 256 --max-threads 8"
        })
final class ServerCommand implements Callable<Integer> {
    @Option(names = "--bind", paramLabel = "ADDR", description = "The address to listen on (default: all).")
    private @Nullable String bind;

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The TCP port, or 0 for any free one (default: ${DEFAULT-VALUE}).")
    private int port = PeerAddress.DEFAULT_PORT;

    @Mixin
    private DeviceOptions device;

    @Option(
            names = "--cpu",
            paramLabel = "LIST",
            description = "CPUs for its connections, such as 2 or 3-5,7, or none (default: cores near the device).")
    private @Nullable String cpus;

    @Option(
            names = "--no-token",
            description = "Admit any client (default: only those that know VERBSBENCH_TOKEN, or a token made up here).")
    private boolean open;

    @Mixin
    private ServerLimitOptions limitOptions;

    @Override
    public Integer call() throws InterruptedException {
        Usage.require(
                port >= 0 && port <= 65535,
                "--port " + port + " is no TCP port; give one from 1 to 65535, or 0 for any");
        ServerLimits limits = limitOptions.limits();
        Heaps.mapLargeBlocks();
        Token given = Token.fromEnvironment();
        Token token = open ? Token.NONE : given.isPresent() ? given : Token.random();
        InetSocketAddress address = bind == null ? new InetSocketAddress(port) : new InetSocketAddress(bind, port);
        try (Listener server = Usage.checked(() -> listen(address, token, limits))) {
            boolean anyAddress = bind == null || address.getAddress().isAnyLocalAddress();
            String host = bind == null || anyAddress ? HostFacts.collect().getOrDefault("host", "HOST") : bind;
            String secret = open
                    ? ""
                    : Token.VARIABLE + "=" + (given.isPresent() ? "\"$" + Token.VARIABLE + "\"" : token.reveal()) + " ";
            System.err.println("A run may take " + limits + ".");
            System.err.println("Listening on port " + server.port() + ". On the client"
                    + (given.isPresent() && !open ? ", with the same token set" : "") + ", run:");
            String peer = new PeerAddress(host, server.port()).toString();
            System.out.println(secret + "java -jar benchmarks.jar --peer "
                    + (peer.matches("[\\w.:-]+") ? peer : "'" + peer.replace("'", "'\\''") + "'")
                    + (DeviceChoice.BUILTIN.equals(device.choice().name()) ? " --device builtin" : ""));
            server.awaitClose();
        }
        return ExitStatus.DONE;
    }

    /** While it serves a run, other runs on this host's device detect contention. */
    private static Runnable begin(String run, String device) {
        Owner owner = new Owner();
        new DeviceContention(owner, device, run).join();
        return () -> {
            owner.close();
            Heaps.shrink();
        };
    }

    private Listener listen(InetSocketAddress address, Token token, ServerLimits limits) {
        DeviceChoice choice =
                address.isUnresolved() ? device.choice() : device.choice().at(address.getAddress());
        try (Adapter adapter = Adapter.open(choice)) {
            adapter.requireWire();
            Deadline.limit();
            System.err.println("Device " + adapter.device().name()
                    + (adapter.isBuiltin()
                            ? ", which reaches only clients on this host and is no NIC."
                            : ", port " + adapter.port().number()
                                    + (device.choice().name() == null
                                            ? ", unless another as fast has the address that a client connects to."
                                            : ".")));
            // A wrong --cpu is refused now, and not when a client comes.
            List<Integer> _ = Placement.ofServer(cpus, adapter.device().name());
            Listener.Options options = PeerServer.options(
                    name -> Placement.ofServer(cpus, name), limits, System.err::println, ServerCommand::begin);
            return PeerServer.listen(address, device.choice(), token, options);
        }
    }
}
