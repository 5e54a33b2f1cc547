package dev.verbsbench.bench.binding.loops;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.verbsbench.bench.binding.LoopFailures;
import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bench.peer.traffic.BufferLayout;
import dev.verbsbench.bench.peer.traffic.Traffic;
import dev.verbsbench.bench.peer.traffic.TrafficEnd;
import dev.verbsbench.bench.peer.traffic.TrafficLoops;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.CompletionStatus;
import dev.verbsbench.bindings.Operation;
import dev.verbsbench.bindings.generated.ibv_send_wr;
import dev.verbsbench.bindings.generated.ibv_sge;
import dev.verbsbench.fixtures.PollDeadline;
import java.lang.invoke.VarHandle;
import org.openjdk.jmh.annotations.CompilerControl;

/**
 * The latency and bandwidth loops of every Java binding; traffic.c has the same loops in C. Each copy has one subclass, so the
 * steps inline, while the loops themselves stay out of their callers and are the same code wherever they are timed.
 *
 * @param <L> what the binding needs to know of a queue pair
 */
public abstract class JavaTrafficLoops<L extends JavaTrafficLoops.Lane> implements TrafficLoops {
    private static final long PAUSE_NANOS = 2000;

    /** Send and receive requests begin alike. */
    private static final long SG_LIST = ibv_send_wr.sg_list$offset();

    /** Transfers and atomics have it in the same place. */
    private static final long REMOTE_ADDRESS = ibv_send_wr.wr$offset() + ibv_send_wr.wr.rdma.remote_addr$offset();

    protected final Operation operation;
    protected final boolean inline;
    protected final long size;

    /** For each request of a post that ends a group, whether it is signalled. */
    private final boolean[] signals;

    /** For each request of a post, where it lies in its lane's buffer. */
    private final long[] listOffsets;

    private final L[] lanes;
    private final L first;
    private final PollDeadline pollDeadline;
    private final boolean builds;
    private final boolean sleeps;
    private final int capacity;
    private final int depth;
    private final int batch;
    private final int signalEvery;
    private final int group;
    private final boolean stepsSends;
    private final boolean stepsReceives;
    private final long stride;
    private final long cycle;
    private final long arrivalSize;
    private final long lastOut;
    private final long lastIn;
    private final long armed;
    private final CompletionQueue failureSource;
    private int completed;
    private int received;

    /** A queue pair's place in a stream. */
    public static class Lane {
        public final long id;
        final long start;
        final long local;
        final long remote;
        final long arrival;
        final long quietRequest;
        final long signalledRequest;
        final long receiveRequest;
        int posted;
        int outstanding;
        int leftInGroup;
        long sendOffset;
        long receiveOffset;

        protected Lane(TrafficEnd end, TrafficEnd.Lane lane) {
            id = TrafficEnd.sendId(end.lanes().indexOf(lane));
            start = lane.start();
            local = end.requestAddress(lane);
            remote = end.remoteAddress(lane);
            arrival = end.receiveAddress(lane);
            quietRequest = lane.quiet().nativeHandle();
            signalledRequest = lane.signalled().nativeHandle();
            receiveRequest = lane.receive().nativeHandle();
        }
    }

    protected JavaTrafficLoops(TrafficEnd end, L[] lanes) {
        Traffic traffic = end.traffic();
        this.lanes = lanes;
        first = lanes[0];
        operation = traffic.operation();
        inline = end.inlines();
        size = traffic.size();
        pollDeadline = end.pollDeadline();
        builds = traffic.has(Traffic.Feature.BUILDER);
        sleeps = traffic.has(Traffic.Feature.EVENTS);
        capacity = end.completions().capacity();
        depth = traffic.pipeline().depth();
        batch = traffic.pipeline().batch();
        signalEvery = traffic.pipeline().signalEvery();
        group = traffic.pipeline().group();
        BufferLayout layout = traffic.layout();
        stepsSends = traffic.stepsSends();
        stepsReceives = layout.slots() > 1;
        stride = layout.stride();
        cycle = layout.cycle();
        signals = new boolean[batch];
        listOffsets = new long[batch];
        for (int i = 0; i < batch; i++) {
            signals[i] = traffic.pipeline().signals(i);
            listOffsets[i] = layout.slot(i);
        }
        arrivalSize = operation == Operation.SEND ? end.arrivalSize() : 0;
        lastOut = traffic.watchesMemory() ? end.out().address() + size - 1 : 0;
        lastIn = end.in().address() + size - 1;
        armed = end.armedFlag();
        failureSource = end.queue();
    }

    protected abstract void postList(L lane, boolean endsGroup);

    protected abstract void startRequests(L lane);

    /** The offset counts from the first of all buffers, here and at the peer. */
    protected abstract void addRequest(L lane, boolean signalled, long offset);

    protected abstract void completeRequests(L lane);

    protected abstract void postReceive(L lane);

    protected abstract int poll();

    protected abstract int status(int index);

    protected abstract long id(int index);

    protected abstract long length(int index);

    protected abstract void arm();

    /** Sleeps for at most {@link PollDeadline#NAP}, and says whether an event came. */
    protected abstract boolean sleep();

    @Override
    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    public final void ping(int count, long stamps) {
        begin();
        for (int i = 0; i < count; i++) {
            postMessage();
            Twins.MEMORY.set(JAVA_LONG_UNALIGNED, stamps + (long) i * Long.BYTES, System.nanoTime());
            awaitExchange(i + 1, 0);
        }
    }

