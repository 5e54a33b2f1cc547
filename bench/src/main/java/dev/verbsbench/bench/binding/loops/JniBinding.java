package dev.verbsbench.bench.binding.loops;

import static dev.verbsbench.bench.binding.LoopFailures.polled;
import static dev.verbsbench.bench.binding.LoopFailures.requireZero;
import static dev.verbsbench.bench.binding.LoopFailures.started;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.CBinding;
import dev.verbsbench.bench.binding.FlowRules;
import dev.verbsbench.bench.binding.LoopKind;
import dev.verbsbench.bench.binding.QueueLoops;
import dev.verbsbench.bench.binding.Queues;
import dev.verbsbench.bench.binding.RegionLoops;
import dev.verbsbench.bench.binding.Regions;
import dev.verbsbench.bench.binding.RuleLoops;
import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bench.peer.traffic.Traffic;
import dev.verbsbench.bench.peer.traffic.TrafficEnd;
import dev.verbsbench.bench.peer.traffic.TrafficLoops;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_qp_ex;
import dev.verbsbench.bindings.generated.ibv_wc;
import dev.verbsbench.fixtures.PollDeadline;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.IntConsumer;
import org.openjdk.jmh.annotations.CompilerControl;

/** JNI over work requests that were built once in native memory; jni.c is the other half. */
public final class JniBinding implements Binding {
    private static native int postSend(long qp, long wr, long bad);

    private static native int postRecv(long qp, long wr, long bad);

    private static native int pollCq(long cq, int entries, long completions);

    private static native int startPoll(long cq, long attributes);

    private static native long readCompletionTs(long cq);

    private static native void endPoll(long cq);

    private static native long regMr(long function, long pd, long start, long size, int access);

    private static native int deregMr(long function, long mr);

    private static native void nothing(long unused);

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

    /** Returns the flow, or errno negated. */
    private static native long createFlow(long qp, long attributes);

    private static native int destroyFlow(long flow);

    /** JNI looks for native methods in the libraries of their own class loader. */
    @SuppressWarnings("restricted")
    private static void load() {
        System.load(Twins.load().toString());
    }

    @Override
    public String name() {
        return "jni";
    }

    @Override
    public Set<LoopKind> loopKinds() {
        return EnumSet.complementOf(EnumSet.of(LoopKind.MODULE_API));
    }

    @Override
    public int oldestJdk() {
        return 17;
    }

    @Override
    public boolean needsBundledLibrary() {
        return true;
    }

    @Override
    public QueueLoops queueLoops(Queues queues) {
        load();
        return new AddressQueueLoops(queues) {
            @Override
            protected void postSends() {
                requireZero("ibv_post_send", JniBinding.postSend(queuePair, sends, badRequest));
            }

            @Override
            protected void postReceives() {
                requireZero("ibv_post_recv", JniBinding.postRecv(queuePair, receives, badRequest));
            }

            @Override
            protected int poll() {
                return polled(pollCq(sendQueue, capacity, completions));
            }

            @Override
            protected boolean startPoll() {
                return started(JniBinding.startPoll(receiveQueue, pollAttributes));
            }

            @Override
            protected long timestamp() {
                return readCompletionTs(receiveQueue);
            }

            @Override
            protected void endPoll() {
                JniBinding.endPoll(receiveQueue);
            }
        };
    }

    @Override
    public RegionLoops regionLoops(Regions parts) {
        load();
        long register = parts.function("ibv_reg_mr_iova2");
        long deregister = parts.function("ibv_dereg_mr");
        long domain = parts.domain().nativeHandle();
        long[] held = new long[parts.count()];
        return new JavaRegionLoops(parts) {
            @Override
            protected void registerOne(int index) {
                held[index] = regMr(register, domain, regions.start(index), regions.size(), regions.accessFlags());
                if (held[index] <= 0) {
                    throw regions.failure("ibv_reg_mr", (int) held[index]);
                }
            }

            @Override
            protected void deregisterOne(int index) {
                deregistered(deregMr(deregister, held[index]));
            }
        };
    }

    @Override
    public IntConsumer emptyCalls() {
        load();
        return JniBinding::callNothing;
    }

    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    private static void callNothing(int calls) {
        for (int i = 0; i < calls; i++) {
            nothing(0);
        }
    }

    @Override
    public TrafficLoops trafficLoops(TrafficEnd end) {
        load();
        return new NativeTraffic(end);
    }

    @Override
    public RuleLoops ruleLoops(FlowRules rules) {
        load();
        long pair = rules.pair().nativeHandle();
        long[] attributes = rules.encode();
        long[] flows = new long[attributes.length];
        return new RuleLoops() {
            @Override
            @CompilerControl(CompilerControl.Mode.DONT_INLINE)
            public void create() {
                for (int i = 0; i < flows.length; i++) {
                    flows[i] = createFlow(pair, attributes[i]);
                    requireZero("ibv_create_flow", (int) Math.min(flows[i], 0));
                }
            }

            @Override
            @CompilerControl(CompilerControl.Mode.DONT_INLINE)
            public void destroy() {
                for (long flow : flows) {
                    requireZero("ibv_destroy_flow", destroyFlow(flow));
                }
            }
        };
    }

