package dev.verbsbench.bench.peer.cm;

import java.lang.foreign.MemorySegment;

/** The timed loops of the socket benchmarks. {@link StreamEnd} has them in Java, and sockets.c in C. */
public interface SocketLoops {
    /** Makes a round trip for each long of {@code stamps}, which takes the clock while the message is under way. */
    void ping(MemorySegment stamps);

    /** Returns once the socket has taken that many messages. */
    void sendMessages(int count);
}
