package dev.verbsbench.bench.peer;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.verbsbench.bindings.Completions;
import dev.verbsbench.fixtures.Connection;
import dev.verbsbench.fixtures.Control;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PollDeadline;
import dev.verbsbench.fixtures.Request;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Orders and their answers, on a queue pair of their own. The client can so learn that the peer is done without touching
 * the queues that it is about to time, and without a system call.
 */
public final class Signals {
    static final int ECHO = 1;
    static final int COLLECT = 2;
    static final int BURST = 3;
    private static final int DONE = 4;

    private static final int DEPTH = 4;
    private static final Shape SHAPE = Shape.plain(DEPTH, 2 * Integer.BYTES);

    /** The side channel that they travel on. */
    public static final Request REQUEST = SHAPE.request();

    /** Orders follow each other closely while the clock runs. After this long without one, the client needs the CPU more. */
    private static final long SPIN_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private static final long SLEEP_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final Control control;
    private final Endpoint endpoint;
    private final MemorySegment out;
    private final MemorySegment in;
    private final Completions one = new Completions(1);

    /** What a peer does on an order. */
    @FunctionalInterface
    public interface Orders {
        void carryOut(int order, int count);
    }

    public Signals(Owner owner, Connection connection, PollDeadline pollDeadline) {
        control = connection.control();
        endpoint = new Endpoint(owner, connection.sideChannel(), SHAPE, pollDeadline);
        endpoint.postReceives(DEPTH);
        out = endpoint.sendBuffer();
        in = endpoint.receiveBuffer();
    }

    public void send(int order, int count) {
        out.set(JAVA_INT, 0, order);
        out.set(JAVA_INT, Integer.BYTES, count);
        endpoint.postSends(1);
        endpoint.awaitSends(1);
    }

    /** Waits until the peer has carried out the latest order. */
    public void awaitDone() {
        endpoint.awaitReceives(1);
        endpoint.postReceives(1);
        if (in.get(JAVA_INT, 0) != DONE) {
            throw new FixtureException("the peer answered an order with " + in.get(JAVA_INT, 0));
        }
    }

    /** Carries out orders until the control connection ends, which it throws. */
    public void obey(Orders orders) {
        while (true) {
            // The client's heartbeat is this wait's deadline.
            long since = System.nanoTime();
            while (endpoint.receiveQueue().poll(one) == 0) {
                idle(control, since);
            }
            one.requireSuccess(1, endpoint.receiveQueue());
            endpoint.postReceives(1);
            orders.carryOut(in.get(JAVA_INT, 0), in.get(JAVA_INT, Integer.BYTES));
            send(DONE, 0);
        }
    }

    /** What a peer does between polls for an order, when none has come {@code since} that time. */
    @SuppressWarnings("ThreadPriorityCheck") // Yields to a compiler that shares this CPU.
    public static void idle(Control control, long since) {
        control.check();
        if (System.nanoTime() - since < SPIN_NANOS) {
            Thread.yield();
        } else {
            LockSupport.parkNanos(SLEEP_NANOS);
        }
    }

    public static FixtureException unknown(int order) {
        return new FixtureException("order " + order + " is unknown; run the same release on both hosts");
    }
}
