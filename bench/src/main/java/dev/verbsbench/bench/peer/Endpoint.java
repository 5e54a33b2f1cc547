package dev.verbsbench.bench.peer;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.MemoryRegion;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.SendList;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PollDeadline;
import dev.verbsbench.fixtures.QueuePairs;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * The work requests for a connected queue pair of some {@link Shape}, and the untimed steps with them.
 * All requests share the buffer.
 */
public final class Endpoint {
    private final Owner owner;
    private final Shape shape;
    private final QueueAccess access;
    private final PollDeadline pollDeadline;
    private final CompletionQueue sendQueue;
    private final CompletionQueue receiveQueue;
    private final MemoryRegion region;
    private final QueuePair queuePair;
    private final long bufferSize;
    private final long receiveOffset;
    private final Completions completions = new Completions(64);
    private final SendList oneSend;
    private final ReceiveList oneReceive;
    private final Map<String, String> facts = new TreeMap<>();
    private QueuePair receiver;

    /** The owner closes the request lists. */
    Endpoint(Owner owner, QueuePairs built, Shape shape, PollDeadline pollDeadline) {
        this(owner, built, shape, pollDeadline, QueueAccess.VERBS);
    }

    Endpoint(Owner owner, QueuePairs built, Shape shape, PollDeadline pollDeadline, QueueAccess access) {
        this.access = access;
        this.owner = owner;
        this.shape = shape;
        this.pollDeadline = pollDeadline;
        sendQueue = built.sendQueue();
        receiveQueue = built.receiveQueue();
        region = built.region();
        queuePair = built.first();
        receiver = queuePair;
        bufferSize = shape.bufferSize();
        receiveOffset = shape.receiveOffset();
        facts.put("inlineGranted", String.valueOf(queuePair.capacity().inlineBytes()));
        access.open(owner, built);
        oneSend = sends(1, true, false);
        oneReceive = receives(1);
    }

    /**
     * An endpoint whose sends arrive at its own receive queue, with the path proved. Through rdma_cm a second queue pair
     * takes them, which only {@link #postReceives} fills.
     */
    public static Endpoint selfConnected(Owner owner, Adapter adapter, Shape shape) {
        return selfConnected(owner, adapter, shape, QueueAccess.VERBS);
    }

    public static Endpoint selfConnected(Owner owner, Adapter adapter, Shape shape, QueueAccess access) {
        QueuePairs built = QueuePairs.create(owner, adapter, access.adapt(shape.request()));
        QueuePairs.SelfConnection connection = built.connectToSelf(adapter);
        Endpoint endpoint = new Endpoint(owner, built, shape, adapter.localDeadline(), access);
        endpoint.receiver = connection.receiver();
        endpoint.facts.putAll(connection.facts());
        endpoint.postReceives(1);
        endpoint.sendPattern();
        endpoint.awaitSends(1);
        endpoint.awaitPattern();
        return endpoint;
    }

    public Shape shape() {
        return shape;
    }

    public QueueAccess access() {
        return access;
    }

    public QueuePair queuePair() {
        return queuePair;
    }

    public CompletionQueue sendQueue() {
        return sendQueue;
    }

    public CompletionQueue receiveQueue() {
        return receiveQueue;
    }

    public PollDeadline pollDeadline() {
        return pollDeadline;
    }

    /** One signalled send of the shape's size. */
    public SendList oneSend() {
        return oneSend;
    }

    /** Room for the completions of an untimed poll. */
    public Completions completions() {
        return completions;
    }

    public ReceiveList oneReceive() {
        return oneReceive;
    }

    /** What is in force on this queue pair. */
    public Map<String, String> facts() {
        return facts;
    }

    public SendList sends(int length, boolean signalled, boolean inline) {
        SendList list = owner.own(region.createSendList(length));
        for (int i = 0; i < length; i++) {
            list.setBuffer(i, 0, shape.size());
            list.setSignalled(i, signalled);
            list.setInline(i, inline);
        }
        return list;
    }

