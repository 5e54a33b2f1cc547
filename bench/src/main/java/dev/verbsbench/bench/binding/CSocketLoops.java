package dev.verbsbench.bench.binding;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bench.peer.cm.SocketLoops;
import dev.verbsbench.bench.peer.cm.SocketTarget;
import dev.verbsbench.bindings.ConnectionManager;
import dev.verbsbench.bindings.StreamSocket;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.PollDeadline;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/** The C twin of the messages over a socket: the loops of sockets.c. */
public final class CSocketLoops implements SocketLoops {
    private final MemorySegment ping = Twins.function("twin_socket_ping");
    private final MemorySegment send = Twins.function("twin_socket_send");
    private final boolean rsocket;
    private final MemorySegment struct;

    public CSocketLoops(SocketTarget target) {
        rsocket = target.stack() == StreamSocket.Stack.RSOCKET;
        struct = Arena.ofAuto()
                .allocateFrom(
                        JAVA_LONG,
                        0,
                        function("send").address(),
                        function("recv").address(),
                        target.socket().nativeHandle(),
                        target.out().bufferAddress(),
                        target.in().bufferAddress(),
                        target.out().segment().byteSize(),
                        Deadline.limit().toNanos(),
                        target.pollDeadline().stopFlag());
    }

    private String name(String call) {
        return rsocket ? "r" + call : call;
    }

    private MemorySegment function(String call) {
        return rsocket
                ? ConnectionManager.system().function(name(call))
                : Linker.nativeLinker().defaultLookup().find(call).orElseThrow();
    }

    @Override
    public void ping(MemorySegment stamps) {
        enter(ping, stamps.byteSize() / Long.BYTES, stamps);
    }

    @Override
    public void sendMessages(int count) {
        enter(send, count, MemorySegment.NULL);
    }

    private void enter(MemorySegment loop, long count, MemorySegment stamps) {
        int outcome;
        try {
            outcome = (int) Twins.call(loop, struct.address(), count, stamps.address());
        } finally {
            Reference.reachabilityFence(this);
            Reference.reachabilityFence(stamps);
        }
        if (outcome != 0) {
            throw failure(outcome, (int) struct.get(JAVA_LONG, 0));
        }
    }

    /** In the order of {@code enum outcome}. */
    private RuntimeException failure(int outcome, int errno) {
        String where = "in the C twin";
        return switch (outcome) {
            case 1 -> new VerbsException(name("send"), errno, where);
            case 2 -> new VerbsException(name("recv"), errno, where);
            case 3 -> SocketTarget.closed();
            case 4 -> PollDeadline.expired();
            default -> new IllegalStateException("outcome " + outcome + " " + where);
        };
    }
}
