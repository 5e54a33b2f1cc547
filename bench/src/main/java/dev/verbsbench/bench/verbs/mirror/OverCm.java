package dev.verbsbench.bench.verbs.mirror;

import dev.verbsbench.bindings.ConnectionEvent;
import dev.verbsbench.bindings.ConnectionId;
import dev.verbsbench.bindings.ConnectionManager;
import dev.verbsbench.bindings.ConnectionParameters;
import dev.verbsbench.bindings.EventChannel;
import dev.verbsbench.bindings.ProtectionDomain;
import dev.verbsbench.fixtures.internal.Deadline;
import dev.verbsbench.fixtures.internal.FixtureException;
import dev.verbsbench.fixtures.internal.Owner;
import dev.verbsbench.fixtures.internal.link.PollDeadline;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;

/** A mirror that rdma_cm connects, in the port space that KIRO uses. */
public final class OverCm {
    /** That of KIRO's test server. */
    public static final int USUAL_PORT = 60010;

    private OverCm() {}

    public static Mirror connect(Owner owner, InetSocketAddress server, Part part) {
        ConnectionId id = createId(owner, owner.own(ConnectionManager.system().createEventChannel()));
        id.resolveAddress(null, server, Deadline.limit());
        id.resolveRoute(Deadline.limit());
        MirrorQueuePair line = line(owner, id);
        id.connect(ConnectionParameters.DEFAULT);
        id.await(ConnectionEvent.Type.ESTABLISHED, Deadline.limit());
        Runnable requireServer = () -> {
            if (id.awaitEvent(Duration.ZERO)
                    .filter(event -> event.type() != ConnectionEvent.Type.ADDR_CHANGE)
                    .isPresent()) {
                throw new FixtureException("the server has disconnected");
            }
        };
        return new Mirror(owner, line, part, requireServer, Map.of());
    }

    static ConnectionId createId(Owner owner, EventChannel channel) {
        return owner.own(channel.createId(ConnectionId.PortSpace.IB));
    }

    static MirrorQueuePair line(Owner owner, ConnectionId id) {
        ProtectionDomain domain = owner.own(owner.own(id.openDevice()).allocateProtectionDomain());
        return new MirrorQueuePair(
                owner,
                domain,
                new PollDeadline(null),
                (sends, receives, capacity) -> owner.own(id.createQueuePair(domain, sends, receives, capacity)));
    }
}
