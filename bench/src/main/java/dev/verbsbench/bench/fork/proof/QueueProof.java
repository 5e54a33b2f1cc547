package dev.verbsbench.bench.fork.proof;

import static dev.verbsbench.bench.fork.proof.BindingProof.require;
import static dev.verbsbench.bench.fork.proof.Messages.LAST;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.CompletionStatus;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.RequestList;
import dev.verbsbench.bindings.generated.ibv_recv_wr;
import dev.verbsbench.bindings.generated.ibv_send_wr;
import dev.verbsbench.bindings.generated.ibv_wc;
import dev.verbsbench.fixtures.PollDeadline;
import dev.verbsbench.spi.VerbsBinding;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.LongStream;

/** Proves posting and polling, a verb at a time. Every other step is taken by our own code. */
final class QueueProof {
    private static final List<Integer> BATCHES = List.of(1, 2, 3, 4, 16, Messages.LARGEST_BATCH);

    /** With the batches, each verb gets over a thousand requests. What a binding drops later fails its timed loop. */
    private static final int ROUNDS = 12;

    private final VerbsBinding binding;
    private final Messages messages;
    private final CompletionQueue sendQueue;
    private final CompletionQueue receiveQueue;
    private final long badRequest = Arena.global().allocate(JAVA_LONG).address();

    QueueProof(VerbsBinding binding, Messages messages) {
        this.binding = binding;
        this.messages = messages;
        sendQueue = messages.queues.sendQueue();
        receiveQueue = messages.queues.receiveQueue();
    }

    void postSend() {
        for (int round = 0; round < ROUNDS; round++) {
            for (int batch : BATCHES) {
                postSend(batch, round % 2 == 0, round % 4 >= 2 && messages.queues.inlineBytes() > 0);
            }
        }
    }

    private void postSend(int batch, boolean signalled, boolean inline) {
        messages.renew(inline ? Messages.INLINE_BYTES : Messages.LARGEST_BYTES);
        messages.receiver.post(messages.receives(0, batch + 1));
        RequestList sends = messages.sends(0, batch, signalled, inline);
        long pair = messages.sender.nativeHandle();
        post(sends, ibv_send_wr.sizeof(), () -> binding.postSend(pair, sends.nativeHandle(), badRequest));
        messages.sender.post(messages.sends(LAST, 1, true, false));
        for (int i = 0; i <= batch; i++) {
            long length = messages.await(receiveQueue).byteLength(0);
            boolean last = messages.isAt(LAST, messages.receiveAddress(i));
            require(last || i < batch, "it sent more than the " + batch + " of its list");
            require(!last || i == batch, "it dropped work: " + i + " of a list of " + batch + " arrived");
            require(
                    last || (length == messages.length(i) && messages.isAt(i, messages.receiveAddress(i))),
                    "message " + (i + 1) + " of a list of " + batch + " was dropped, or arrived changed");
        }
        for (int i = signalled ? 0 : batch; i <= batch; i++) {
            require(
                    messages.await(sendQueue).id(0) == messages.id(i == batch ? LAST : i),
                    "the completions are not those that its requests asked for");
        }
    }

    void postRecv() {
        for (int round = 0; round < ROUNDS; round++) {
            BATCHES.forEach(this::postRecv);
        }
    }

    private void postRecv(int batch) {
        messages.renew(Messages.LARGEST_BYTES);
        RequestList receives = messages.receives(0, batch);
        long pair = messages.receiver.nativeHandle();
        post(receives, ibv_recv_wr.sizeof(), () -> binding.postRecv(pair, receives.nativeHandle(), badRequest));
        messages.receiver.post(messages.receives(LAST, 1));
        for (int i = 0; i <= batch; i++) {
            messages.send(i);
            long id = messages.await(receiveQueue).id(0);
            boolean last = id == messages.id(LAST);
            require(last || i < batch, "it posted more than the " + batch + " of its list");
            require(!last || i == batch, "it dropped work: " + i + " of a list of " + batch + " were posted");
            require(
                    last || (id == messages.id(i) && messages.isAt(i, messages.receiveAddress(i))),
                    "receive " + (i + 1) + " of a list of " + batch + " was dropped, or posted changed");
        }
    }

    /** All bindings of a fork post the same lists, so a change would reach the others' times too. */
    private static void post(RequestList list, long requestBytes, IntSupplier verb) {
        List<Long> before = words(list, requestBytes);
        int status = verb.getAsInt();
        require(status == 0, "it returned " + status + " for a valid list of " + list.length());
        require(before.equals(words(list, requestBytes)), "it changed the requests that it was given");
    }

    private static List<Long> words(RequestList list, long requestBytes) {
        return LongStream.range(0, list.length() * requestBytes / Long.BYTES)
                .mapToObj(i -> Messages.longAt(list.nativeHandle() + i * Long.BYTES))
                .toList();
    }

    void pollCq() {
        Completions room = new Completions(Messages.LARGEST_BATCH);
        for (int round = 0; round < ROUNDS; round++) {
            for (int batch : BATCHES) {
                pollCq(batch, BATCHES.get(round % BATCHES.size()), room);
            }
        }
    }

    private void pollCq(int batch, int entries, Completions room) {
        require(poll(entries, room) == 0, "it reported a completion that it never had, from an empty queue");
        messages.renew(Messages.LARGEST_BYTES);
        messages.receiver.post(messages.receives(0, batch + 1));
        messages.sender.post(messages.sends(0, batch + 1, true, false));
        for (int i = 0; i <= batch; i++) {
            messages.await(receiveQueue);
        }
        PollDeadline deadline = messages.newDeadline();
        for (int seen = 0; seen <= batch; ) {
            int found = poll(entries, room);
            for (int i = 0; i < found; i++, seen++) {
                require(
                        seen <= batch
                                && room.id(i) == messages.id(seen)
                                && room.status(i) == CompletionStatus.SUCCESS
                                && room.queuePair(i) == messages.sender.number(),
                        "completion " + (seen + 1) + " of " + (batch + 1) + " is not the queue's: it dropped one,"
                                + " reported one that it never had, or left the ibv_wc unfilled");
            }
            if (found == 0) {
                deadline.idle();
            }
        }
        require(messages.isEmpty(sendQueue), "it reported a completion, and left it in the queue");
    }

    /** Overwrites the array first, so that what an earlier poll left cannot pass. */
    private int poll(int entries, Completions room) {
        for (long at = 0; at < entries * ibv_wc.sizeof(); at += Long.BYTES) {
            Twins.MEMORY.set(JAVA_LONG_UNALIGNED, room.nativeHandle() + at, -1L);
        }
        int found = binding.pollCq(sendQueue.nativeHandle(), entries, room.nativeHandle());
        require(found >= 0 && found <= entries, "it returned " + found + " when asked for up to " + entries);
        return found;
    }
}
