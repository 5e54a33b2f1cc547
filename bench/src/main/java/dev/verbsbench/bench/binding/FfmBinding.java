package dev.verbsbench.bench.binding;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bindings.MemoryRegion;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.util.function.IntConsumer;
import org.openjdk.jmh.annotations.CompilerControl;

/** The bindings module, as an application calls it. */
@SuppressWarnings("restricted")
final class FfmBinding implements Binding {
    @Override
    public String name() {
        return "ffm";
    }

    @Override
    public QueueLoops queueLoops(Queues queues) {
        return new ApiQueueLoops(queues) {
            @Override
            void postSends() {
                queuePair.post(sends);
            }

            @Override
            void postReceives() {
                queuePair.post(receives);
            }

            @Override
            int poll() {
                return sendQueue.poll(completions);
            }

            @Override
            boolean startPoll() {
                return extended().startPoll();
            }

            @Override
            long timestamp() {
                return extended().timestamp();
            }

            @Override
            void endPoll() {
                extended().endPoll();
            }
        };
    }

    @Override
    public RegionLoops regionLoops(Regions parts) {
        MemoryRegion[] held = new MemoryRegion[parts.count()];
        for (int i = 0; i < held.length; i++) {
            held[i] = parts.owner()
                    .own(parts.domain()
                            .register(parts.memory(), parts.offset(i), parts.size(), Regions.access(parts.onDemand())));
            held[i].deregister();
        }
        return new JavaRegionLoops(parts) {
            @Override
            void registerOne(int index) {
                held[index].register();
            }

            @Override
            void deregisterOne(int index) {
                held[index].deregister();
            }
        };
    }

    @Override
    public IntConsumer emptyCalls() {
        return Nothing::call;
    }

    private static final class Nothing {
        private static final MethodHandle HANDLE = Linker.nativeLinker()
                .downcallHandle(Twins.function("shim_nothing"), FunctionDescriptor.ofVoid(JAVA_LONG));

        @CompilerControl(CompilerControl.Mode.DONT_INLINE)
        static void call(int calls) {
            try {
                for (int i = 0; i < calls; i++) {
                    HANDLE.invokeExact(0L);
                }
            } catch (Throwable t) {
                throw new IllegalStateException(t);
            }
        }
    }
}
