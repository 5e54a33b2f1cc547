package dev.verbsbench.bench.launcher.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.verbsbench.bench.fork.counters.ErrorWatch;
import dev.verbsbench.bench.fork.counters.PortCounters;
import dev.verbsbench.bench.launcher.run.ServerServices;
import dev.verbsbench.bench.tools.mirror.CmServer;
import dev.verbsbench.bench.tools.mirror.Interval;
import dev.verbsbench.bench.tools.mirror.Layout;
import dev.verbsbench.bench.tools.mirror.Mirror;
import dev.verbsbench.bench.tools.mirror.OverCm;
import dev.verbsbench.bench.tools.mirror.OverTcp;
import dev.verbsbench.bench.tools.mirror.Part;
import dev.verbsbench.fixtures.internal.Deadline;
import dev.verbsbench.fixtures.internal.FixtureException;
import dev.verbsbench.fixtures.internal.Owner;
import dev.verbsbench.fixtures.internal.control.PeerAddress;
import dev.verbsbench.fixtures.internal.control.Token;
import dev.verbsbench.fixtures.internal.device.Adapter;
import dev.verbsbench.fixtures.internal.device.DeviceChoice;
import dev.verbsbench.fixtures.internal.link.Endpoint;
import dev.verbsbench.fixtures.internal.link.Shape;
import dev.verbsbench.fixtures.internal.peer.Peer;
import dev.verbsbench.fixtures.internal.peer.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** The mirror and the port's counters on Soft-RoCE, in one JVM. scripts/lib/guest-mirror starts it. */
public final class GuestMirror {
    private static final String ADDRESS = "192.0.2.1";
    private static final DeviceChoice RXE = new DeviceChoice("rxe0", 1, null);

    private GuestMirror() {}

    /** Takes a new run folder. */
    public static void main(String[] args) throws Exception {
        Main.allowJmhItsUnsafe();
        overRdmaCm();
        benchmarksWithCounters(Path.of(args[0]));
        aSendWithoutAReceiveIsWarnedOf();
    }

    private static void overRdmaCm() throws Exception {
        List<String> log = new CopyOnWriteArrayList<>();
        String cm;
        try (Owner owner = new Owner()) {
            CmServer server =
                    new CmServer(owner, new InetSocketAddress(ADDRESS, 0), new Layout(3001, 4, 20, 300), log::add);
            Thread thread = Thread.ofPlatform().daemon().start(server::serve);
            InetSocketAddress address = new InetSocketAddress(ADDRESS, server.port());
            cm = "mirror --cm " + ADDRESS + ":" + server.port() + " --warmup 0 --time 0.2 --sync newest --format csv";
            require(Main.execute(cm.split(" ", -1)) == 0, "mirror --cm works");

            try (Owner clients = new Owner()) {
                Mirror whole = OverCm.connect(clients, address, new Part.Whole());
                Mirror range = OverCm.connect(clients, address, new Part.Range(100, 5000));
                long moves = 0;
                for (int tries = 0; tries < 1000 && moves < 4; tries++) {
                    for (Mirror mirror : List.of(whole, range)) {
                        Interval interval = Interval.of(mirror, Duration.ofMillis(20));
                        require(interval.checked() > 0, "the copy is checked");
                        moves += interval.reallocations();
                    }
                }
                require(moves >= 4, "two clients follow the reallocations");
                require(log.stream().noneMatch(line -> line.startsWith("Dropped")), "no client is dropped: " + log);

                thread.interrupt();
                require(thread.join(Deadline.limit()), "the server stops");
                owner.close();
                requireEnd(whole);
            }
        }
        require(Main.execute(cm.split(" ", -1)) == ExitStatus.FAILED, "a port without a server is exit 3");
    }

    private static void requireEnd(Mirror orphan) {
        try {
            Interval.of(orphan, Deadline.limit());
        } catch (FixtureException e) {
            require(String.valueOf(e.getMessage()).contains("disconnected"), "the end is explained: " + e);
            return;
        }
        throw new AssertionError("a client went on without its server");
    }

    private static void benchmarksWithCounters(Path run) throws IOException {
        try (Server server = new Server(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                ServerServices.settings(RXE, Token.fromEnvironment(), List.of(), _ -> {}))) {
            Thread.ofPlatform().daemon().start(server::serve);
            try (Owner owner = new Owner()) {
                Adapter adapter = owner.own(Adapter.open(RXE.overRdmaCm()));
                Mirror mirror = new Peer(new PeerAddress("127.0.0.1", server.port()), Token.fromEnvironment(), "guest")
                        .connect(
                                owner,
                                control -> OverTcp.connect(
                                        owner, adapter, control, new Layout(5000, 0, 0, 0), new Part.Whole()));
                require("rdma_cm".equals(mirror.facts().get("connection")), "the fixture connects through rdma_cm");
                require(Interval.of(mirror, Duration.ZERO).checked() == 1, "its copy is checked");
            }
            String arguments = "Mirror --peer 127.0.0.1:" + server.port() + " --cpu none -f 0 -wi 0 -i 1 -r 1ms -opi 8"
                    + " -p size=5000 -p sync=newest -prof port --out";
            require(
                    Main.execute(Stream.concat(Stream.of(arguments.split(" ", -1)), Stream.of(run.toString()))
                                    .toArray(String[]::new))
                            == 0,
                    "the benchmarks run");
        }
        JsonNode results =
                new ObjectMapper().readTree(run.resolve("results.json").toFile());
        require(results.size() == 2, "both have a row");
        for (JsonNode row : results) {
            JsonNode metrics = row.path("secondaryMetrics");
            // Each of at least 8 syncs is two requests and, with an MTU of at most 4096, three responses.
            require(metrics.at("/port.tx.packets/score").asDouble() >= 8 * 5, "the packets are counted: " + metrics);
            require(metrics.at("/port.errors/score").asDouble(-1) == 0, "there is no error: " + metrics);
            require(metrics.has("port.rnr") && metrics.has("port.retransmits"), "rxe's names are known: " + metrics);
        }
    }

    private static void aSendWithoutAReceiveIsWarnedOf() {
        try (Owner owner = new Owner()) {
            Endpoint end = Endpoint.selfConnected(owner, owner.own(Adapter.open(RXE)), Shape.plain(1, 64));
            ErrorWatch watch = new ErrorWatch(PortCounters.of(RXE));
            end.postSends(1);
            for (int tries = 0; tries < 1000 && !watch.warnings().toString().contains("send_rnr_err +"); tries++) {
                watch.after("a send without a receive");
            }
            require(watch.warnings().toString().contains("send_rnr_err +"), "RNR is warned of: " + watch.warnings());
        }
    }

    private static void require(boolean holds, String what) {
        if (!holds) {
            throw new AssertionError("not true: " + what);
        }
    }
}
