package dev.verbsbench.bench.peer.cm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bench.peer.BytePattern;
import dev.verbsbench.bench.peer.Signals;
import dev.verbsbench.bindings.HostMemory;
import dev.verbsbench.bindings.StreamSocket;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Connection;
import dev.verbsbench.fixtures.Control;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.ListenAddress;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PollDeadline;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import org.openjdk.jmh.annotations.CompilerControl;

/** One end of a stream. As in rstream, it spins on calls that never block. */
final class StreamEnd implements SocketLoops {
    /** What rstream asks for, in each direction. */
    static final int BUFFER_BYTES = 1 << 19;

    static final int PREPARE = 1;
    static final int ECHO = 2;
    static final int DRAIN = 3;
    static final int CHECK = 4;
    static final int DONE = 5;

    private static final long ORDER_BYTES = 2L * Integer.BYTES;

    private final StreamSocket socket;
    private final PollDeadline pollDeadline;
    private final long size;
    private final boolean client;
    private final HostMemory out;
    private final HostMemory in;
    private final HostMemory scratch;
    private int seed;

    StreamEnd(Owner owner, StreamSocket socket, PollDeadline pollDeadline, long size, boolean client) {
        this.socket = socket;
        this.pollDeadline = pollDeadline;
        this.size = size;
        this.client = client;
        out = owner.own(HostMemory.allocate(size));
        in = owner.own(HostMemory.allocate(size));
        scratch = owner.own(HostMemory.allocate(ListenAddress.PASSWORD_BYTES));
    }

    /** The device's address, so that both stacks take one link. TCP does without, where the device has none. */
    static InetAddress localAddress(StreamSocket.Stack stack, Connection connection) {
        Adapter adapter = connection.adapter();
        InetAddress control = connection.control().localAddress();
        return stack == StreamSocket.Stack.TCP
                ? adapter.address(control).orElse(control)
                : adapter.requireAddress(control);
    }

    void sendMessage() {
        send(out, size);
    }

    void receiveMessage() {
        receive(in, 0, size);
    }

    @Override
    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    public void ping(MemorySegment stamps) {
        int count = (int) (stamps.byteSize() / Long.BYTES);
        for (int i = 0; i < count; i++) {
            sendMessage();
            stamps.setAtIndex(JAVA_LONG, i, System.nanoTime());
            receiveMessage();
        }
    }

    @Override
    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    public void sendMessages(int count) {
        for (int i = 0; i < count; i++) {
            sendMessage();
        }
    }

    SocketTarget target(StreamSocket.Stack stack) {
        return new SocketTarget(stack, socket, out, in, pollDeadline);
    }

    void sendPassword(byte[] password) {
        scratch.segment().copyFrom(MemorySegment.ofArray(password));
        send(scratch, ListenAddress.PASSWORD_BYTES);
    }

    byte[] receivePassword() {
        receive(scratch, 0, ListenAddress.PASSWORD_BYTES);
        return scratch.segment().toArray(JAVA_BYTE);
    }

    void sendOrder(int order, int count) {
        scratch.segment().set(JAVA_INT, 0, order);
        scratch.segment().set(JAVA_INT, Integer.BYTES, count);
        send(scratch, ORDER_BYTES);
    }

    void awaitDone() {
        receive(scratch, 0, ORDER_BYTES);
        if (order() != DONE) {
            throw new FixtureException("the peer answered an order with " + order());
        }
    }

    /** Whether another order came before the stream's end. The client's heartbeat is this wait's deadline. */
    boolean awaitOrder(Control control) {
        long since = System.nanoTime();
        long first;
        while ((first = socket.receive(scratch, 0, ORDER_BYTES)) == 0) {
            Signals.idle(control, since);
        }
        if (first > 0) {
            receive(scratch, first, ORDER_BYTES);
        }
        return first > 0;
    }

    int order() {
        return scratch.segment().get(JAVA_INT, 0);
    }

    int count() {
        return scratch.segment().get(JAVA_INT, Integer.BYTES);
    }

    /** Both ends take the same seed. */
    void prepare(int newSeed) {
        seed = newSeed;
        new BytePattern(seed, client).fill(out.segment());
        in.segment().fill((byte) 0);
    }

    /** Checks the latest message, which a byte lost or doubled anywhere before it would have shifted. */
    void check() {
        new BytePattern(seed, !client).check(in.segment(), size);
    }

    private void send(HostMemory memory, long end) {
        pollDeadline.reset();
        for (long at = 0; at < end; ) {
            at += progress(socket.send(memory, at, end - at));
        }
    }

    private void receive(HostMemory memory, long start, long end) {
        pollDeadline.reset();
        for (long at = start; at < end; ) {
            at += progress(socket.receive(memory, at, end - at));
        }
    }

    private long progress(long bytes) {
        if (bytes < 0) {
            throw SocketTarget.closed();
        }
        if (bytes == 0) {
            pollDeadline.linger();
        } else {
            pollDeadline.reset();
        }
        return bytes;
    }
}
