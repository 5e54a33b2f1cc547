package dev.verbsbench.bench.binding.loops;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.LoopKind;
import dev.verbsbench.bench.binding.QueueLoops;
import dev.verbsbench.bench.binding.Queues;
import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bench.peer.traffic.TrafficEnd;
import dev.verbsbench.bench.peer.traffic.TrafficLoops;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.util.Set;
import java.util.function.IntConsumer;
import org.openjdk.jmh.annotations.CompilerControl;

/** The critical methods of the bindings module. */
@SuppressWarnings("restricted")
public final class FfmCriticalBinding implements Binding {
    @Override
    public String name() {
        return "ffm-critical";
    }

    @Override
    public Set<LoopKind> loopKinds() {
        return Set.of(LoopKind.QUEUES, LoopKind.EMPTY_CALLS, LoopKind.TRAFFIC);
    }

    @Override
    public boolean inSuites(LoopKind kind) {
        return kind != LoopKind.TRAFFIC;
    }

    @Override
    public boolean mayBlock() {
        return false;
    }

    @Override
    public QueueLoops queueLoops(Queues queues) {
        return new ApiQueueLoops(queues) {
            @Override
            protected void postSends() {
                queuePair.postCritical(sends);
            }

            @Override
            protected void postReceives() {
                queuePair.postCritical(receives);
            }

            @Override
            protected int poll() {
                return sendQueue.pollCritical(completions);
            }

            @Override
            protected boolean startPoll() {
                return extended().startPollCritical();
            }

            @Override
            protected long timestamp() {
                return extended().timestampCritical();
            }

            @Override
            protected void endPoll() {
                extended().endPollCritical();
            }
        };
    }

    @Override
    public IntConsumer emptyCalls() {
        return Nothing::call;
    }

    /** The posts and the poll are critical calls, and the sleep is not. */
    @Override
    public TrafficLoops trafficLoops(TrafficEnd end) {
        return new ApiTrafficLoops(end) {
            @Override
            protected void postList(ApiLane lane, boolean endsGroup) {
                lane.pair.postCritical(endsGroup ? lane.signalled : lane.quiet);
            }

            @Override
            protected void postReceive(ApiLane lane) {
                if (sharedReceives == null) {
                    lane.pair.postCritical(lane.receive);
                } else {
                    sharedReceives.postCritical(lane.receive);
                }
            }

            @Override
            protected int poll() {
                return queue.pollCritical(completions);
            }
        };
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