    private static final class NativeLane extends JavaTrafficLoops.Lane {
        private final long pair;
        private final long builder;
        private final long quiet;
        private final long signalled;
        private final long receive;
        private final long handle;
        private final TrafficEnd.Target target;

        NativeLane(TrafficEnd end, TrafficEnd.Lane lane) {
            super(end, lane);
            pair = lane.pair().nativeHandle();
            builder = end.traffic().has(Traffic.Feature.BUILDER)
                    ? lane.pair().builder().nativeHandle()
                    : 0;
            quiet = lane.quiet().nativeHandle();
            signalled = lane.signalled().nativeHandle();
            receive = lane.receive().nativeHandle();
            target = lane.target();
            handle = CBinding.addressOf(target.handle());
        }
    }

    /** Knows objects by address, and reads completions straight from native memory. */
    private static final class NativeTraffic extends JavaTrafficLoops<NativeLane> {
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

        NativeTraffic(TrafficEnd end) {
            super(
                    end,
                    end.lanes().stream().map(lane -> new NativeLane(end, lane)).toArray(NativeLane[]::new));
            queue = end.queue().nativeHandle();
            sharedReceives = CBinding.addressOf(end.sharedReceives());
            completions = end.completions().nativeHandle();
            capacity = end.completions().capacity();
            badRequest = end.nativeCopy(0);
            sleeper = end.nativeCopy(CBinding.sleeper(end));
            buffer = end.region().bufferAddress() + end.requestOffset();
            localKey = end.region().localKey();
        }

        @Override
        protected void postList(NativeLane lane, boolean endsGroup) {
            requireZero("ibv_post_send", postSend(lane.pair, endsGroup ? lane.signalled : lane.quiet, badRequest));
        }

        @Override
        protected void startRequests(NativeLane lane) {
            wrStart(lane.builder);
        }

        @Override
        protected void addRequest(NativeLane lane, boolean signalled, long offset) {
            long builder = lane.builder;
            TrafficEnd.Target target = lane.target;
            long remote = target.buffer() + offset;
            Twins.MEMORY.set(JAVA_LONG_UNALIGNED, builder + ibv_qp_ex.wr_id$offset(), lane.id);
            Twins.MEMORY.set(
                    JAVA_INT_UNALIGNED,
                    builder + ibv_qp_ex.wr_flags$offset(),
                    (signalled ? Rdma.IBV_SEND_SIGNALED() : 0) | (inline ? Rdma.IBV_SEND_INLINE() : 0));
            switch (operation) {
                case SEND -> wrSend(builder);
                case WRITE -> wrWrite(builder, target.key(), remote);
                case READ -> wrRead(builder, target.key(), remote);
                case FETCH_ADD -> wrFetchAdd(builder, target.key(), remote, 1);
                case COMPARE_SWAP ->
                    wrCompareSwap(builder, target.key(), remote, TrafficEnd.SWAPPED, TrafficEnd.SWAPPED);
            }
            if (lane.handle != 0) {
                wrSetUdAddr(builder, lane.handle, target.queuePair(), QueuePair.Q_KEY);
            }
            if (inline) {
                wrSetInlineData(builder, buffer + offset, (int) size);
            } else {
                wrSetSge(builder, localKey, buffer + offset, (int) size);
            }
        }

        @Override
        protected void completeRequests(NativeLane lane) {
            requireZero("ibv_wr_complete", wrComplete(lane.builder));
        }

        @Override
        protected void postReceive(NativeLane lane) {
            requireZero(
                    "ibv_post_recv",
                    sharedReceives == 0
                            ? postRecv(lane.pair, lane.receive, badRequest)
                            : postSrqRecv(sharedReceives, lane.receive, badRequest));
        }

        @Override
        protected int poll() {
            return polled(pollCq(queue, capacity, completions));
        }

        @Override
        protected int status(int index) {
            return Twins.MEMORY.get(JAVA_INT_UNALIGNED, completions + index * COMPLETION_SIZE + ibv_wc.status$offset());
        }

        @Override
        protected long id(int index) {
            return Twins.MEMORY.get(JAVA_LONG_UNALIGNED, completions + index * COMPLETION_SIZE + ibv_wc.wr_id$offset());
        }

        @Override
        protected long length(int index) {
            return Twins.MEMORY.get(
                    JAVA_INT_UNALIGNED, completions + index * COMPLETION_SIZE + ibv_wc.byte_len$offset());
        }

        @Override
        protected void arm() {
            requireZero("ibv_req_notify_cq", reqNotifyCq(queue));
        }

        @Override
        protected boolean sleep() {
            int woken = awaitEvent(sleeper, NAP_MILLIS);
            requireZero("ibv_get_cq_event", Math.min(woken, 0));
            return woken > 0;
        }
    }
}
