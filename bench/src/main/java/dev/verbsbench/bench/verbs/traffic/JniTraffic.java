package dev.verbsbench.bench.verbs.traffic;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.verbsbench.bench.binding.JavaQueueLoops;
import dev.verbsbench.bench.binding.JniBinding;
import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_qp_ex;
import dev.verbsbench.bindings.generated.ibv_wc;
import dev.verbsbench.fixtures.internal.link.PollDeadline;
import dev.verbsbench.fixtures.internal.traffic.Traffic;
import dev.verbsbench.fixtures.internal.traffic.TrafficEnd;

/** JNI, with objects known by address and completions read straight from native memory; jni_traffic.c is the other half. */
final class JniTraffic extends JavaTrafficLoops<JniTraffic.NativeLane> {
    private static final long COMPLETION_SIZE = ibv_wc.sizeof();
    private static final int NAP_MILLIS = (int) PollDeadline.NAP.toMillis();

    private final long queue;
    private final long sharedReceives;
    private final long completions;
    private final int capacity;
    private final long badRequest;
    private final long sleeper;
    private final long buffer;
    private final int localKey;

    static final class NativeLane extends JavaTrafficLoops.Lane {
        private final long pair;
        private final long builder;
        private final long quiet;
        private final long signalled;
        private final long receive;
        private final long handle;
        private final TrafficEnd.Target target;

        NativeLane(TrafficEnd trafficEnd, TrafficEnd.Lane lane) {
            super(trafficEnd, lane);
            pair = lane.pair().nativeHandle();
            builder = trafficEnd.traffic().has(Traffic.Feature.BUILDER)
                    ? lane.pair().builder().nativeHandle()
                    : 0;
            quiet = lane.quiet().nativeHandle();
            signalled = lane.signalled().nativeHandle();
            receive = lane.receive().nativeHandle();
            target = lane.target();
            handle = CTraffic.addressOf(target.handle());
        }
    }

    JniTraffic(TrafficEnd trafficEnd) {
        super(
                trafficEnd,
                trafficEnd.lanes().stream()
                        .map(lane -> new NativeLane(trafficEnd, lane))
                        .toArray(NativeLane[]::new));
        Twins.load();
        queue = trafficEnd.queue().nativeHandle();
        sharedReceives = CTraffic.addressOf(trafficEnd.sharedReceives());
        completions = trafficEnd.completions().nativeHandle();
        capacity = trafficEnd.completions().capacity();
        badRequest = trafficEnd.nativeCopy(0);
        sleeper = trafficEnd.nativeCopy(CTraffic.sleeper(trafficEnd));
        buffer = trafficEnd.region().bufferAddress() + trafficEnd.requestOffset();
        localKey = trafficEnd.region().localKey();
    }

    private static native int postSrqRecv(long srq, long wr, long bad);

    private static native int reqNotifyCq(long cq);

    private static native int awaitEvent(long sleeper, int millis);

    private static native void wrStart(long builder);

    private static native void wrSend(long builder);

    private static native void wrWrite(long builder, int key, long address);

    private static native void wrRead(long builder, int key, long address);

    private static native void wrFetchAdd(long builder, int key, long address, long add);

    private static native void wrCompareSwap(long builder, int key, long address, long compare, long swap);

    private static native void wrSetUdAddr(long builder, long handle, int qpn, int qkey);

    private static native void wrSetSge(long builder, int key, long address, int length);

    private static native void wrSetInlineData(long builder, long address, int length);

    private static native int wrComplete(long builder);

    @Override
    void postList(NativeLane lane, boolean endsGroup) {
        JavaQueueLoops.posted(
                "ibv_post_send", JniBinding.postSend(lane.pair, endsGroup ? lane.signalled : lane.quiet, badRequest));
    }

    @Override
    void startRequests(NativeLane lane) {
        wrStart(lane.builder);
    }

    @Override
    void addRequest(NativeLane lane, boolean signalled) {
        long builder = lane.builder;
        TrafficEnd.Target target = lane.target;
        Twins.MEMORY.set(JAVA_LONG_UNALIGNED, builder + ibv_qp_ex.wr_id$offset(), lane.id);
        Twins.MEMORY.set(
                JAVA_INT_UNALIGNED,
                builder + ibv_qp_ex.wr_flags$offset(),
                (signalled ? Rdma.IBV_SEND_SIGNALED() : 0) | (inline ? Rdma.IBV_SEND_INLINE() : 0));
        switch (operation) {
            case SEND -> wrSend(builder);
            case WRITE -> wrWrite(builder, target.key(), target.buffer());
            case READ -> wrRead(builder, target.key(), target.buffer());
            case FETCH_ADD -> wrFetchAdd(builder, target.key(), target.buffer(), 1);
            case COMPARE_SWAP ->
                wrCompareSwap(builder, target.key(), target.buffer(), TrafficEnd.SWAPPED, TrafficEnd.SWAPPED);
        }
        if (lane.handle != 0) {
            wrSetUdAddr(builder, lane.handle, target.queuePair(), QueuePair.Q_KEY);
        }
        if (inline) {
            wrSetInlineData(builder, buffer, (int) size);
        } else {
            wrSetSge(builder, localKey, buffer, (int) size);
        }
    }

    @Override
    void completeRequests(NativeLane lane) {
        JavaQueueLoops.posted("ibv_wr_complete", wrComplete(lane.builder));
    }

    @Override
    void postReceive(NativeLane lane) {
        JavaQueueLoops.posted(
                "ibv_post_recv",
                sharedReceives == 0
                        ? JniBinding.postRecv(lane.pair, lane.receive, badRequest)
                        : postSrqRecv(sharedReceives, lane.receive, badRequest));
    }

    @Override
    int poll() {
        return JavaQueueLoops.polled(JniBinding.pollCq(queue, capacity, completions));
    }

    @Override
    int status(int index) {
        return Twins.MEMORY.get(JAVA_INT_UNALIGNED, completions + index * COMPLETION_SIZE + ibv_wc.status$offset());
    }

    @Override
    long id(int index) {
        return Twins.MEMORY.get(JAVA_LONG_UNALIGNED, completions + index * COMPLETION_SIZE + ibv_wc.wr_id$offset());
    }

    @Override
    long length(int index) {
        return Twins.MEMORY.get(JAVA_INT_UNALIGNED, completions + index * COMPLETION_SIZE + ibv_wc.byte_len$offset());
    }

    @Override
    void arm() {
        JavaQueueLoops.posted("ibv_req_notify_cq", reqNotifyCq(queue));
    }

    @Override
    boolean nap() {
        int woken = awaitEvent(sleeper, NAP_MILLIS);
        JavaQueueLoops.posted("ibv_get_cq_event", Math.min(woken, 0));
        return woken > 0;
    }
}
