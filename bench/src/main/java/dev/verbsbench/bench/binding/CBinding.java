package dev.verbsbench.bench.binding;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bench.peer.traffic.TrafficEnd;
import dev.verbsbench.bench.peer.traffic.TrafficLoops;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.CompletionStatus;
import dev.verbsbench.bindings.Resource;
import dev.verbsbench.bindings.Verbs;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.PollDeadline;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The C twin: the loops of queues.c, loops.c and traffic.c, each entered once for a whole invocation. Other bindings are paired with it. */
public final class CBinding implements Binding {
    public static final String NAME = "c";

    /** What the names of its C functions start with. */
    private static final String LOOPS = "twin_";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Set<LoopKind> loopKinds() {
        return EnumSet.complementOf(EnumSet.of(LoopKind.MODULE_API));
    }

    @Override
    public boolean loopsInC() {
        return true;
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
        return new CQueueLoops(queues, LOOPS);
    }

    @Override
    public RegionLoops regionLoops(Regions regions) {
        long[] head = {
            regions.function("ibv_reg_mr_iova2"),
            regions.function("ibv_dereg_mr"),
            regions.domain().nativeHandle(),
            regions.start(0),
            regions.stride(),
            regions.size(),
            regions.accessFlags()
        };
        long struct = Arena.global()
                .allocateFrom(JAVA_LONG, Arrays.copyOf(head, head.length + regions.count()))
                .address();
        MemorySegment register = Twins.function("twin_register");
        MemorySegment deregister = Twins.function("twin_deregister");
        return new RegionLoops() {
            @Override
            public void register() {
                run(register, struct, regions.count(), 0);
            }

            @Override
            public void deregister() {
                run(deregister, struct, regions.count(), 0);
            }
        };
    }

    @Override
    public IntConsumer emptyCalls() {
        MemorySegment loop = Twins.function("twin_call");
        long nothing = Twins.function("shim_nothing").address();
        return calls -> run(loop, nothing, calls, 0);
    }

    @Override
    public TrafficLoops trafficLoops(TrafficEnd end) {
        return new CTrafficLoops(end, LOOPS);
    }

    @Override
    public RuleLoops ruleLoops(FlowRules flows) {
        // Each is a struct rule: the attributes, then room for the flow.
        long[] fields = LongStream.of(flows.encode())
                .flatMap(attributes -> LongStream.of(attributes, 0))
                .toArray();
        long rules = Arena.global().allocateFrom(JAVA_LONG, fields).address();
        int count = flows.rules().size();
        long pair = flows.pair().nativeHandle();
        MemorySegment create = Twins.function("twin_create_flows");
        MemorySegment destroy = Twins.function("twin_destroy_flows");
        return new RuleLoops() {
            @Override
            public void create() {
                run(create, rules, count, pair);
            }

            @Override
            public void destroy() {
                run(destroy, rules, count, 0);
            }
        };
    }

    /** The fields of {@code struct sleeper}. */
    public static long[] sleeper(TrafficEnd end) {
        Verbs verbs = end.device().verbs();
        return new long[] {
            addressOf(end.channel()),
            verbs.function("ibv_get_cq_event").address(),
            verbs.function("ibv_ack_cq_events").address()
        };
    }

    public static long addressOf(@Nullable Resource resource) {
        return resource == null ? 0 : resource.nativeHandle();
    }

    /** Enters a loop that polls nothing, and throws the failure that it returns. */
    private static void run(MemorySegment loop, long a, long b, long c) {
        long result = Twins.call(loop, a, b, c);
        if (result < 0) {
            throw failure(result, CompletionStatus::failure);
        }
    }

    /** What a loop's negative result stands for. The queue knows the queue pair of a failed completion. */
    static RuntimeException failure(long result, CompletionQueue queue) {
        return failure(result, queue::failure);
    }

    /** In the order of {@code enum failure}. */
    private static RuntimeException failure(long result, IntFunction<VerbsException> completion) {
        int failure = (int) (-result >>> 32);
        int value = (int) -result;
        String where = "in the C twin";
        return switch (failure) {
            case 1 -> new VerbsException("ibv_post_send", value, where);
            case 2 -> new VerbsException("ibv_post_recv", value, where);
            case 3 -> new FixtureException("ibv_poll_cq returned " + value + " " + where);
            case 4 -> completion.apply(value);
            case 5 -> PollDeadline.expired();
            case 6 -> new VerbsException("ibv_start_poll", value, where);
            case 7 -> LoopFailures.notEmpty();
            case 8 -> LoopFailures.wrongLength(value);
            case 9 -> new VerbsException("ibv_reg_mr", value, where + "; check the limit that `ulimit -l` shows");
            case 10 -> new VerbsException("ibv_dereg_mr", value, where);
            case 11 -> new VerbsException("ibv_wr_complete", value, where);
            case 12 -> new VerbsException("ibv_req_notify_cq", value, where);
            case 13 -> new VerbsException("ibv_get_cq_event", value, where);
            case 14 -> new VerbsException("ibv_create_flow", value, where);
            case 15 -> new VerbsException("ibv_destroy_flow", value, where);
            default -> new IllegalStateException("failure " + failure + " " + where);
        };
    }
}
