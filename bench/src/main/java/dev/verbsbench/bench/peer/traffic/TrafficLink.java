package dev.verbsbench.bench.peer.traffic;

import dev.verbsbench.bench.peer.Peer;
import dev.verbsbench.bench.peer.QueueAccess;
import dev.verbsbench.bench.peer.Signals;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Connection;
import dev.verbsbench.fixtures.Owner;
import java.util.Map;
import java.util.SplittableRandom;

/** The client's end of traffic, with the orders that make the peer do its part. */
public final class TrafficLink {
    static final int PREPARE = 11;
    static final int RUN = 12;
    static final int CHECK = 13;

    private final TrafficEnd trafficEnd;
    private final Signals signals;
    private final Payload payload;
    private final SplittableRandom seeds = new SplittableRandom();

    private TrafficLink(TrafficEnd trafficEnd, Signals signals) {
        this.trafficEnd = trafficEnd;
        this.signals = signals;
        this.payload = new Payload(trafficEnd, true);
    }

    /** Connects, with each side's completion vector. */
    public static TrafficLink connect(
            Owner owner, Adapter adapter, Peer peer, Traffic traffic, int vector, int peerVector, QueueAccess access) {
        Connection connection = peer.connect(
                owner, adapter, access.adapt(traffic.request(vector)).withPeerBuilding(traffic.request(peerVector)));
        TrafficEnd end = TrafficEnd.over(owner, connection, traffic, access);
        if (adapter.usesRdmaCm() && traffic.flow() == Traffic.Flow.BOTH_WAYS) {
            end.sendFirst();
        }
        Map<String, String> facts = end.facts();
        facts.putAll(connection.facts());
        facts.put("inlined", String.valueOf(end.inlines()));
        facts.put("peerInlined", connection.answer().text("inlined"));
        facts.put("signalEvery", String.valueOf(traffic.pipeline().signalEvery()));
        if (traffic.fetches()) {
            facts.put(
                    "readsInFlight",
                    String.valueOf(Math.min(
                            connection.readsInFlight(), traffic.pipeline().depth())));
        }
        return new TrafficLink(end, new Signals(owner, connection, end.pollDeadline()));
    }

    public TrafficEnd trafficEnd() {
        return trafficEnd;
    }

    /** Gives both ends new bytes to send, and clears what they have received. */
    public void prepare() {
        int seed = seeds.nextInt();
        signals.send(PREPARE, seed);
        payload.prepare(seed);
        signals.awaitDone();
    }

    /** Checks at both ends what the {@code requests} since {@link #prepare} have left there. */
    public void verify(long requests) {
        payload.check(requests);
        signals.send(CHECK, (int) requests);
        signals.awaitDone();
    }

    /** Starts the peer's loop, if it has one, for {@code each} messages on every queue pair. */
    public void startPeer(int each) {
        if (trafficEnd.traffic().peerTakesPart()) {
            signals.send(RUN, each);
        }
    }

    /** Waits until that loop has ended. */
    public void awaitPeer() {
        if (trafficEnd.traffic().peerTakesPart()) {
            signals.awaitDone();
        }
    }
}
