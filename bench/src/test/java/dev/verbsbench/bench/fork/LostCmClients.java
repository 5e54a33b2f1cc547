package dev.verbsbench.bench.fork;

import dev.verbsbench.bindings.StreamSocket;
import dev.verbsbench.fixtures.internal.Deadline;
import dev.verbsbench.fixtures.internal.Owner;
import dev.verbsbench.fixtures.internal.control.Token;
import dev.verbsbench.fixtures.internal.device.Adapter;
import dev.verbsbench.fixtures.internal.device.DeviceChoice;
import dev.verbsbench.fixtures.internal.link.Shape;
import dev.verbsbench.fixtures.internal.peer.Peer;
import dev.verbsbench.fixtures.internal.setup.Phase;
import dev.verbsbench.fixtures.internal.setup.SetupClient;
import dev.verbsbench.fixtures.internal.stream.StreamLink;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Clients that vanish in the services that need rdma_cm. It needs Soft-RoCE. */
public final class LostCmClients {
    private LostCmClients() {}

    /** The clients keep their ends open, so that only the control connection tells the server. */
    public static void check(DeviceChoice device) throws IOException {
        BlockingQueue<String> log = new LinkedBlockingQueue<>();
        try (LocalPeer server = new LocalPeer(ServerServices.settings(device, Token.NONE, List.of(), log::add));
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
            case 1 ->
                peer.connect(owner, control -> new SetupClient(owner, adapter.choice(), control, 1))
                        .prepare(Phase.DISCONNECT);
            default ->
                peer.connect(owner, control -> new StreamLink(owner, adapter, control, StreamSocket.Stack.RSOCKET, 64))
                        .startEcho(2);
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
