package dev.verbsbench.bench.peer.cm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bench.peer.Peer;
import dev.verbsbench.bindings.StreamSocket;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Connection;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.ListenAddress;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PollDeadline;
import dev.verbsbench.fixtures.Request;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.util.SplittableRandom;

/** The client's end of a stream, with the orders that make the peer do its part. */
public final class StreamLink {
    private final SplittableRandom seeds = new SplittableRandom();
    private final MemorySegment oneStamp = Arena.ofAuto().allocate(JAVA_LONG);
    private final StreamSocket.Stack stack;
    private final StreamEnd end;
    private final PollDeadline pollDeadline;
    private final String route;
    private boolean echoed;

    /** Connects, for messages of {@code size} bytes. */
    public StreamLink(Owner owner, Adapter adapter, Peer peer, StreamSocket.Stack stack, long size) {
        this.stack = stack;
        Connection connection = peer.connect(owner, adapter, request(stack, size));
        InetSocketAddress source = new InetSocketAddress(StreamEnd.localAddress(stack, connection), 0);
        ListenAddress listener = ListenAddress.readFrom(connection.answer());
        StreamSocket socket = connection.own(
                StreamSocket.connect(stack, source, listener.address(), StreamEnd.BUFFER_BYTES, Deadline.limit()));
        route = source.getHostString() + " to " + listener.address().getHostString();
        pollDeadline = new PollDeadline(connection.control());
        end = new StreamEnd(connection.own(new Owner()), socket, pollDeadline, size, true);
        end.sendPassword(listener.passwordBytes());
        prepare();
    }

    public static Request request(StreamSocket.Stack stack, long size) {
        return Request.withoutQueuePairs()
                .withResponder(StreamResponder.NAME)
                .withSetting("stack", stack.name())
                .withSetting("size", String.valueOf(size));
    }

    public PollDeadline pollDeadline() {
        return pollDeadline;
    }

    public String route() {
        return route;
    }

    /** Gives both ends new bytes to send, and clears what they have received. */
    public void prepare() {
        int seed = seeds.nextInt();
        end.sendOrder(StreamEnd.PREPARE, seed);
        end.prepare(seed);
        end.awaitDone();
        echoed = false;
    }

    /** Checks at both ends what has arrived since {@link #prepare}. */
    public void verify() {
        if (echoed) {
            end.check();
        }
        end.sendOrder(StreamEnd.CHECK, 0);
        end.awaitDone();
    }

    /** The timed loops in Java. */
    public SocketLoops loops() {
        return end;
    }

    /** For the C twin, whose loops may take turns with {@link #loops}. */
    public SocketTarget target() {
        return end.target(stack);
    }

    /** As the other {@code startEcho}, with the loops in Java. */
    public void startEcho(int trips) {
        startEcho(end, trips);
    }

    /**
     * Has the peer answer {@code trips} messages. One more goes there and back now, to show that it is in its loop. It takes
     * the loops that are about to be timed, so that it warms the caches for either side alike.
     */
    public void startEcho(SocketLoops loops, int trips) {
        end.sendOrder(StreamEnd.ECHO, trips + 1);
        loops.ping(oneStamp);
        echoed = true;
    }

    /** Sends that many messages, and waits until the peer has received the last. */
    public void stream(SocketLoops loops, int messages) {
        end.sendOrder(StreamEnd.DRAIN, messages);
        loops.sendMessages(messages);
        end.awaitDone();
    }

    /** What {@link #stream} does apart from its messages. */
    public void streamNothing() {
        end.sendOrder(StreamEnd.DRAIN, 0);
        end.awaitDone();
    }
}
