package dev.verbsbench.bench.peer.mirror;

import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Connection;
import dev.verbsbench.fixtures.Control;
import dev.verbsbench.fixtures.Demand;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PollDeadline;
import dev.verbsbench.fixtures.Request;
import dev.verbsbench.fixtures.Responder;
import java.util.Optional;

/** The ordinary server's end of a mirror. Each client gets a region of its own, as it asks. */
public final class MirrorResponder implements Responder {
    public static final String NAME = "mirror";

    /** A reallocation holds two regions for a moment. */
    @Override
    public Demand extraDemand(Request request) {
        Layout layout = Layout.readFrom(request);
        return new Demand(layout.length() * (layout.reallocMillis() > 0 ? 2 : 1), 0, 0);
    }

    @Override
    public Optional<String> whyNot(Adapter adapter, Request request, int threads) {
        return Layout.readFrom(request).unmet(threads);
    }

    @Override
    public Runnable prepare(Connection connection) {
        Owner owner = connection.own(new Owner());
        Control control = connection.control();
        MirrorSource source = owner.own(new MirrorSource(Layout.readFrom(connection.request())));
        MirrorQueuePair pair = new MirrorQueuePair(owner, connection.queuePairs(), new PollDeadline(control));
        return () -> {
            awaitClient(connection, pair);
            source.admit(owner, pair, failure -> {
                throw pair.pollDeadline.explain(failure);
            });
            // This throws when the client has gone.
            while (control.poll(source.work()) == null) {
                control.check();
            }
        };
    }

    /** Returns once the client can receive and, through rdma_cm, has sent its first message. */
    static void awaitClient(Connection connection, MirrorQueuePair pair) {
        connection.control().receive();
        pair.pollDeadline.reset();
        while (connection.adapter().usesRdmaCm() && pair.poll() == null) {
            pair.pollDeadline.linger();
        }
    }
}
