package dev.verbsbench.bench.tools.raweth;

import dev.verbsbench.bench.ethernet.Headers;
import dev.verbsbench.bindings.CompletionStatus;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Keeps the receive queues full and counts what arrives. A receive's ID is its buffer. */
final class Receiver {
    private final RawEthQueues queues;
    private final MemorySegment memory;
    private final ReceiveList request;
    private final Completions completions = new Completions(RawEthQueues.BATCH);
    private final FrameCounter counter = new FrameCounter("received");
    private final @Nullable Pcap pcap;
    private final QueueShares shares;
    private final int depth;
    private long wanted;

    Receiver(Owner owner, RawEthQueues queues, RawEthOptions flags, @Nullable Pcap pcap) {
        this.queues = queues;
        this.pcap = pcap;
        memory = queues.region.segment();
        request = owner.own(queues.region.createReceiveList(1));
        shares = new QueueShares(flags);
        depth = flags.receiveDepth;
        wanted = flags.total();
        for (int buffer = 0; buffer < queues.receiveBuffers; buffer++) {
            release(buffer);
        }
    }

    /** Polls once, and says whether frames came. A forwarder releases their buffers itself. */
    boolean advance(@Nullable Forwarder forwarder) {
        int found = wanted == 0 ? 0 : (int) Math.min(queues.receives.poll(completions), wanted);
        if (found == 0) {
            return false;
        }
        long now = System.nanoTime();
        long bytes = 0;
        for (int i = 0; i < found; i++) {
            requireSuccess(completions.status(i));
            int buffer = (int) completions.id(i);
            int length = (int) completions.byteLength(i);
            bytes += length + Headers.CRC;
            shares.add(buffer / depth);
            if (pcap != null) {
                pcap.add(now, memory, queues.offset(buffer), length);
            }
            if (forwarder == null) {
                release(buffer);
            } else {
                forwarder.forward(buffer, length, now);
            }
        }
        wanted -= found;
        counter.add(now, found, bytes);
        return true;
    }

    private void requireSuccess(int status) {
        if (status == Rdma.IBV_WC_LOC_LEN_ERR()) {
            throw new FixtureException(
                    "a frame of over " + queues.bufferSize + " bytes came; give this end its size with -s");
        }
        if (status != CompletionStatus.SUCCESS) {
            throw queues.receives.failure(status);
        }
    }

    void release(int buffer) {
        request.setId(0, buffer);
        request.setBuffer(0, queues.offset(buffer), queues.bufferSize);
        queues.post(buffer / depth, request);
    }

    QueuePair pairOf(int buffer) {
        return queues.pairs[buffer / depth];
    }

    boolean isSatisfied() {
        return wanted == 0;
    }

    void finish() {
        wanted = 0;
    }

    FrameCounter counter() {
        return counter;
    }

    QueueShares shares() {
        return shares;
    }
}
