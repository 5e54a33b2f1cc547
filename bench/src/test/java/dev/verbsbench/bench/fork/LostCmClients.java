package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.peer.Peer;
import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.bench.peer.cm.Phase;
import dev.verbsbench.bench.peer.cm.SetupClient;
import dev.verbsbench.bench.peer.cm.StreamLink;
import dev.verbsbench.bindings.StreamSocket;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.ServerLimits;
import dev.verbsbench.fixtures.Token;
import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Clients that vanish in the services that need rdma_cm. It needs Soft-RoCE. */
public final class LostCmClients {
    private LostCmClients() {}

    /** The clients keep their ends open, so that only the control connection tells the server. */
    public static void check(DeviceChoice device) throws IOException {
        BlockingQueue<String> log = new LinkedBlockingQueue<>();
        try (LocalPeer server = new LocalPeer(device, LocalPeer.usual(ServerLimits.defaults(), log::add));
                Adapter adapter = Adapter.open(device.overRdmaCm());
                Owner lost = new Owner()) {
            try (Owner relays = new Owner()) {
                for (int service = 0; service < 3; service++) {
                    use(service, relays.own(new Relay(server.peer())).peer(), lost, adapter);
                }
            }
            awaitEndOfRun(log);
            try (Owner next = new Owner()) {
                for (int service = 0; service < 3; service++) {
                    use(service, new Peer(server.peer().address(), Token.NONE, "next"), next, adapter);
                }
            }
            awaitEndOfRun(log);
        }
    }

    /** Leaves the server in the middle of that service's work. */
    private static void use(int service, Peer peer, Owner owner, Adapter adapter) {
        switch (service) {
            case 0 -> peer.link(owner, adapter, Shape.plain(4, 64)).orderCollect(1);
            case 1 -> new SetupClient(owner, adapter.choice(), peer, 1).prepare(Phase.DISCONNECT);
            default -> new StreamLink(owner, adapter, peer, StreamSocket.Stack.RSOCKET, 64).startEcho(2);
        }
    }

    private static void awaitEndOfRun(BlockingQueue<String> log) {
        try {
            String line;
            do {
                line = log.poll(Deadline.limit().toSeconds(), TimeUnit.SECONDS);
                if (line == null) {
                    throw new AssertionError("the server stays busy after its client has gone");
                }
            } while (!line.startsWith("The run has ended"));
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
