package dev.verbsbench.bench.fork;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.launcher.plan.Fit;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bench.peer.Peer;
import dev.verbsbench.bench.peer.QueueAccess;
import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.bench.peer.cm.SetupClient;
import dev.verbsbench.bench.peer.cm.StreamLink;
import dev.verbsbench.bench.peer.mirror.Layout;
import dev.verbsbench.bench.peer.mirror.Mirror;
import dev.verbsbench.bench.peer.mirror.Part;
import dev.verbsbench.bench.peer.traffic.Traffic;
import dev.verbsbench.bench.peer.traffic.TrafficLink;
import dev.verbsbench.bench.soak.Footprint;
import dev.verbsbench.bindings.StreamSocket;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Connection;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.Demand;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Listener;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.Request;
import dev.verbsbench.fixtures.Responder;
import dev.verbsbench.fixtures.ServerLimits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Clients that die or ask for too much, in each service of a real server. */
@Timeout(300)
class ServerFaultsTest {
    private static final long MIB = 1 << 20;
    private static final List<String> SERVICES = List.of("link", "traffic", "mirror", "stream");

    private final Owner owner = new Owner();
    private final Adapter adapter = owner.own(Adapter.open(DeviceChoice.builtin()));
    private final List<String> log = new CopyOnWriteArrayList<>();
    private final List<String> served = new CopyOnWriteArrayList<>();

    @AfterEach
    void close() {
        owner.close();
    }

    private Peer server(ServerLimits limits) {
        Listener.Options usual = LocalPeer.usual(limits, log::add);
        Map<String, Responder> watched = new TreeMap<>();
        usual.responders()
                .forEach((name, responder) -> watched.put(name, new Responder() {
                    @Override
                    public Runnable prepare(Connection connection) {
                        served.add(name);
                        return responder.prepare(connection);
                    }

                    @Override
                    public Demand extraDemand(Request request) {
                        return responder.extraDemand(request);
                    }
                }));
        Listener.Options options = new Listener.Options(watched, limits, usual.facts(), usual.observer());
        return owner.own(new LocalPeer(DeviceChoice.builtin(), options)).peer();
    }

    /** Connects, and returns what sends the server into that service's loop to wait for a message. */
    private Runnable connect(String service, Peer peer, Owner client, long size) {
        return switch (service) {
            case "link" -> {
                var link = peer.link(client, adapter, Shape.plain(4, size));
                yield () -> link.orderCollect(1);
            }
            case "traffic" -> {
                Traffic traffic = TrafficRows.traffic("SendLatency -p size=" + size, 4);
                var link = TrafficLink.connect(client, adapter, peer, traffic, 0, 0, QueueAccess.VERBS);
                yield () -> link.startPeer(2);
            }
            case "mirror" -> {
                Layout layout = new Layout(size, 0, 0, 0);
                var mirror = Mirror.connect(client, adapter, peer, layout, new Part.Whole());
                yield mirror::sync;
            }
            default -> {
                var link = new StreamLink(client, adapter, peer, StreamSocket.Stack.TCP, size);
                yield () -> link.startEcho(2);
            }
        };
    }

    private void assertServesAll(Peer peer) {
        for (String service : SERVICES) {
            try (Owner client = new Owner()) {
                connect(service, peer, client, 64).run();
            }
        }
    }

