package dev.verbsbench.bench.tools.raweth;

import dev.verbsbench.bench.ethernet.Headers;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.SendList;
import dev.verbsbench.fixtures.Owner;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Sends a frame of each flow in turn, one to a post, over queue pairs that take turns too. */
final class Sender implements FrameOutput {
    /** Frames that one completion stands for, as in perftest. */
    private static final int MODERATION = 100;

    /** Frames that are further apart than this are all signalled, so that the count keeps up with them. */
    private static final double LEISURELY_NANOS = 10_000;

    private final RawEthQueues queues;
    private final MemorySegment memory;
    private final SendList request;
    private final Completions completions = new Completions(RawEthQueues.BATCH);
    private final FrameCounter counter = new FrameCounter("sent");
    private final @Nullable Pcap pcap;
    private final int size;
    private final int flows;
    private final int depth;
    private final int moderation;
    private final long[] left;
    private final int[] outstanding;
    private final int[] unsignalled;
    private double nanosBetweenFrames;
    private long start;
    private long posted;
    private long unposted;
    private int awaited;
    private int flow;
    private int turn;

    Sender(Owner owner, RawEthQueues queues, RawEthOptions flags, Headers headers, @Nullable Pcap pcap) {
        this.queues = queues;
        this.pcap = pcap;
        memory = queues.region.segment();
        request = owner.own(queues.region.createSendList(1));
        size = flags.size;
        flows = flags.flows;
        depth = flags.sendDepth;
        nanosBetweenFrames = flags.limits.nanosBetweenFrames(size);
        moderation = nanosBetweenFrames > LEISURELY_NANOS ? 1 : Math.min(MODERATION, depth);
        left = new long[flags.pairs];
        outstanding = new int[flags.pairs];
        unsignalled = new int[flags.pairs];
        Arrays.fill(left, flags.each());
        unposted = flags.total();
        for (int i = 0; i < flows; i++) {
            memory.asSlice(queues.offset(queues.receiveBuffers + i))
                    .copyFrom(MemorySegment.ofArray(headers.flow(i).frame(size)));
        }
        // Links the poll before the clock starts.
        int _ = queues.sends.poll(completions);
    }

    @Override
    public boolean advance(long now) {
        long before = posted;
        for (int i = 0; i < RawEthQueues.BATCH * left.length && isDue(now); i++) {
            if (left[turn] > 0 && outstanding[turn] < depth) {
                post(turn, now);
            }
            turn = turn + 1 == left.length ? 0 : turn + 1;
        }
        int found = awaited == 0 ? 0 : queues.sends.poll(completions);
        if (found > 0) {
            complete(found);
        }
        return found > 0 || posted > before;
    }

    private boolean isDue(long now) {
        return posted == 0 || (double) (now - start) >= (double) posted * nanosBetweenFrames;
    }

    private void post(int pair, long now) {
        long offset = queues.offset(queues.receiveBuffers + flow);
        int covered = unsignalled[pair] + 1;
        boolean signalled = covered == moderation || left[pair] == 1;
        request.setBuffer(0, offset, size - Headers.CRC);
        request.setId(0, (long) pair << 32 | covered);
        request.setSignalled(0, signalled);
        queues.pairs[pair].post(request);
        if (posted == 0) {
            // The first post links its handle, which takes longer than many frames.
            start = System.nanoTime();
            counter.start(start, size);
        }
        unsignalled[pair] = signalled ? 0 : covered;
        awaited += signalled ? 1 : 0;
        outstanding[pair]++;
        left[pair]--;
        unposted--;
        posted++;
        flow = flow + 1 == flows ? 0 : flow + 1;
        if (pcap != null) {
            pcap.add(now, memory, offset, size - Headers.CRC);
        }
    }

    private void complete(int found) {
        completions.requireSuccess(found, queues.sends);
        long frames = 0;
        for (int i = 0; i < found; i++) {
            long id = completions.id(i);
            outstanding[(int) (id >> 32)] -= (int) id;
            frames += (int) id;
        }
        awaited -= found;
        counter.add(System.nanoTime(), frames, frames * size);
    }

    @Override
    public boolean isBusy() {
        return awaited > 0;
    }

    @Override
    public boolean isSpent() {
        return unposted == 0;
    }

    @Override
    public void finish() {
        nanosBetweenFrames = 0;
        Arrays.setAll(left, pair -> Math.min(unsignalled[pair], 1));
        unposted = Arrays.stream(left).sum();
    }

    @Override
    public FrameCounter counter() {
        return counter;
    }
}
