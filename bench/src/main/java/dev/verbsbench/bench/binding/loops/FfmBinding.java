package dev.verbsbench.bench.binding.loops;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.FlowRules;
import dev.verbsbench.bench.binding.LoopKind;
import dev.verbsbench.bench.binding.QueueLoops;
import dev.verbsbench.bench.binding.Queues;
import dev.verbsbench.bench.binding.RegionLoops;
import dev.verbsbench.bench.binding.Regions;
import dev.verbsbench.bench.binding.RuleLoops;
import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bench.peer.traffic.TrafficEnd;
import dev.verbsbench.bench.peer.traffic.TrafficLoops;
import dev.verbsbench.bindings.FlowRule;
import dev.verbsbench.bindings.MemoryRegion;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.IntConsumer;
import org.openjdk.jmh.annotations.CompilerControl;

/** The bindings module, as an application calls it. */
@SuppressWarnings("restricted")
public final class FfmBinding implements Binding {
    @Override
    public String name() {
        return "ffm";
    }

    @Override
    public Set<LoopKind> loopKinds() {
        return EnumSet.allOf(LoopKind.class);
    }

    @Override
    public QueueLoops queueLoops(Queues queues) {
        return new ApiQueueLoops(queues) {
            @Override
            protected void postSends() {
                queuePair.post(sends);
            }

            @Override
            protected void postReceives() {
                queuePair.post(receives);
            }

            @Override
            protected int poll() {
                return sendQueue.poll(completions);
            }

            @Override
            protected boolean startPoll() {
                return extended().startPoll();
            }

            @Override
            protected long timestamp() {
                return extended().timestamp();
            }

            @Override
            protected void endPoll() {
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
            protected void registerOne(int index) {
                held[index].register();
            }

            @Override
            protected void deregisterOne(int index) {
                held[index].deregister();
            }
        };
    }

    @Override
    public IntConsumer emptyCalls() {
        return Nothing::call;
    }

    @Override
    public TrafficLoops trafficLoops(TrafficEnd end) {
        return new ApiTrafficLoops(end) {
            @Override
            protected void postList(ApiLane lane, boolean endsGroup) {
                lane.pair.post(endsGroup ? lane.signalled : lane.quiet);
            }

            @Override
            protected void postReceive(ApiLane lane) {
                if (sharedReceives == null) {
                    lane.pair.post(lane.receive);
                } else {
                    sharedReceives.post(lane.receive);
                }
            }

            @Override
            protected int poll() {
                return queue.poll(completions);
            }
        };
    }

    @Override
    public RuleLoops ruleLoops(FlowRules flows) {
        FlowRule[] rules = flows.rules().stream()
                .map(steering -> flows.owner().own(flows.pair().createFlowRule(flows.port(), steering)))
                .toArray(FlowRule[]::new);
        RuleLoops loops = new RuleLoops() {
            @Override
            @CompilerControl(CompilerControl.Mode.DONT_INLINE)
            public void create() {
                for (FlowRule rule : rules) {
                    rule.install();
                }
            }

            @Override
            @CompilerControl(CompilerControl.Mode.DONT_INLINE)
            public void destroy() {
                for (FlowRule rule : rules) {
                    rule.remove();
                }
            }
        };
        loops.destroy();
        return loops;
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
