package dev.verbsbench.bench.binding;

import java.util.function.IntConsumer;
import org.openjdk.jmh.annotations.CompilerControl;

/** JNI over work requests that were built once in native memory; jni.c is the other half. */
public final class JniBinding implements Binding {
    JniBinding() {
        Twins.load();
    }

    public static native int postSend(long qp, long wr, long bad);

    public static native int postRecv(long qp, long wr, long bad);

    public static native int pollCq(long cq, int entries, long completions);

    private static native int startPoll(long cq, long attributes);

    private static native long readCompletionTs(long cq);

    private static native void endPoll(long cq);

    private static native long regMr(long function, long pd, long start, long size, int access);

    private static native int deregMr(long function, long mr);

    private static native void nothing(long unused);

    @Override
    public String name() {
        return "jni";
    }

    @Override
    public QueueLoops queueLoops(Queues queues) {
        return new AddressQueueLoops(queues) {
            @Override
            void postSends() {
                posted("ibv_post_send", JniBinding.postSend(queuePair, sends, badRequest));
            }

            @Override
            void postReceives() {
                posted("ibv_post_recv", JniBinding.postRecv(queuePair, receives, badRequest));
            }

            @Override
            int poll() {
                return polled(pollCq(sendQueue, capacity, completions));
            }

            @Override
            boolean startPoll() {
                return started(JniBinding.startPoll(receiveQueue, pollAttributes));
            }

            @Override
            long timestamp() {
                return readCompletionTs(receiveQueue);
            }

            @Override
            void endPoll() {
                JniBinding.endPoll(receiveQueue);
            }
        };
    }

    @Override
    public RegionLoops regionLoops(Regions parts) {
        long register = parts.function("ibv_reg_mr_iova2");
        long deregister = parts.function("ibv_dereg_mr");
        long domain = parts.domain().nativeHandle();
        long[] held = new long[parts.count()];
        return new JavaRegionLoops(parts) {
            @Override
            void registerOne(int index) {
                held[index] = regMr(register, domain, regions.start(index), regions.size(), regions.accessFlags());
                if (held[index] <= 0) {
                    throw regions.failure("ibv_reg_mr", (int) held[index]);
                }
            }

            @Override
            void deregisterOne(int index) {
                deregistered(deregMr(deregister, held[index]));
            }
        };
    }

    @Override
    public IntConsumer emptyCalls() {
        return JniBinding::callNothing;
    }

    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    private static void callNothing(int calls) {
        for (int i = 0; i < calls; i++) {
            nothing(0);
        }
    }
}
