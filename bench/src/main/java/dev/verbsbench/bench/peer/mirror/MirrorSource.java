package dev.verbsbench.bench.peer.mirror;

import dev.verbsbench.bindings.Access;
import dev.verbsbench.bindings.MemoryRegion;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The server's side: it keeps the region changing as its layout says, and tells its clients where it is. One thread drives it. */
final class MirrorSource implements AutoCloseable {
    /** How long a ping or an acknowledgement may wait to be seen. */
    private static final Duration NAP = Duration.ofMillis(5);

    private final Layout layout;
    private final List<Client> clients = new ArrayList<>();
    private ServerRegion current;
    private @Nullable ServerRegion previous;
    private long pushedAt = System.nanoTime();
    private long movedAt = System.nanoTime();

    /** A client, which may read the previous region until it has acknowledged the current one. */
    final class Client implements AutoCloseable {
        private final MirrorQueuePair pair;
        private final Consumer<RuntimeException> onFailure;
        private MemoryRegion region;
        private @Nullable MemoryRegion old;

        private Client(MirrorQueuePair pair, Consumer<RuntimeException> onFailure) {
            this.pair = pair;
            this.onFailure = onFailure;
            region = register();
        }

        private MemoryRegion register() {
            return pair.register(current.memory, Access.REMOTE_READ);
        }

        private void move() {
            MemoryRegion next = register();
            old = region;
            region = next;
            pair.send(current.announce(KiroMessage.REALLOC, region));
        }

        private void answer() {
            KiroMessage message = pair.poll();
            if (message != null && message.type() == KiroMessage.PING) {
                pair.send(KiroMessage.bare(KiroMessage.PONG));
            } else if (message != null && message.type() == KiroMessage.ACK) {
                releaseOld();
            }
            if (old != null && System.nanoTime() - movedAt > Deadline.limit().toNanos()) {
                throw new FixtureException("the client did not acknowledge a reallocation " + Deadline.passed());
            }
        }

        private void releaseOld() {
            if (old != null) {
                old.close();
                old = null;
            }
        }

        @Override
        public void close() {
            clients.remove(this);
            releaseOld();
            region.close();
        }
    }

    MirrorSource(Layout layout) {
        this.layout = layout;
        current = new ServerRegion(layout);
    }

    /** {@code onFailure} must close the owner or throw. */
    void admit(Owner owner, MirrorQueuePair pair, Consumer<RuntimeException> onFailure) {
        Client client = owner.own(new Client(pair, onFailure));
        clients.add(client);
        pair.send(current.announce(KiroMessage.ACK, client.region));
    }

    /** Does what is due, and returns how long nothing else will be. */
    Duration work() {
        each(Client::answer);
        if (previous != null && clients.stream().allMatch(client -> client.old == null)) {
            previous.close();
            previous = null;
        }
        if (previous == null && isDue(movedAt, layout.reallocMillis())) {
            ServerRegion next = new ServerRegion(layout);
            previous = current;
            current = next;
            movedAt = System.nanoTime();
            each(Client::move);
        }
        if (layout.ring() > 0 && isDue(pushedAt, layout.pushMillis())) {
            pushedAt = System.nanoTime();
            current.push();
        }
        Duration toPush = Duration.ofMillis(layout.pushMillis()).minusNanos(System.nanoTime() - pushedAt);
        return layout.ring() > 0 && layout.pushMillis() > 0 && toPush.compareTo(NAP) < 0 ? toPush : NAP;
    }

    private static boolean isDue(long last, long everyMillis) {
        return everyMillis > 0 && System.nanoTime() - last >= TimeUnit.MILLISECONDS.toNanos(everyMillis);
    }

    private void each(Consumer<Client> step) {
        for (Client client : List.copyOf(clients)) {
            try {
                step.accept(client);
            } catch (FixtureException | VerbsException e) {
                client.onFailure.accept(e);
            }
        }
    }

    @Override
    public void close() {
        if (previous != null) {
            previous.close();
        }
        current.close();
    }
}