    private static void eventually(Runnable assertion) {
        long end = System.nanoTime() + Deadline.limit().plusSeconds(30).toNanos();
        while (System.nanoTime() < end && catchThrowable(assertion::run) != null) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
        }
        assertion.run();
    }

    private void awaitEndOfRun() {
        eventually(() -> assertThat(log)
                .filteredOn(line -> !line.startsWith("Dropped"))
                .last()
                .asString()
                .startsWith("The run has ended"));
    }

    @Tag("deadline")
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aClientThatIsKilledOrFrozenInAnyServiceLeavesNothingBehind(boolean frozen) throws IOException {
        Peer peer = server(ServerLimits.defaults());
        assertServesAll(peer);
        awaitEndOfRun();
        Footprint before = Footprint.of(ProcessHandle.current().pid());
        try (Owner client = new Owner()) {
            List<Relay> relays = new ArrayList<>();
            List<Runnable> orders = new ArrayList<>();
            for (String service : SERVICES) {
                for (boolean inItsLoop : List.of(false, true)) {
                    relays.add(client.own(new Relay(peer)));
                    Runnable order = connect(service, relays.getLast().peer(), client, 4096);
                    if (inItsLoop) {
                        orders.add(order);
                    }
                }
            }
            relays.add(client.own(new Relay(peer)));
            relays.getLast().peer().openSession(client);
            orders.forEach(Runnable::run);
            assertThat(Footprint.of(ProcessHandle.current().pid()).lockedKib()).isGreaterThan(before.lockedKib());
            relays.forEach(frozen ? Relay::freeze : Relay::close);
            awaitEndOfRun();
        }
        eventually(() -> {
            Footprint after = Footprint.of(ProcessHandle.current().pid());
            assertThat(after.descriptors()).isLessThanOrEqualTo(before.descriptors());
            assertThat(after.lockedKib()).isLessThanOrEqualTo(before.lockedKib());
            assertThat(after.threads()).isLessThanOrEqualTo(before.threads());
        });
        if (frozen) {
            assertThat(log).anyMatch(line -> line.contains("gave no sign of life"));
        }
        assertServesAll(new Peer(peer.address(), peer.token(), "next"));
    }

    @ParameterizedTest
    @CsvSource({"link, 3 MiB", "traffic, 3 MiB", "mirror, 2 MiB", "stream, 4 MiB"})
    void aRequestPastTheMemoryLimitNeverReachesItsService(String service, String needed) {
        Peer peer = server(new ServerLimits(MIB, 100, 100));
        assertThatThrownBy(() -> connect(service, peer, owner, MIB + 1))
                .hasMessageContainingAll("needs " + needed + " of memory and the server allows 1 MiB", "--max-memory");
        assertThat(served).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "3, 100, 100, needs 4 MiB of memory and the server allows 3 MiB",
        "100, 3, 100, needs 4 queue pairs and the server allows 3",
        "100, 100, 2, needs 3 threads and the server allows 2"
    })
    void theLimitsHoldForAllConnectionsTogetherAndWhatIsFreedCanBeHadAgain(
            long mib, int queuePairs, int threads, String words) {
        Peer peer = server(new ServerLimits(mib * MIB, queuePairs, threads));
        peer.openSession(owner);
        connect("stream", peer, owner, 64).run();
        try (Owner first = new Owner()) {
            Runnable _ = connect("link", peer, first, MIB / 2);
            assertThatThrownBy(() -> connect("traffic", peer, owner, MIB / 2)).hasMessageContaining(words);
            assertThat(served).containsExactly("stream", "link");
        }
        connect("traffic", peer, owner, MIB / 2).run();
    }

    @Test
    void theSetupServiceCountsItsQueuePair() {
        Peer peer = server(new ServerLimits(MIB, 0, 1));

        assertThatThrownBy(() -> peer.connect(owner, adapter, SetupClient.REQUEST))
                .hasMessageContaining("--max-qps");
        assertThat(served).isEmpty();
    }

    @Test
    void connectionsThatAskForNothingAreLimitedToo() {
        Peer peer = server(new ServerLimits(MIB, 2, 1));
        assertThatThrownBy(() -> {
                    for (int i = 0; i < 20; i++) {
                        peer.openSession(owner);
                    }
                })
                .hasMessageContaining("--max-threads");
    }

    @ParameterizedTest
    @CsvSource({
        "PostSend -p size=600000, 1, --max-memory",
        "PostSend, 3, --max-threads",
        "WriteBandwidth.oneWay -p size=600000, 1, --max-memory",
        "WriteBandwidth.oneWay -p size=64 -p qps=4, 2, --max-qps",
        "SendLatency, 3, --max-threads",
        "MirrorLatency -p size=600000, 2, --max-memory",
        "RsocketLatency -p stack=tcp, 1, --max-memory"
    })
    void aRowPastTheLimitsIsSkippedWithTheReason(String arguments, int threads, String option) {
        Probe probe = new Probe(adapter, server(new ServerLimits(MIB, 8, 2)), 1024, threads, null, Optional.empty());
        assertThat(TrafficRows.select(arguments + " -p binding=ffm", false)
                        .getFirst()
                        .fit(probe, Bindings.bundled()))
                .isInstanceOfSatisfying(
                        Fit.Skipped.class,
                        skipped -> assertThat(skipped.reason()).contains("at the peer, the run needs", option));
        assertThat(served).isEmpty();
    }

    @Test
    void theWelcomeStatesTheLimits() {
        assertThat(server(new ServerLimits(5 * MIB, 6, 7))
                        .openSession(owner)
                        .facts()
                        .fields())
                .containsEntry("maxMemory", String.valueOf(5 * MIB))
                .containsEntry("maxQueuePairs", "6")
                .containsEntry("maxThreads", "7");
    }

    @Test
    void theDefaultsLetTheFullSuiteRunEvenOnAHostOfOneGibibyte() {
        ServerLimits small = new ServerLimits(
                512 * MIB,
                ServerLimits.defaults().queuePairs(),
                ServerLimits.defaults().threads());
        Probe probe = new Probe(adapter, server(small), adapter.maxDepth(), 1, null, Optional.empty());
        List<Fit> fits = TrafficRows.select("-e MrRegistration -e RawEth -p binding=ffm", true).stream()
                .filter(PlannedRow::needsPeer)
                .map(row -> row.fit(probe, Bindings.bundled()))
                .toList();
        assertThat(fits).hasSizeGreaterThan(100).noneMatch(fit -> fit.toString().contains("the server allows"));
    }
}