    @Override
    public final void pong(int count) {
        begin();
        for (int i = 0; i < count; i++) {
            awaitExchange(i, 1);
            postMessage();
        }
        while (completed < count) {
            pollOnce(false);
        }
    }

    @Override
    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    public final void stream(int each, int receives) {
        begin();
        for (L lane : lanes) {
            lane.posted = 0;
            lane.outstanding = 0;
            lane.sendOffset = 0;
            lane.receiveOffset = 0;
            lane.leftInGroup = group;
        }
        while (completed < each * lanes.length || received < receives) {
            for (L lane : lanes) {
                fill(lane, each);
            }
            int before = received;
            pollOnce(true);
            if (each == 0 && !sleeps && received - before < capacity && received < receives) {
                pauseForMoreMessages();
            }
        }
    }

    /** A receiver that polls at once for each message takes the cache lines that the sender or its device is writing. */
    private static void pauseForMoreMessages() {
        long start = System.nanoTime();
        while (System.nanoTime() - start < PAUSE_NANOS) {
            Thread.onSpinWait();
        }
    }

    private void begin() {
        completed = 0;
        received = 0;
        pollDeadline.reset();
    }

    private void fill(L lane, int each) {
        while (lane.posted < each && lane.outstanding + batch <= depth) {
            lane.posted += batch;
            lane.outstanding += batch;
            lane.leftInGroup -= batch;
            boolean endsGroup = lane.leftInGroup == 0;
            if (endsGroup) {
                lane.leftInGroup = group;
            }
            long offset = lane.sendOffset;
            if (stepsSends) {
                lane.sendOffset = nextSlot(offset);
                if (!builds) {
                    moveSend(lane, endsGroup ? lane.signalledRequest : lane.quietRequest, offset);
                }
            }
            post(lane, endsGroup, offset);
        }
    }

    private long nextSlot(long offset) {
        return offset + stride == cycle ? 0 : offset + stride;
    }

    private static void moveSend(Lane lane, long request, long offset) {
        setBuffer(request, lane.local + offset);
        if (lane.remote != 0) {
            Twins.MEMORY.set(JAVA_LONG_UNALIGNED, request + REMOTE_ADDRESS, lane.remote + offset);
        }
    }

    private static void setBuffer(long request, long address) {
        long sge = Twins.MEMORY.get(JAVA_LONG_UNALIGNED, request + SG_LIST);
        Twins.MEMORY.set(JAVA_LONG_UNALIGNED, sge + ibv_sge.addr$offset(), address);
    }

    private void post(L lane, boolean endsGroup, long offset) {
        if (builds) {
            startRequests(lane);
            for (int i = 0; i < signals.length; i++) {
                addRequest(lane, endsGroup && signals[i], lane.start + listOffsets[i] + offset);
            }
            completeRequests(lane);
        } else {
            postList(lane, endsGroup);
        }
    }

    /** The receive is replaced after the post, while the message is under way. */
    private void postMessage() {
        if (lastOut != 0) {
            Twins.MEMORY.set(JAVA_BYTE, lastOut, (byte) (Twins.MEMORY.get(JAVA_BYTE, lastOut) + 1));
        }
        post(first, true, 0);
        if (arrivalSize != 0) {
            postReceive(first);
        }
    }

    /** Waits for all that was sent to complete, and for as many messages plus {@code ahead}. */
    private void awaitExchange(int sent, int ahead) {
        int messages = arrivalSize == 0 ? 0 : sent + ahead;
        while (completed < sent || received < messages) {
            pollOnce(false);
        }
        if (lastOut != 0) {
            byte expected = (byte) (Twins.MEMORY.get(JAVA_BYTE, lastOut) + ahead);
            while (Twins.MEMORY.get(JAVA_BYTE, lastIn) != expected) {
                // Without it the compiler may read the byte only once.
                VarHandle.acquireFence();
                pollDeadline.linger();
            }
            pollDeadline.reset();
        }
    }

    private void pollOnce(boolean refill) {
        int found = poll();
        if (found == 0) {
            idle();
            return;
        }
        pollDeadline.reset();
        // The first stands apart because entering a compiled loop takes some thirty instructions.
        take(0, refill);
        for (int i = 1; i < found; i++) {
            take(i, refill);
        }
    }

    private void take(int index, boolean refill) {
        int status = status(index);
        if (status != CompletionStatus.SUCCESS) {
            throw failureSource.failure(status);
        }
        long id = id(index);
        L lane = lanes[(int) (id >> 1)];
        if ((id & TrafficEnd.RECEIVE_BIT) == 0) {
            lane.outstanding -= signalEvery;
            completed += signalEvery;
            return;
        }
        if (length(index) != arrivalSize) {
            throw LoopFailures.wrongLength(length(index));
        }
        received++;
        if (refill) {
            if (stepsReceives) {
                setBuffer(lane.receiveRequest, lane.arrival + lane.receiveOffset);
                lane.receiveOffset = nextSlot(lane.receiveOffset);
            }
            postReceive(lane);
        }
    }

    /** A completion can slip in just before the queue is armed, so one more poll comes before any sleep. */
    private void idle() {
        if (!sleeps) {
            pollDeadline.linger();
        } else if (Twins.MEMORY.get(JAVA_INT_UNALIGNED, armed) == 0) {
            arm();
            Twins.MEMORY.set(JAVA_INT_UNALIGNED, armed, 1);
        } else if (sleep()) {
            Twins.MEMORY.set(JAVA_INT_UNALIGNED, armed, 0);
        } else {
            pollDeadline.overslept();
        }
    }
}
