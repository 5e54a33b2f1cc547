package dev.verbsbench.bench.peer.cm;

import dev.verbsbench.bindings.HostMemory;
import dev.verbsbench.bindings.StreamSocket;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.PollDeadline;

/**
 * The objects that one end's messages use, for the C twin to use too.
 *
 * @param stack the socket's
 * @param socket connected
 * @param out the message to send
 * @param in room for one of the same size
 * @param pollDeadline that of each wait for room or for bytes
 */
public record SocketTarget(
        StreamSocket.Stack stack, StreamSocket socket, HostMemory out, HostMemory in, PollDeadline pollDeadline) {
    /** The failure of a wait for a message at the end of the stream. */
    public static FixtureException closed() {
        return new FixtureException("the other side closed the stream; it has ended or was killed");
    }
}
