package dev.verbsbench.bench.peer;

import dev.verbsbench.fixtures.Connection;
import dev.verbsbench.fixtures.Demand;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PollDeadline;
import dev.verbsbench.fixtures.Request;
import dev.verbsbench.fixtures.Responder;

/** The peer's end of a {@link Link}. */
public final class LinkResponder implements Responder {
    public static final String NAME = "link";

    private final PeerLoops loops;

    public LinkResponder(PeerLoops loops) {
        this.loops = loops;
    }

    static Request request(Shape shape) {
        return shape.request()
                .withSideChannel(Signals.REQUEST)
                .withResponder(NAME)
                .withSetting("size", String.valueOf(shape.size()));
    }

    /** A peer's loops in C check no bounds, so the queues that a client asks for must be those that its settings need. */
    public static void requireSame(Request asked, Request needed) {
        if (!asked.equals(needed)) {
            throw new FixtureException(
                    "the request's queues do not fit its settings; run the same release on both hosts");
        }
    }

    private static Shape shapeOf(Request asked) {
        if (asked.depth() > Shape.MAX_DEPTH) {
            throw new FixtureException("a queue holds at most " + Shape.MAX_DEPTH + " requests; lower -opi");
        }
        Shape shape = Shape.plain(asked.depth(), asked.settings().number("size", 0, Shape.MAX_SIZE));
        requireSame(asked, request(shape));
        return shape;
    }

    /** A link takes nothing more. Reading its shape here refuses a bad request before anything is built for it. */
    @Override
    public Demand extraDemand(Request request) {
        Shape _ = shapeOf(request);
        return Demand.NONE;
    }

    @Override
    public Runnable prepare(Connection connection) {
        Shape shape = shapeOf(connection.request());
        Owner owner = connection.own(new Owner());
        PollDeadline pollDeadline = new PollDeadline(connection.control());
        Endpoint data = new Endpoint(owner, connection.queuePairs(), shape, pollDeadline);
        Signals signals = new Signals(owner, connection, pollDeadline);
        data.postReceives(shape.depth());
        return () -> signals.obey((order, count) -> obey(order, count, data));
    }

    void obey(int order, int count, Endpoint data) {
        if (count < 1 || count > data.shape().depth()) {
            throw new FixtureException("an order for " + count + " messages does not fit queues of "
                    + data.shape().depth());
        }
        switch (order) {
            case Signals.ECHO -> data.echo();
            case Signals.COLLECT -> loops.collect(data, count);
            case Signals.BURST -> loops.burst(data, count);
            default -> throw Signals.unknown(order);
        }
    }
}
