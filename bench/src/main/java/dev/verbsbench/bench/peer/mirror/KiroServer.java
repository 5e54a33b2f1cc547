package dev.verbsbench.bench.peer.mirror;

import dev.verbsbench.bindings.ConnectionEvent;
import dev.verbsbench.bindings.ConnectionId;
import dev.verbsbench.bindings.ConnectionManager;
import dev.verbsbench.bindings.ConnectionParameters;
import dev.verbsbench.bindings.EventChannel;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Offers one region over rdma_cm to whoever connects, as KIRO's server does. */
public final class KiroServer {
    /** That of KIRO's test server. */
    public static final int USUAL_PORT = 60010;

    static final ConnectionId.PortSpace PORT_SPACE = ConnectionId.PortSpace.IB;

    private static final int MAX_CLIENTS = 64;

    /** KIRO's client arms its completion queue only once it is connected, and sleeps for ever on an offer that came before. */
    private static final long OFFER_DELAY_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final MirrorSource source;
    private final EventChannel channel;
    private final ConnectionId listener;
    private final Consumer<String> log;
    private final Map<ConnectionId, Client> clients = new HashMap<>();

    /** A connection, from its request on. */
    private final class Client {
        final Owner owner = new Owner();
        final ConnectionId id;
        final String name;

        @Nullable
        MirrorQueuePair pair;

        boolean waiting;
        long establishedAt;

        Client(ConnectionId id) {
            this.id = owner.own(id);
            name = "the client at " + id.remoteAddress().getHostString();
        }

        void attempt(Runnable step) {
            try {
                step.run();
            } catch (FixtureException | VerbsException e) {
                drop(e);
            }
        }

        void handle(ConnectionEvent.Type event) {
            switch (event) {
                case CONNECT_REQUEST -> {
                    if (clients.size() > MAX_CLIENTS) {
                        throw new FixtureException("there are " + MAX_CLIENTS + " clients already");
                    }
                    pair = MirrorQueuePair.on(owner, id);
                    id.accept(ConnectionParameters.DEFAULT);
                }
                case ESTABLISHED -> {
                    waiting = true;
                    establishedAt = System.nanoTime();
                }
                case ADDR_CHANGE -> log.accept("The address has changed for " + name);
                case DISCONNECTED -> leave("Finished with " + name);
                default -> throw new FixtureException("rdma_cm reports " + event);
            }
        }

        void offerIfDue() {
            if (waiting && System.nanoTime() - establishedAt > OFFER_DELAY_NANOS) {
                waiting = false;
                source.admit(owner, Objects.requireNonNull(pair), this::drop);
                log.accept("Serving " + name);
            }
        }

        void drop(RuntimeException cause) {
            leave("Dropped " + name + ": " + cause.getMessage());
        }

        /** Closing the id refuses a request, and ends a connection. */
        void leave(String why) {
            clients.remove(id);
            owner.close();
            log.accept(why);
        }
    }

    /** Listens. The owner closes everything. */
    public KiroServer(Owner owner, InetSocketAddress address, Layout layout, Consumer<String> log) {
        this.log = log;
        channel = owner.own(ConnectionManager.system().createEventChannel());
        source = owner.own(new MirrorSource(layout));
        listener = owner.own(channel.createId(PORT_SPACE));
        owner.own(() -> List.copyOf(clients.values()).forEach(client -> client.owner.close()));
        listener.bind(address);
        listener.listen(MAX_CLIENTS);
    }

    public int port() {
        return listener.localAddress().getPort();
    }

    /** Serves until the thread is interrupted. */
    public void serve() {
        while (!Thread.currentThread().isInterrupted()) {
            channel.awaitEvent(source.work()).ifPresent(this::handle);
            List.copyOf(clients.values()).forEach(client -> client.attempt(client::offerIfDue));
        }
    }

    private void handle(ConnectionEvent event) {
        if (!event.id().equals(listener)) {
            Client client = clients.computeIfAbsent(event.id(), Client::new);
            client.attempt(() -> client.handle(event.type()));
        } else if (event.type() == ConnectionEvent.Type.DEVICE_REMOVAL) {
            throw new FixtureException("the device that the server listened on was removed");
        }
    }
}
