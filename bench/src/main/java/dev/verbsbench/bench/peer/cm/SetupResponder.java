package dev.verbsbench.bench.peer.cm;

import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.ConnectionEvent;
import dev.verbsbench.bindings.ConnectionId;
import dev.verbsbench.bindings.ConnectionManager;
import dev.verbsbench.bindings.ConnectionParameters;
import dev.verbsbench.bindings.EventChannel;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.fixtures.Connection;
import dev.verbsbench.fixtures.Control;
import dev.verbsbench.fixtures.Demand;
import dev.verbsbench.fixtures.ListenAddress;
import dev.verbsbench.fixtures.PollDeadline;
import dev.verbsbench.fixtures.Request;
import dev.verbsbench.fixtures.Responder;
import java.util.Map;
import java.util.Optional;

/** The peer's end of a {@link SetupClient}. It accepts each connection, and says when it has freed it. */
public final class SetupResponder implements Responder {
    public static final String NAME = "setup";

    /** The queue pair that cmtime creates. */
    static final QueuePair.Capacity SMALLEST = new QueuePair.Capacity(1, 1, 0);

    /** It has one connection at a time. */
    @Override
    public Demand extraDemand(Request request) {
        return new Demand(2 * Demand.ENTRY_BYTES, 1, 0);
    }

    @Override
    public Runnable prepare(Connection connection) {
        Control control = connection.control();
        CompletionQueue queue = connection.own(connection.device().createCompletionQueue(2));
        EventChannel channel = connection.own(ConnectionManager.system().createEventChannel());
        ConnectionId listener = connection.own(channel.createId(ConnectionId.PortSpace.TCP));
        ListenAddress offered =
                ListenAddress.listen(listener, connection.adapter().requireAddress(control.localAddress()));
        offered.writeTo(connection::addToAnswer);
        return () -> {
            while (true) {
                ConnectionEvent call = next(listener, control);
                if (offered.admits(call)) {
                    try (ConnectionId id = call.id();
                            QueuePair _ = id.createQueuePair(connection.domain(), queue, queue, SMALLEST)) {
                        id.accept(ConnectionParameters.DEFAULT);
                        awaitEnd(id, control);
                    }
                    control.send(Map.of());
                }
            }
        };
    }

    private static void awaitEnd(ConnectionId id, Control control) {
        ConnectionEvent event = next(id, control);
        // A quick disconnection can overtake the last step of the handshake.
        if (event.type() == ConnectionEvent.Type.ESTABLISHED) {
            event = next(id, control);
        }
        event.require(ConnectionEvent.Type.DISCONNECTED);
        id.disconnect();
    }

    /** The client's heartbeat is this wait's deadline. */
    private static ConnectionEvent next(ConnectionId id, Control control) {
        Optional<ConnectionEvent> event = Optional.empty();
        while (event.isEmpty()) {
            control.check();
            event = id.awaitEvent(PollDeadline.NAP);
        }
        return event.get();
    }
}
