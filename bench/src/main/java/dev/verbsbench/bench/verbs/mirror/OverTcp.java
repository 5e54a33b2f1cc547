package dev.verbsbench.bench.verbs.mirror;

import dev.verbsbench.bindings.Access;
import dev.verbsbench.bindings.GidEntry;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.fixtures.internal.Owner;
import dev.verbsbench.fixtures.internal.control.Control;
import dev.verbsbench.fixtures.internal.control.Message;
import dev.verbsbench.fixtures.internal.device.Adapter;
import dev.verbsbench.fixtures.internal.link.Address;
import dev.verbsbench.fixtures.internal.link.Connector;
import dev.verbsbench.fixtures.internal.link.Demand;
import dev.verbsbench.fixtures.internal.link.Link;
import dev.verbsbench.fixtures.internal.link.PollDeadline;
import dev.verbsbench.fixtures.internal.peer.Server;
import dev.verbsbench.fixtures.internal.peer.Service;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A mirror whose queue pair the ordinary server connects. Each client gets a region of its own, as it asks. */
public final class OverTcp {
    public static final String SERVICE = "mirror";

    final MirrorQueuePair line;
    private final Address address;
    private final Connector connector;

    OverTcp(Owner owner, Adapter adapter, Control control, @Nullable GidEntry peers) {
        connector = new Connector(owner, adapter, control);
        line = new MirrorQueuePair(owner, adapter.domain(), new PollDeadline(control), (sends, receives, capacity) -> {
            QueuePair pair = owner.own(adapter.domain().createQueuePair(sends, receives, capacity));
            pair.toInit(adapter.port().number(), Access.REMOTE_READ);
            return pair;
        });
        address = new Address(
                adapter.port().lid(),
                adapter.gid(control.localAddress(), peers),
                adapter.port().mtu(),
                line.pair.number(),
                new SplittableRandom().nextInt(Address.MAX_24_BITS),
                0,
                0);
    }

    /** Connects over a control connection that the server has welcomed. */
    public static Mirror connect(Owner owner, Adapter adapter, Control control, Layout layout, Part part) {
        OverTcp end = new OverTcp(owner, adapter, control, null);
        Map<String, String> request = request(layout);
        end.address.writeTo(request, Link.DATA);
        Address remote = end.join(end.connector.ask(request));
        control.send(Message.Type.ACCEPT, Map.of());
        if (adapter.usesRdmaCm()) {
            // On iWARP the accepting side may not send until it has received.
            end.line.send(KiroMessage.bare(KiroMessage.PING));
            end.line.flush();
        }
        return new Mirror(
                owner, end.line, part, control::check, end.connector.facts(end.line.pair, end.address, remote));
    }

    /** Asks the server why it could not offer the region to that many threads. */
    public static Optional<String> unmetAtPeer(Control control, Layout layout, int threads) {
        Map<String, String> request = request(layout);
        request.put(Service.ASKING, String.valueOf(threads));
        control.send(Message.Type.REQUEST, request);
        return Optional.ofNullable(control.expect(Message.Type.ACCEPT).fields().get(Service.UNMET));
    }

    /** What {@link #serve} takes. A reallocation holds two regions for a moment. */
    public static Demand demand(Message request) {
        Layout layout = Layout.readFrom(request);
        return new Demand(layout.length() * (layout.reallocMillis() > 0 ? 2 : 1), 1, 1);
    }

    /** The {@link Service}. */
    public static void serve(Owner owner, Adapter adapter, Control control, Message request) {
        Layout layout = Layout.readFrom(request);
        if (request.fields().containsKey(Service.ASKING)) {
            Optional<String> unmet = layout.unmet((int) request.number(Service.ASKING, 1, Server.MAX_CONNECTIONS));
            control.send(
                    Message.Type.ACCEPT,
                    unmet.map(reason -> Map.of(Service.UNMET, reason)).orElse(Map.of()));
            return;
        }
        MirrorSource source = owner.own(new MirrorSource(layout));
        source.admit(owner, accept(owner, adapter, control, request), failure -> {
            throw new PollDeadline(control).explain(failure);
        });
        // This throws when the client has gone.
        while (control.poll(source.work()) == null) {
            control.check();
        }
    }

    /** Returns once the client can receive and, through rdma_cm, has sent its first message. */
    static MirrorQueuePair accept(Owner owner, Adapter adapter, Control control, Message request) {
        OverTcp end = new OverTcp(
                owner, adapter, control, Address.readFrom(request, Link.DATA).gid());
        end.join(request);
        Map<String, String> accept = new LinkedHashMap<>();
        end.address.writeTo(accept, Link.DATA);
        end.connector.answer(request, accept);
        control.expect(Message.Type.ACCEPT);
        end.line.pollDeadline.reset();
        while (adapter.usesRdmaCm() && end.line.poll() == null) {
            end.line.pollDeadline.linger();
        }
        return end.line;
    }

    private static Map<String, String> request(Layout layout) {
        Map<String, String> request = new LinkedHashMap<>();
        request.put(Service.FIELD, SERVICE);
        layout.writeTo(request);
        return request;
    }

    private Address join(Message other) {
        Address remote = Address.readFrom(other, Link.DATA);
        connector.connect(line.pair, address, remote, remote.queuePair(), 1);
        return remote;
    }
}
