package dev.verbsbench.bench.binding;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.fixtures.internal.FixtureException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.util.function.IntConsumer;
import org.openjdk.jmh.annotations.CompilerControl;

/** The critical methods of the bindings module. */
@SuppressWarnings("restricted")
final class FfmCriticalBinding implements Binding {
    @Override
    public String name() {
        return "ffm-critical";
    }

    @Override
    public QueueLoops queueLoops(Queues queues) {
        return new ApiQueueLoops(queues) {
            @Override
            void postSends() {
                queuePair.postCritical(sends);
            }

            @Override
            void postReceives() {
                queuePair.postCritical(receives);
            }

            @Override
            int poll() {
                return sendQueue.pollCritical(completions);
            }

            @Override
            boolean startPoll() {
                return extended().startPollCritical();
            }

            @Override
            long timestamp() {
                return extended().timestampCritical();
            }

            @Override
            void endPoll() {
                extended().endPollCritical();
            }
        };
    }

    @Override
    public RegionLoops regionLoops(Regions regions) {
        throw new FixtureException("registration blocks in the kernel, so it must never be a critical call");
    }

    @Override
    public IntConsumer emptyCalls() {
        return Nothing::call;
    }

    private static final class Nothing {
        private static final MethodHandle HANDLE = Linker.nativeLinker()
                .downcallHandle(
                        Twins.function("shim_nothing"),
                        FunctionDescriptor.ofVoid(JAVA_LONG),
                        Linker.Option.critical(false));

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
