package dev.verbsbench.bench.tools.raweth;

import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.verbsbench.bench.ethernet.Headers;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.SendList;
import dev.verbsbench.fixtures.Owner;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Sends each frame back from the buffer that it came in, which takes no other frame until that send has completed. */
final class Forwarder implements FrameOutput {
    private static final int MAC_BYTES = 6;

    private final RawEthQueues queues;
    private final Receiver receiver;
    private final MemorySegment memory;
    private final SendList request;
    private final Completions completions = new Completions(RawEthQueues.BATCH);
    private final FrameCounter counter = new FrameCounter("forwarded");
    private final @Nullable Pcap pcap;
    private long posted;

    Forwarder(Owner owner, RawEthQueues queues, Receiver receiver, @Nullable Pcap pcap) {
        this.queues = queues;
        this.receiver = receiver;
        this.pcap = pcap;
        memory = queues.region.segment();
        request = owner.own(queues.region.createSendList(1));
        request.setSignalled(0, true);
    }

    void forward(int buffer, int length, long now) {
        long offset = queues.offset(buffer);
        for (long at = offset; at < offset + MAC_BYTES; at += Short.BYTES) {
            short destination = memory.get(JAVA_SHORT, at);
            memory.set(JAVA_SHORT, at, memory.get(JAVA_SHORT, at + MAC_BYTES));
            memory.set(JAVA_SHORT, at + MAC_BYTES, destination);
        }
        request.setBuffer(0, offset, length);
        request.setId(0, (long) buffer << 32 | length);
        receiver.pairOf(buffer).post(request);
        posted++;
        if (pcap != null) {
            pcap.add(now, memory, offset, length);
        }
    }

    @Override
    public boolean advance(long now) {
        int found = isBusy() ? queues.sends.poll(completions) : 0;
        if (found == 0) {
            return false;
        }
        completions.requireSuccess(found, queues.sends);
        long bytes = 0;
        for (int i = 0; i < found; i++) {
            long id = completions.id(i);
            receiver.release((int) (id >> 32));
            bytes += (int) id + Headers.CRC;
        }
        counter.add(System.nanoTime(), found, bytes);
        return true;
    }

    @Override
    public boolean isBusy() {
        return posted > counter.frames();
    }

    @Override
    public boolean isSpent() {
        return receiver.isSatisfied();
    }

    @Override
    public void finish() {
        // Every send is signalled.
    }

    @Override
    public FrameCounter counter() {
        return counter;
    }
}