    /** Room that lives until the owner closes, since native loops keep only its address and the collector would free it. */
    @SuppressWarnings("ReachabilityFenceUsage") // The owner's close is the finally block.
    public Completions completions(int capacity) {
        Completions room = new Completions(capacity);
        owner.own(() -> Reference.reachabilityFence(room));
        return room;
    }

    public ReceiveList receives(int length) {
        ReceiveList list = owner.own(region.createReceiveList(length));
        for (int i = 0; i < length; i++) {
            list.setBuffer(i, receiveOffset, bufferSize);
        }
        return list;
    }

    public void postSends(int count) {
        for (int i = 0; i < count; i++) {
            access.post(queuePair, oneSend);
        }
    }

    public void postReceives(int count) {
        for (int i = 0; i < count; i++) {
            access.post(receiver, oneReceive);
        }
    }

    public void awaitSends(int count) {
        for (int left = count; left > 0; ) {
            left -= await(sendQueue, left);
        }
    }

    /** Waits for {@code count} messages, which must have the shape's size. */
    public void awaitReceives(int count) {
        for (int left = count; left > 0; ) {
            int found = await(receiveQueue, left);
            for (int i = 0; i < found; i++) {
                requireLength(completions.byteLength(i), shape.size());
            }
            left -= found;
        }
    }

    /** Polls the send queue, which must be empty. The built-in device delivers what has arrived during such a poll. */
    public void requireNoSendCompletion() {
        int found = access.poll(sendQueue, completions);
        if (found != 0) {
            completions.requireSuccess(found, sendQueue);
            throw new FixtureException(found + " send completions arrived that no request accounts for");
        }
    }

    private int await(CompletionQueue queue, int atMost) {
        pollDeadline.reset();
        int found;
        while ((found = access.poll(queue, completions)) == 0) {
            pollDeadline.idle();
        }
        completions.requireSuccess(found, queue);
        if (found > atMost) {
            throw new FixtureException((found - atMost) + " completions arrived that no request accounts for");
        }
        return found;
    }

    private static void requireLength(long got, long expected) {
        if (got != expected) {
            throw new FixtureException("a message arrived with " + got + " bytes in place of " + expected);
        }
    }

    MemorySegment sendBuffer() {
        return region.segment().asSlice(0, bufferSize);
    }

    MemorySegment receiveBuffer() {
        return region.segment().asSlice(receiveOffset, bufferSize);
    }

    /** Sends a whole buffer of random bytes. */
    void sendPattern() {
        byte[] block = new byte[(int) Math.min(bufferSize, 65521)];
        new SplittableRandom().nextBytes(block);
        for (long at = 0; at < bufferSize; at += block.length) {
            MemorySegment.copy(block, 0, sendBuffer(), JAVA_BYTE, at, (int) Math.min(block.length, bufferSize - at));
        }
        sendWholeBuffer();
    }

    /** Waits for the pattern to come back, and checks every byte. */
    void awaitPattern() {
        awaitWholeBuffer();
        long differs = sendBuffer().mismatch(receiveBuffer());
        if (differs >= 0) {
            throw new FixtureException("the test message came back changed at byte " + differs + " of " + bufferSize);
        }
    }

    /** Sends the next message back. */
    void echo() {
        awaitWholeBuffer();
        postReceives(1);
        sendBuffer().copyFrom(receiveBuffer());
        sendWholeBuffer();
        awaitSends(1);
    }

    private void sendWholeBuffer() {
        oneSend.setBuffer(0, 0, bufferSize);
        access.post(queuePair, oneSend);
        oneSend.setBuffer(0, 0, shape.size());
    }

    private void awaitWholeBuffer() {
        await(receiveQueue, 1);
        requireLength(completions.byteLength(0), bufferSize);
    }
}
