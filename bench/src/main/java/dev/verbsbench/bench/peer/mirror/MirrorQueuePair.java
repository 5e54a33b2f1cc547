package dev.verbsbench.bench.peer.mirror;

import dev.verbsbench.bindings.Access;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.ConnectionId;
import dev.verbsbench.bindings.HostMemory;
import dev.verbsbench.bindings.MemoryRegion;
import dev.verbsbench.bindings.ProtectionDomain;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.SendList;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PollDeadline;
import dev.verbsbench.fixtures.QueuePairs;
import dev.verbsbench.fixtures.Request;
import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One end's queue pair, which carries control messages both ways and the client's reads. */
final class MirrorQueuePair {
    private static final int SLOTS = 8;
    private static final long SLOT_BYTES = 64;

    /** The buffer has a slot for each receive and each send. Reads go to regions that the server registers apart. */
    static final Request QUEUES = Request.of(SLOTS, 2 * SLOTS * SLOT_BYTES)
            .withRemoteAccess(Access.REMOTE_READ)
            .with(Request.Feature.PRIVATE_BUFFER)
            .withReadsInFlight(1);

    final ProtectionDomain domain;
    private final boolean relaxedOrdering;
    private final QueuePair pair;
    final PollDeadline pollDeadline;
    private final CompletionQueue sendQueue;
    private final CompletionQueue receiveQueue;
    private final MemorySegment slots;
    private final SendList send;
    private final ReceiveList receive;
    private final Completions completion = new Completions(1);
    private long sent;
    private int outstanding;

    /** Runs during a long wait, and throws if the other side has gone. A disconnect alone completes no request. */
    Runnable requireOtherSide = () -> {};

    MirrorQueuePair(Owner owner, QueuePairs built, PollDeadline pollDeadline) {
        this.pollDeadline = pollDeadline;
        domain = built.domain();
        relaxedOrdering = built.relaxedOrdering();
        pair = built.first();
        sendQueue = built.sendQueue();
        receiveQueue = built.receiveQueue();
        slots = built.region().segment();
        send = owner.own(built.region().createSendList(1));
        send.setSignalled(0, true);
        receive = owner.own(built.region().createReceiveList(1));
        LongStream.range(0, SLOTS).forEach(slot -> postReceive(slot * SLOT_BYTES));
    }

    /** On an rdma_cm id whose device is known. */
    static MirrorQueuePair on(Owner owner, ConnectionId id) {
        return new MirrorQueuePair(owner, QueuePairs.create(owner, id, QUEUES), new PollDeadline(null));
    }

    /** Registers a region or its copy. A copy is read only after its completion, so its bytes may land in any order. */
    MemoryRegion register(HostMemory memory, Access... access) {
        Stream<Access> ordering = relaxedOrdering ? Stream.of(Access.RELAXED_ORDERING) : Stream.empty();
        return domain.register(
                memory, Stream.concat(Stream.of(access), ordering).toArray(Access[]::new));
    }

    /** Never waits, so that one client cannot hold up a server's others. */
    void send(KiroMessage message) {
        while (outstanding > 0 && completed(sendQueue)) {
            outstanding--;
        }
        if (outstanding == SLOTS) {
            throw new FixtureException("the other side takes no more control messages");
        }
        long offset = (SLOTS + sent++ % SLOTS) * SLOT_BYTES;
        message.writeTo(slots.asSlice(offset));
        send.setBuffer(0, offset, KiroMessage.BYTES);
        pair.post(send);
        outstanding++;
    }

    /** The next control message, if one is there. */
    @Nullable
    KiroMessage poll() {
        if (!completed(receiveQueue)) {
            return null;
        }
        if (completion.byteLength(0) != KiroMessage.BYTES) {
            throw new FixtureException("the other side sent " + completion.byteLength(0) + " bytes where KIRO's control"
                    + " message has " + KiroMessage.BYTES + "; check that it is a mirror or KIRO, on a 64-bit host");
        }
        long offset = completion.id(0);
        KiroMessage message = KiroMessage.readFrom(slots.asSlice(offset));
        postReceive(offset);
        return message;
    }

    /** Posts one signalled request, and waits for it and all before it. */
    void complete(SendList request) {
        pair.post(request);
        outstanding++;
        flush();
    }

    /** Nothing is outstanding between two syncs, so the C twin finds only its own completions. */
    SyncTarget target(SendList read, MemorySegment copy, KiroMessage original, Part part) {
        return new SyncTarget(
                pair, sendQueue, completion, read, copy, original.address(), original.key(), part, pollDeadline);
    }

    void flush() {
        pollDeadline.reset();
        while (outstanding > 0) {
            if (completed(sendQueue)) {
                outstanding--;
            } else if (pollDeadline.linger()) {
                requireOtherSide.run();
            }
        }
    }

    private boolean completed(CompletionQueue queue) {
        int found = queue.poll(completion);
        completion.requireSuccess(found, queue);
        return found > 0;
    }

    private void postReceive(long offset) {
        receive.setBuffer(0, offset, SLOT_BYTES);
        receive.setId(0, offset);
        pair.post(receive);
    }
}
