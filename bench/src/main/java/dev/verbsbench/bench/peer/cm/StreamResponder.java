package dev.verbsbench.bench.peer.cm;

import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.bench.peer.Signals;
import dev.verbsbench.bindings.StreamSocket;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.Connection;
import dev.verbsbench.fixtures.Control;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.Demand;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.ListenAddress;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PollDeadline;
import dev.verbsbench.fixtures.Request;
import dev.verbsbench.fixtures.Responder;
import java.net.InetSocketAddress;
import java.util.Optional;

/** The peer's end of a {@link StreamLink}. */
public final class StreamResponder implements Responder {
    public static final String NAME = "stream";

    /** A message and the socket's own buffer in each direction. An rsocket has a queue pair. */
    @Override
    public Demand extraDemand(Request request) {
        return new Demand(
                2 * (size(request) + StreamEnd.BUFFER_BYTES), stack(request) == StreamSocket.Stack.TCP ? 0 : 1, 0);
    }

    private static StreamSocket.Stack stack(Request request) {
        return request.settings().choice("stack", StreamSocket.Stack.class);
    }

    private static long size(Request request) {
        return request.settings().number("size", 1, Shape.MAX_SIZE);
    }

    @Override
    public Runnable prepare(Connection connection) {
        StreamSocket.Stack stack = stack(connection.request());
        InetSocketAddress local = new InetSocketAddress(StreamEnd.localAddress(stack, connection), 0);
        StreamSocket listener = connection.own(StreamSocket.listen(stack, local, 1, StreamEnd.BUFFER_BYTES));
        ListenAddress offered = ListenAddress.to(listener.localAddress());
        offered.writeTo(connection::addToAnswer);
        return () -> serve(connection, listener, offered);
    }

    private static void serve(Connection connection, StreamSocket listener, ListenAddress offered) {
        Control control = connection.control();
        PollDeadline pollDeadline = new PollDeadline(control);
        StreamEnd end;
        try (listener) {
            StreamSocket socket = connection.own(accept(listener, control));
            end = new StreamEnd(connection.own(new Owner()), socket, pollDeadline, size(connection.request()), false);
            if (!offered.admits(end.receivePassword())) {
                throw new FixtureException("another program connected to this run's port; run it again");
            }
        }
        try {
            while (end.awaitOrder(control)) {
                obey(end, end.order(), end.count());
            }
        } catch (VerbsException e) {
            throw pollDeadline.explain(e);
        }
    }

    private static StreamSocket accept(StreamSocket listener, Control control) {
        for (long start = System.nanoTime();
                System.nanoTime() - start < Deadline.limit().toNanos(); ) {
            Optional<StreamSocket> accepted = listener.accept(PollDeadline.NAP);
            if (accepted.isPresent()) {
                return accepted.get();
            }
            control.check();
        }
        throw new FixtureException(
                "the client did not connect " + Deadline.passed() + "; check for a firewall between the hosts");
    }

    private static void obey(StreamEnd end, int order, int count) {
        switch (order) {
            case StreamEnd.PREPARE -> end.prepare(count);
            case StreamEnd.CHECK -> end.check();
            case StreamEnd.DRAIN, StreamEnd.ECHO -> {
                for (int i = 0; i < count; i++) {
                    end.receiveMessage();
                    if (order == StreamEnd.ECHO) {
                        end.sendMessage();
                    }
                }
            }
            default -> throw Signals.unknown(order);
        }
        // A DONE after the last answer would arrive while that is being timed.
        if (order != StreamEnd.ECHO) {
            end.sendOrder(StreamEnd.DONE, 0);
        }
    }
}
