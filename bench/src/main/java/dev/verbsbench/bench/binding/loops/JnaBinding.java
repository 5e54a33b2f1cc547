package dev.verbsbench.bench.binding.loops;

import static dev.verbsbench.bench.binding.LoopFailures.polled;
import static dev.verbsbench.bench.binding.LoopFailures.requireZero;
import static dev.verbsbench.bench.binding.LoopFailures.started;

import com.sun.jna.FunctionMapper;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.LoopKind;
import dev.verbsbench.bench.binding.QueueLoops;
import dev.verbsbench.bench.binding.Queues;
import dev.verbsbench.bench.binding.RegionLoops;
import dev.verbsbench.bench.binding.Regions;
import dev.verbsbench.bench.binding.Twins;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import org.openjdk.jmh.annotations.CompilerControl;

/** JNA's direct mapping, with primitive arguments. Inline verbs go through the one-line functions of exports.c. */
public final class JnaBinding implements Binding {
    /** Maps {@code postSend} to {@code PREFIXpost_send}. */
    private static void bind(Class<?> methods, Path library, String prefix) {
        FunctionMapper names = (_, method) ->
                prefix + method.getName().replaceAll("(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
        Native.register(
                methods, NativeLibrary.getInstance(library.toString(), Map.of(Library.OPTION_FUNCTION_MAPPER, names)));
    }

    private static final class Shims {
        static {
            bind(Shims.class, Twins.load(), "shim_");
        }

        static native int postSend(long qp, long wr, long bad);

        static native int postRecv(long qp, long wr, long bad);

        static native int pollCq(long cq, int entries, long completions);

        static native int startPoll(long cq, long attributes);

        static native long readCompletionTs(long cq);

        static native void endPoll(long cq);

        static native void nothing(long unused);
    }

    private static final class Exported {
        static native long regMrIova2(long pd, long start, long size, long iova, int access);

        static native int deregMr(long mr);
    }

    @Override
    public String name() {
        return "jna";
    }

    @Override
    public Set<LoopKind> loopKinds() {
        return Set.of(LoopKind.QUEUES, LoopKind.REGIONS, LoopKind.EMPTY_CALLS);
    }

    @Override
    public boolean inQuickSuite() {
        return false;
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
        return new AddressQueueLoops(queues) {
            @Override
            protected void postSends() {
                requireZero("ibv_post_send", Shims.postSend(queuePair, sends, badRequest));
            }

            @Override
            protected void postReceives() {
                requireZero("ibv_post_recv", Shims.postRecv(queuePair, receives, badRequest));
            }

            @Override
            protected int poll() {
                return polled(Shims.pollCq(sendQueue, capacity, completions));
            }

            @Override
            protected boolean startPoll() {
                return started(Shims.startPoll(receiveQueue, pollAttributes));
            }

            @Override
            protected long timestamp() {
                return Shims.readCompletionTs(receiveQueue);
            }

            @Override
            protected void endPoll() {
                Shims.endPoll(receiveQueue);
            }
        };
    }

    @Override
    public RegionLoops regionLoops(Regions parts) {
        bind(Exported.class, parts.domain().device().verbs().path(), "ibv_");
        long domain = parts.domain().nativeHandle();
        long[] held = new long[parts.count()];
        return new JavaRegionLoops(parts) {
            @Override
            protected void registerOne(int index) {
                long start = regions.start(index);
                held[index] = Exported.regMrIova2(domain, start, regions.size(), start, regions.accessFlags());
                if (held[index] == 0) {
                    throw regions.failure("ibv_reg_mr", Native.getLastError());
                }
            }

            @Override
            protected void deregisterOne(int index) {
                deregistered(Exported.deregMr(held[index]));
            }
        };
    }

    @Override
    public IntConsumer emptyCalls() {
        return JnaBinding::callNothing;
    }

    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    private static void callNothing(int calls) {
        for (int i = 0; i < calls; i++) {
            Shims.nothing(0);
        }
    }
}
