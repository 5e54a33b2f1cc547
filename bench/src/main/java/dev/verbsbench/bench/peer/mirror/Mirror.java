package dev.verbsbench.bench.peer.mirror;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bench.peer.Peer;
import dev.verbsbench.bindings.ConnectionEvent;
import dev.verbsbench.bindings.ConnectionId;
import dev.verbsbench.bindings.ConnectionManager;
import dev.verbsbench.bindings.ConnectionParameters;
import dev.verbsbench.bindings.EventChannel;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Connection;
import dev.verbsbench.fixtures.Control;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PathSettings;
import dev.verbsbench.fixtures.PollDeadline;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.annotations.CompilerControl;

/** A client's copy of a server's region. Only its syncs belong on a clock. */
public final class Mirror implements SyncLoops {
    private final MirrorQueuePair pair;
    private final Part part;
    private final Runnable requireServer;
    private final Map<String, String> facts;
    private final Owner allocation;
    private ClientRegion copy;

    /** What a check found. A wrong byte that no push explains is an exception. */
    public enum Integrity {
        INTACT,
        /** The server was overwriting what the sync read. */
        TORN,
        /** The server is not ours, so nobody knows what its region holds. */
        UNKNOWN
    }

    /** Waits for the server's offer. {@code requireServer} throws once the server is known to have gone. */
    private Mirror(Owner owner, MirrorQueuePair pair, Part part, Runnable requireServer, Map<String, String> facts) {
        this.pair = pair;
        this.part = part;
        this.requireServer = requireServer;
        this.facts = facts;
        allocation = owner.own(new Owner());
        copy = new ClientRegion(allocation, pair, awaitOffer(pair, requireServer), part);
    }

    /** Connects to the ordinary server, which makes a region of that layout. */
    public static Mirror connect(Owner owner, Adapter adapter, Peer peer, Layout layout, Part part) {
        Connection connection = peer.connect(owner, adapter, layout.request());
        Control control = connection.control();
        MirrorQueuePair pair = new MirrorQueuePair(owner, connection.queuePairs(), new PollDeadline(control));
        // The receives are posted, so the server may send its offer.
        control.send(Map.of());
        if (adapter.usesRdmaCm()) {
            // On iWARP the accepting side may not send until it has received.
            pair.send(KiroMessage.bare(KiroMessage.PING));
            pair.flush();
        }
        return new Mirror(owner, pair, part, control::check, connection.facts());
    }

    /** Connects over rdma_cm to a {@link KiroServer}, or to KIRO's own. As in KIRO, ordering is strict. */
    public static Mirror connectToKiro(Owner owner, InetSocketAddress server, Part part, PathSettings path) {
        EventChannel channel = owner.own(ConnectionManager.system().createEventChannel());
        ConnectionId id = owner.own(channel.createId(KiroServer.PORT_SPACE));
        id.resolveAddress(null, server, Deadline.limit());
        path.checkAndApplyTo(id);
        id.resolveRoute(Deadline.limit());
        MirrorQueuePair pair = MirrorQueuePair.on(owner, id);
        id.connect(ConnectionParameters.DEFAULT);
        id.await(ConnectionEvent.Type.ESTABLISHED, Deadline.limit());
        Runnable requireServer = () -> {
            if (id.awaitEvent(Duration.ZERO)
                    .filter(event -> event.type() != ConnectionEvent.Type.ADDR_CHANGE)
                    .isPresent()) {
                throw new FixtureException("the server has disconnected");
            }
        };
        pair.requireOtherSide = requireServer;
        return new Mirror(owner, pair, part, requireServer, Map.of());
    }

    private static KiroMessage awaitOffer(MirrorQueuePair pair, Runnable requireServer) {
        long start = System.nanoTime();
        while (System.nanoTime() - start < Deadline.limit().toNanos()) {
            KiroMessage message = pair.poll();
            if (message != null && message.type() == KiroMessage.ACK) {
                return message;
            }
            if (message != null) {
                throw new FixtureException(
                        message.type() == KiroMessage.REJECT
                                ? "the server refuses access to its region"
                                : "the server began with a message of type " + message.type()
                                        + " and offered no region");
            }
            requireServer.run();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
        throw new FixtureException("the server offered no region " + Deadline.passed()
                + "; check that both sides use the same RDMA fabric, and that it is a mirror or KIRO");
    }

    public String device() {
        return pair.domain.device().name();
    }

    /** What is in force on the connection. */
    public Map<String, String> facts() {
        return facts;
    }

    public PollDeadline pollDeadline() {
        return pair.pollDeadline;
    }

    /** Returns the bytes copied. */
    public long sync() {
        return copy.sync();
    }

    @Override
    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    public void syncRepeatedly(int count) {
        for (int i = 0; i < count; i++) {
            copy.sync();
        }
    }

    @Override
    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    public void syncBetween(MemorySegment stamps) {
        int count = (int) (stamps.byteSize() / Long.BYTES) - 1;
        stamps.setAtIndex(JAVA_LONG, 0, System.nanoTime());
        for (int i = 1; i <= count; i++) {
            copy.sync();
            stamps.setAtIndex(JAVA_LONG, i, System.nanoTime());
        }
    }

    /** For the C twin, until the next {@link #follow}. Its syncs count for {@link #check} as ours do. */
    public SyncTarget target() {
        return copy.target();
    }

    /** Starts what {@link #check} judges. At least one sync must come between them, and no {@link #follow}. */
    public void clear() {
        copy.clear();
    }

    public Integrity check() {
        return copy.check();
    }

    /** The copy, until the next {@link #follow}. */
    public MemorySegment bytes() {
        return copy.bytes();
    }

    /** Moves to the server's new region, if it has announced one. KIRO's server waits 2 s at most for that. */
    public boolean follow() {
        requireServer.run();
        KiroMessage message = pair.poll();
        if (message == null || message.type() != KiroMessage.REALLOC) {
            return false;
        }
        allocation.close();
        copy = new ClientRegion(allocation, pair, message, part);
        pair.send(KiroMessage.bare(KiroMessage.ACK));
        pair.flush();
        return true;
    }

    /** What to throw for a failure: the server's end, if that caused it. */
    public RuntimeException explain(RuntimeException seen) {
        if (!(seen instanceof VerbsException)) {
            return seen;
        }
        RuntimeException cause = pair.pollDeadline.explain(seen);
        try {
            requireServer.run();
            return cause;
        } catch (FixtureException gone) {
            return gone;
        }
    }
}
