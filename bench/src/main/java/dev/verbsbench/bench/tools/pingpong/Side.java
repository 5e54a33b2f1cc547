package dev.verbsbench.bench.tools.pingpong;

import dev.verbsbench.bindings.CompletionChannel;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.Device;
import dev.verbsbench.bindings.Gid;
import dev.verbsbench.bindings.GidEntry;
import dev.verbsbench.bindings.Operation;
import dev.verbsbench.bindings.Port;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.Route;
import dev.verbsbench.bindings.Routing;
import dev.verbsbench.bindings.Transport;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.fixtures.internal.FixtureException;
import dev.verbsbench.fixtures.internal.Owner;
import dev.verbsbench.fixtures.internal.device.Adapter;
import dev.verbsbench.results.BadInputException;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One end's verbs objects, shaped as ibv_rc_pingpong shapes them: an RC queue pair with one completion queue. */
final class Side {
    final PingpongBuffer payload;
    final @Nullable CompletionChannel channel;
    final CompletionQueue queue;
    final QueuePair pair;
    final QueueAddress address;
    final long timestampMask;

    private final Adapter adapter;
    private final PingpongOptions flags;

    Side(Owner owner, Adapter adapter, PingpongOptions flags) {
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
                !flags.timestamps || timestampMask != 0, device.name() + " has no completion timestamps; leave out -t");

        payload = new PingpongBuffer(owner, adapter.domain(), flags);
        channel = flags.events ? owner.own(device.createCompletionChannel()) : null;
        queue = owner.own(createQueue(device, channel, flags));
        pair = owner.own(createPair(adapter, queue, flags));
        pair.toInit(port.number());

        GidEntry gid = adapter.gid(null, null);
        int psn = ThreadLocalRandom.current().nextInt(1 << 24);
        address = new QueueAddress(port.lid(), pair.number(), psn, gid == null ? QueueAddress.NO_GID : gid.gid());
    }

    private static CompletionQueue createQueue(
            Device device, @Nullable CompletionChannel channel, PingpongOptions flags) {
        int entries = flags.depth + 1;
        if (channel == null) {
            return flags.timestamps
                    ? device.createExtendedCompletionQueue(entries, true)
                    : device.createCompletionQueue(entries);
        }
        return flags.timestamps
                ? channel.createExtendedCompletionQueue(entries, 0, true)
                : channel.createCompletionQueue(entries, 0);
    }

    private static QueuePair createPair(Adapter adapter, CompletionQueue queue, PingpongOptions flags) {
        QueuePair.Options options = new QueuePair.Options(
                Transport.RC,
                new QueuePair.Capacity(1, flags.depth, 0),
                null,
                flags.builder ? Set.of(Operation.SEND) : Set.of());
        try {
            return adapter.domain().createQueuePair(queue, queue, options);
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
        pair.toReadyToReceive(route, 1, new Routing(flags.serviceLevel, 1));
        pair.toReadyToSend(address.psn());
    }

    /** An InfiniBand port that announced no GID answers from its first. */
    private int sourceIndex() {
        GidEntry own = adapter.gid(null, null);
        return own == null ? 0 : own.index();
    }
}
