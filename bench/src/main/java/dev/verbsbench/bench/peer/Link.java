package dev.verbsbench.bench.peer;

import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Connection;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PeerException;
import dev.verbsbench.fixtures.PollDeadline;
import dev.verbsbench.fixtures.QueuePairs;
import dev.verbsbench.fixtures.Request;

/**
 * The client's end of a proved connection to a peer. The peer keeps its receive queue full, and otherwise acts only when
 * told to, so that it never touches the data path during a timed region.
 */
public final class Link {
    private final Endpoint data;
    private final Signals.Orders orders;
    private final Runnable awaitDone;

    private Link(Endpoint data, Signals.Orders orders, Runnable awaitDone) {
        this.data = data;
        this.orders = orders;
        this.awaitDone = awaitDone;
    }

    /** The peer only sends and receives, so it builds neither inline room nor an extended queue. */
    public static Request request(Shape shape) {
        return shape.request()
                .withSideChannel(Signals.REQUEST)
                .withPeerBuilding(LinkResponder.request(Shape.plain(shape.depth(), shape.size())));
    }

    /** Proves a connection that was made with {@link #request}. */
    static Link over(Owner owner, Connection connection, Shape shape, QueueAccess access) {
        PollDeadline pollDeadline = new PollDeadline(connection.control());
        Endpoint data = new Endpoint(owner, connection.queuePairs(), shape, pollDeadline, access);
        Signals signals = new Signals(owner, connection, pollDeadline);
        Link link = new Link(data, signals::send, signals::awaitDone);
        link.data.facts().putAll(connection.facts());
        try {
            link.prove();
        } catch (FixtureException | VerbsException e) {
            throw new PeerException(
                    PeerException.Kind.BROKEN_PATH,
                    "the RDMA path " + connection.path() + " does not work: "
                            + pollDeadline.explain(e).getMessage() + "; this side used "
                            + connection.device().name() + ", so " + advice(connection.adapter()),
                    e);
        }
        return link;
    }

    /** For the simulated device: the peer is a second queue pair, and this thread carries its orders out at once. */
    public static Link inThisThread(Owner owner, Adapter adapter, Shape shape, QueueAccess access) {
        Shape plain = Shape.plain(shape.depth(), shape.size());
        QueuePairs ours = QueuePairs.create(owner, adapter, access.adapt(shape.request()));
        QueuePairs theirs = QueuePairs.create(owner, adapter, plain.request());
        Endpoint data = new Endpoint(owner, ours, shape, adapter.localDeadline(), access);
        Endpoint peer = new Endpoint(owner, theirs, plain, adapter.localDeadline());
        data.facts().putAll(ours.connectTo(adapter, theirs));
        peer.postReceives(shape.depth());
        LinkResponder responder = new LinkResponder(new PeerLoops.Ffm());
        Link link = new Link(data, (order, count) -> responder.obey(order, count, peer), () -> {});
        link.prove();
        return link;
    }

    private static String advice(Adapter adapter) {
        return adapter.isBuiltin()
                ? "check that both ends run the same jar, since its shared memory differs between releases"
                : "check that --device" + (adapter.gid(null, null) != null ? " and --gid-index choose" : " chooses")
                        + " the same fabric on both hosts";
    }

    private void prove() {
        data.postReceives(1);
        data.sendPattern();
        orders.carryOut(Signals.ECHO, 1);
        data.awaitSends(1);
        data.awaitPattern();
        awaitPeer();
    }

    public Endpoint endpoint() {
        return data;
    }

    /** Tells the peer to take {@code count} messages, check them and post its receives again. */
    public void orderCollect(int count) {
        orders.carryOut(Signals.COLLECT, count);
    }

    /** Tells the peer to send {@code count} messages, and to see them complete. */
    public void orderBurst(int count) {
        orders.carryOut(Signals.BURST, count);
    }

    /** Waits until the peer has carried out the latest order. */
    public void awaitPeer() {
        awaitDone.run();
    }
}
