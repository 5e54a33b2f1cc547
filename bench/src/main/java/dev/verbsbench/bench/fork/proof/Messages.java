package dev.verbsbench.bench.fork.proof;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.SendList;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PollDeadline;
import dev.verbsbench.fixtures.QueuePairs;
import dev.verbsbench.fixtures.Request;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * Numbered messages over a queue pair that is connected to itself. Each number has a buffer in each direction, and gets new
 * bytes and a new id whenever it is used, so that no binding can know them.
 */
final class Messages {
    static final int LARGEST_BATCH = 64;

    /** The number of a message that we post behind the binding's. Once it has arrived, all of theirs must have. */
    static final int LAST = LARGEST_BATCH;

    /** Every device that has inline sends takes this many bytes. */
    static final int INLINE_BYTES = 32;

    static final int LARGEST_BYTES = 256;

    private static final int SLOTS = LAST + 1;

    final QueuePairs queues;
    final QueuePair sender;
    final QueuePair receiver;

    private final Owner owner;
    private final SplittableRandom random = new SplittableRandom();
    private final Adapter adapter;
    private final PollDeadline deadline;
    private final Completions completion = new Completions(1);
    private final long[] ids = new long[SLOTS];
    private final int[] lengths = new int[SLOTS];

    Messages(Owner owner, Adapter adapter, Request.Feature... features) {
        Request request = Request.of(SLOTS, 2L * SLOTS * LARGEST_BYTES)
                .withRemoteAccess()
                .withInline(INLINE_BYTES)
                .with(Request.Feature.OPTIONAL_INLINE, true);
        for (Request.Feature feature : features) {
            request = request.with(feature, true);
        }
        this.owner = owner;
        this.adapter = adapter;
        deadline = newDeadline();
        queues = QueuePairs.create(owner, adapter, request);
        sender = queues.first();
        receiver = queues.connectToSelf(adapter).receiver();
    }

    PollDeadline newDeadline() {
        return adapter.localDeadline();
    }

    /** Makes new messages of up to that many bytes. */
    void renew(int mostBytes) {
        for (int slot = 0; slot < SLOTS; slot++) {
            ids[slot] = random.nextLong();
            lengths[slot] = Long.BYTES * random.nextInt(1, mostBytes / Long.BYTES + 1);
            for (int at = 0; at < lengths[slot]; at += Long.BYTES) {
                Twins.MEMORY.set(JAVA_LONG_UNALIGNED, sendAddress(slot) + at, random.nextLong());
            }
        }
    }

    /** The id of both the send and the receive. */
    long id(int slot) {
        return ids[slot];
    }

    int length(int slot) {
        return lengths[slot];
    }

    SendList sends(int first, int count, boolean signalled, boolean inline) {
        SendList list = owner.own(queues.region().createSendList(count));
        for (int i = 0; i < count; i++) {
            list.setBuffer(i, (long) (first + i) * LARGEST_BYTES, lengths[first + i]);
            list.setId(i, ids[first + i]);
            list.setSignalled(i, signalled);
            list.setInline(i, inline);
        }
        return list;
    }

    ReceiveList receives(int first, int count) {
        ReceiveList list = owner.own(queues.region().createReceiveList(count));
        for (int i = 0; i < count; i++) {
            list.setBuffer(i, (long) (SLOTS + first + i) * LARGEST_BYTES, LARGEST_BYTES);
            list.setId(i, ids[first + i]);
        }
        return list;
    }

    /** Sends one message by our own means, and takes the send's completion. */
    void send(int slot) {
        sender.post(sends(slot, 1, true, false));
        await(queues.sendQueue());
    }

    /** Takes the next completion, which must be a success. It is valid until the next call. */
    Completions await(CompletionQueue queue) {
        deadline.reset();
        while (queue.poll(completion) == 0) {
            deadline.idle();
        }
        completion.requireSuccess(1, queue);
        return completion;
    }

    boolean isEmpty(CompletionQueue queue) {
        return queue.poll(completion) == 0;
    }

    long receiveAddress(int slot) {
        return sendAddress(SLOTS + slot);
    }

    /** Whether the bytes of that message are at the address. */
    boolean isAt(int slot, long address) {
        return LongStream.iterate(0, at -> at < lengths[slot], at -> at + Long.BYTES)
                .allMatch(at -> longAt(sendAddress(slot) + at) == longAt(address + at));
    }

    static long longAt(long address) {
        return Twins.MEMORY.get(JAVA_LONG_UNALIGNED, address);
    }

    private long sendAddress(int slot) {
        return queues.region().bufferAddress() + (long) slot * LARGEST_BYTES;
    }
}
