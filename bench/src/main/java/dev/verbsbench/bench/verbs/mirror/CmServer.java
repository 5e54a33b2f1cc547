package dev.verbsbench.bench.verbs.mirror;

import dev.verbsbench.bindings.ConnectionEvent;
import dev.verbsbench.bindings.ConnectionId;
import dev.verbsbench.bindings.ConnectionManager;
import dev.verbsbench.bindings.ConnectionParameters;
import dev.verbsbench.bindings.EventChannel;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.internal.FixtureException;
import dev.verbsbench.fixtures.internal.Owner;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Offers one region over rdma_cm to whoever connects, as KIRO's server does. */
public final class CmServer {
    private static final int MAX_CLIENTS = 64;

    /** KIRO's client arms its completion queue only once it is connected, and sleeps for ever on an offer that came before. */
    private static final long OFFER_DELAY_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final MirrorSource source;
    private final EventChannel channel;
    private final ConnectionId listener;
    private final Consumer<String> log;
    private final Map<ConnectionId, Visitor> visitors = new HashMap<>();

    /** A connection, from its request on. */
    private final class Visitor {
        final Owner owner = new Owner();
        final ConnectionId id;
        final String name;

        @Nullable
        MirrorQueuePair line;

        boolean waiting;
        long establishedAt;

        Visitor(ConnectionId id) {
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
                    if (visitors.size() > MAX_CLIENTS) {
                        throw new FixtureException("there are " + MAX_CLIENTS + " clients already");
                    }
                    line = OverCm.line(owner, id);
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
                source.admit(owner, Objects.requireNonNull(line), this::drop);
                log.accept("Serving " + name);
            }
        }

        void drop(RuntimeException cause) {
            leave("Dropped " + name + ": " + cause.getMessage());
        }

        /** Closing the id refuses a request, and ends a connection. */
        void leave(String why) {
            visitors.remove(id);
            owner.close();
            log.accept(why);
        }
    }

    /** Listens. The owner closes everything. */
    public CmServer(Owner owner, InetSocketAddress address, Layout layout, Consumer<String> log) {
        this.log = log;
        channel = owner.own(ConnectionManager.system().createEventChannel());
        source = owner.own(new MirrorSource(layout));
        listener = OverCm.createId(owner, channel);
        owner.own(() -> List.copyOf(visitors.values()).forEach(visitor -> visitor.owner.close()));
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
            List.copyOf(visitors.values()).forEach(visitor -> visitor.attempt(visitor::offerIfDue));
        }
    }

    private void handle(ConnectionEvent event) {
        if (!event.id().equals(listener)) {
            Visitor visitor = visitors.computeIfAbsent(event.id(), Visitor::new);
            visitor.attempt(() -> visitor.handle(event.type()));
        } else if (event.type() == ConnectionEvent.Type.DEVICE_REMOVAL) {
            throw new FixtureException("the device that the server listened on was removed");
        }
    }
}
