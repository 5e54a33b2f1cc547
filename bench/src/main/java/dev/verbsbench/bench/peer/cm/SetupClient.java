package dev.verbsbench.bench.peer.cm;

import dev.verbsbench.bench.peer.Peer;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.ConnectionEvent;
import dev.verbsbench.bindings.ConnectionId;
import dev.verbsbench.bindings.ConnectionManager;
import dev.verbsbench.bindings.ConnectionParameters;
import dev.verbsbench.bindings.EventChannel;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Connection;
import dev.verbsbench.fixtures.Control;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.ListenAddress;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PollDeadline;
import dev.verbsbench.fixtures.Request;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The client's end of a {@link SetupResponder}. It has one connection at a time, so ids and ports cannot pile up. */
public final class SetupClient {
    public static final Request REQUEST = Request.withoutQueuePairs().withResponder(SetupResponder.NAME);

    /** An iWARP connection holds its TCP port for a minute after it has ended, and Linux hands out some 28,000. */
    private static final long IWARP_GAP_NANOS = 2_500_000;

    private static final List<Phase> PHASES = List.of(Phase.values());

    private final Duration limit = Deadline.limit();
    private final Owner connection = new Owner();
    private final Adapter adapter;
    private final Control control;
    private final EventChannel channel;
    private final CompletionQueue queue;
    private final InetSocketAddress source;
    private final InetSocketAddress destination;
    private final ConnectionParameters parameters;
    private final long gapNanos;
    private @Nullable ConnectionId id;
    private int done;
    private long lastStart = System.nanoTime();

    /** {@code threads} is the number of clients that share this host's ports. */
    public SetupClient(Owner owner, DeviceChoice device, Peer peer, int threads) {
        adapter = owner.own(Adapter.open(device.overRdmaCm()));
        gapNanos = adapter.device().isIwarp() ? IWARP_GAP_NANOS * threads : 0;
        queue = owner.own(adapter.device().createCompletionQueue(2));
        channel = owner.own(ConnectionManager.system().createEventChannel());
        owner.own(connection);
        Connection toPeer = peer.connect(owner, adapter, REQUEST);
        control = toPeer.control();
        source = new InetSocketAddress(adapter.requireAddress(control.localAddress()), 0);
        ListenAddress listener = ListenAddress.readFrom(toPeer.answer());
        destination = listener.address();
        parameters = listener.parameters();
    }

    public PollDeadline pollDeadline() {
        return new PollDeadline(control);
    }

    /** Starts a connection, and takes it to just before that phase. */
    public void prepare(Phase next) {
        while (System.nanoTime() - lastStart < gapNanos) {
            Thread.onSpinWait();
        }
        lastStart = System.nanoTime();
        id = connection.own(channel.createId(ConnectionId.PortSpace.TCP));
        adapter.choice().path().applyTo(id);
        done = 0;
        while (PHASES.get(done) != next) {
            step();
        }
    }

    /** Carries out the next phase, up to its event. */
    public void step() {
        ConnectionId current = Objects.requireNonNull(id);
        switch (PHASES.get(done)) {
            case RESOLVE_ADDRESS -> current.resolveAddress(source, destination, limit);
            case RESOLVE_ROUTE -> current.resolveRoute(limit);
            case CREATE_QP ->
                connection.own(current.createQueuePair(adapter.domain(), queue, queue, SetupResponder.SMALLEST));
            case CONNECT -> {
                current.connect(parameters);
                current.await(ConnectionEvent.Type.ESTABLISHED, limit);
            }
            case DISCONNECT -> {
                current.disconnect();
                current.await(ConnectionEvent.Type.DISCONNECTED, limit);
            }
        }
        done++;
    }

    /** Frees the connection at both ends, so that none of that work falls into the next one's time. */
    public void finish() {
        if (done < PHASES.size() && PHASES.get(done) == Phase.DISCONNECT) {
            step();
        }
        connection.close();
        if (done == PHASES.size()) {
            control.receive();
        }
    }

    public String route() {
        return source.getHostString() + " to " + destination.getHostString();
    }
}
