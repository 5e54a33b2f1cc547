package dev.verbsbench.bench.tools.pingpong;

import dev.verbsbench.bindings.Device;
import dev.verbsbench.bindings.Gid;
import dev.verbsbench.bindings.GidEntry;
import dev.verbsbench.bindings.Operation;
import dev.verbsbench.bindings.Port;
import dev.verbsbench.bindings.Route;
import dev.verbsbench.bindings.Routing;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.QueuePairs;
import dev.verbsbench.fixtures.Request;
import dev.verbsbench.results.BadInputException;
import java.util.Set;

/** One end's verbs objects, shaped as ibv_rc_pingpong shapes them: an RC queue pair with one completion queue. */
final class PingpongEnd {
    final PingpongBuffer payload;
    final QueuePairs built;
    final QueueAddress address;
    final long timestampMask;

    private final Adapter adapter;
    private final PingpongOptions flags;

    PingpongEnd(Owner owner, Adapter adapter, PingpongOptions flags) {
        this.adapter = adapter;
        this.flags = flags;
        Device device = adapter.device();
        PingpongOptions.require(
                !device.isIwarp(),
                device.name()
                        + " is an iWARP device, which ibv_rc_pingpong's exchange cannot connect; use SendLatency");
        Port port = adapter.port();
        timestampMask = device.attributes().timestampMask();
        PingpongOptions.requireRange("-r", flags.depth, 1, adapter.maxDepth() - 1);
        PingpongOptions.requireRange("-s", flags.size, 0, port.maxMessageSize());
        PingpongOptions.require(
                flags.mtu <= port.mtu(),
                "the MTU of " + device.name() + " is " + port.mtu() + ", less than " + flags.mtu + "; pass -m "
                        + port.mtu());
        PingpongOptions.require(
                !flags.timestamps || device.hasCompletionTimestamps(),
                device.name() + " has no completion timestamps; leave out -t");

        payload = new PingpongBuffer(owner, adapter.domain(), flags);
        built = build(owner, adapter, flags);
        GidEntry gid = adapter.gid(null, null);
        address = new QueueAddress(
                port.lid(), built.first().number(), built.psn(), gid == null ? QueueAddress.NO_GID : gid.gid());
    }

    private static QueuePairs build(Owner owner, Adapter adapter, PingpongOptions flags) {
        Request request = Request.of(1, 0)
                .withReceiveDepth(flags.depth)
                .withRemoteAccess()
                .withBuilder(flags.builder ? Set.of(Operation.SEND) : Set.of())
                .with(Request.Feature.ONE_COMPLETION_QUEUE)
                .with(Request.Feature.EVENTS, flags.events)
                .with(Request.Feature.TIMESTAMPS, flags.timestamps);
        try {
            return QueuePairs.create(owner, adapter, request);
        } catch (VerbsException e) {
            // No attribute tells of these calls, so trying is the only way to ask.
            if (flags.builder && e.errno() == Rdma.EOPNOTSUPP()) {
                throw new BadInputException(adapter.device().name() + " has no ibv_wr_* calls; leave out -N");
            }
            throw e;
        }
    }

    void connect(QueueAddress peer) {
        Port port = adapter.port();
        if (port.needsGid() && !peer.hasGid()) {
            throw new FixtureException(
                    "the peer sent no GID, and " + adapter.device().name()
                            + " cannot reach it without one; start ibv_rc_pingpong with -g and an index that `ibv_devinfo -v` lists");
        }
        if (port.isEthernet() && peer.gid().isIpv4() != address.gid().isIpv4()) {
            throw new FixtureException("of the GIDs " + address.gid() + " here and " + peer.gid()
                    + " at the peer, only one is IPv4; choose two of one family with -g");
        }
        Gid gid = peer.hasGid() ? peer.gid() : null;
        int source = gid == null ? 0 : sourceIndex();
        Route route = new Route(port.number(), flags.mtu, peer.lid(), peer.queuePair(), peer.psn(), gid, source);
        built.connect(route, new Routing(flags.serviceLevel, 1));
    }

    /** An InfiniBand port that announced no GID answers from its first. */
    private int sourceIndex() {
        GidEntry own = adapter.gid(null, null);
        return own == null ? 0 : own.index();
    }
}
