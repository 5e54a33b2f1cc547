package dev.verbsbench.bench.verbs.mirror;

import dev.verbsbench.bindings.Access;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.HostMemory;
import dev.verbsbench.bindings.MemoryRegion;
import dev.verbsbench.bindings.ProtectionDomain;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.SendList;
import dev.verbsbench.fixtures.internal.FixtureException;
import dev.verbsbench.fixtures.internal.Owner;
import dev.verbsbench.fixtures.internal.link.PollDeadline;
import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One end's queue pair, which carries control messages both ways and the client's reads. */
final class MirrorQueuePair {
    private static final int SLOTS = 8;
    private static final long SLOT_BYTES = 64;

    final ProtectionDomain domain;
    final QueuePair pair;
    final PollDeadline pollDeadline;
    private final CompletionQueue sendQueue;
    private final CompletionQueue receiveQueue;
    private final MemorySegment slots;
    private final SendList send;
    private final ReceiveList receive;
    private final Completions completion = new Completions(1);
    private long sent;
    private int outstanding;

    /** Makes a queue pair of the owner's that is ready for receives to be posted. */
    interface Maker {
        QueuePair make(CompletionQueue sends, CompletionQueue receives, QueuePair.Capacity capacity);
    }

    MirrorQueuePair(Owner owner, ProtectionDomain domain, PollDeadline pollDeadline, Maker maker) {
        this.domain = domain;
        this.pollDeadline = pollDeadline;
        sendQueue = owner.own(domain.device().createCompletionQueue(SLOTS));
        receiveQueue = owner.own(domain.device().createCompletionQueue(SLOTS));
        MemoryRegion region =
                owner.own(domain.register(owner.own(HostMemory.allocate(2 * SLOTS * SLOT_BYTES)), Access.LOCAL_WRITE));
        slots = region.segment();
        send = owner.own(region.createSendList(1));
        send.setSignalled(0, true);
        receive = owner.own(region.createReceiveList(1));
        pair = maker.make(sendQueue, receiveQueue, new QueuePair.Capacity(SLOTS, SLOTS, 0));
        LongStream.range(0, SLOTS).forEach(slot -> postReceive(slot * SLOT_BYTES));
    }

    /** Never waits, so that one client cannot hold up a server's others. */
    void send(KiroMessage note) {
        while (outstanding > 0 && completed(sendQueue)) {
            outstanding--;
        }
        if (outstanding == SLOTS) {
            throw new FixtureException("the other side takes no more control messages");
        }
        long offset = (SLOTS + sent++ % SLOTS) * SLOT_BYTES;
        note.writeTo(slots.asSlice(offset));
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
        KiroMessage note = KiroMessage.readFrom(slots.asSlice(offset));
        postReceive(offset);
        return note;
    }

    /** Posts one signalled request, and waits for it and all before it. */
    void complete(SendList request) {
        pair.post(request);
        outstanding++;
        flush();
    }

    void flush() {
        pollDeadline.reset();
        while (outstanding > 0) {
            if (completed(sendQueue)) {
                outstanding--;
            } else {
                pollDeadline.linger();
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
