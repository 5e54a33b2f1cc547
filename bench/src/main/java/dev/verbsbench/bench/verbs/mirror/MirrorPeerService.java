package dev.verbsbench.bench.verbs.mirror;

import dev.verbsbench.bench.fork.PeerService;
import dev.verbsbench.fixtures.internal.peer.Service;

/** Offers the mirror's regions at every server. */
public final class MirrorPeerService implements PeerService {
    @Override
    public String name() {
        return OverTcp.SERVICE;
    }

    @Override
    public Service service() {
        return Service.demanding(OverTcp::demand, OverTcp::serve);
    }
}
