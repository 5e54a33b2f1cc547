package dev.verbsbench.bench.peer.traffic;

import dev.verbsbench.bench.peer.QueueAccess;
import dev.verbsbench.bench.peer.Signals;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Connection;
import dev.verbsbench.fixtures.Demand;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.Request;
import dev.verbsbench.fixtures.Responder;
import java.util.Optional;
import java.util.function.Function;

/** The peer's end of a {@link TrafficLink}. */
public final class TrafficResponder implements Responder {
    public static final String NAME = "traffic";

    private final Function<TrafficEnd, TrafficLoops> binding;

    public TrafficResponder(Function<TrafficEnd, TrafficLoops> binding) {
        this.binding = binding;
    }

    /** A queue pair has two lists of a batch each. */
    @Override
    public Demand extraDemand(Request request) {
        Pipeline pipeline = Traffic.readFrom(request).pipeline();
        return new Demand(2L * pipeline.queuePairs() * pipeline.batch() * Demand.ENTRY_BYTES, 0, 0);
    }

    @Override
    public Optional<String> whyNot(Adapter adapter, Request request, int threads) {
        return Needs.unmet(adapter, Traffic.readFrom(request), threads);
    }

    @Override
    public Runnable prepare(Connection connection) {
        Traffic traffic = Traffic.readFrom(connection.request());
        traffic.pipeline().conflict().ifPresent(conflict -> {
            throw new FixtureException(conflict);
        });
        Owner owner = connection.own(new Owner());
        TrafficEnd end = TrafficEnd.over(owner, connection, traffic, QueueAccess.VERBS);
        Signals signals = new Signals(owner, connection, end.pollDeadline());
        TrafficLoops loops = binding.apply(end);
        Payload payload = new Payload(end, false);
        connection.addToAnswer("inlined", String.valueOf(end.inlines()));
        return () -> signals.obey((order, count) -> {
            switch (order) {
                case TrafficLink.PREPARE -> payload.prepare(count);
                case TrafficLink.RUN -> run(traffic, loops, count);
                case TrafficLink.CHECK -> payload.check(count);
                default -> throw Signals.unknown(order);
            }
        });
    }

    private static void run(Traffic traffic, TrafficLoops loops, int each) {
        switch (traffic.flow()) {
            case ROUND_TRIPS -> loops.pong(each);
            case ONE_WAY -> loops.stream(0, traffic.receivesFor(each));
            case BOTH_WAYS -> loops.stream(each, traffic.receivesFor(each));
        }
    }
}
