package dev.verbsbench.bench.binding;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.verbsbench.bench.peer.Endpoint;
import dev.verbsbench.bench.peer.traffic.Pipeline;
import dev.verbsbench.bench.peer.traffic.Traffic;
import dev.verbsbench.bench.peer.traffic.TrafficEnd;
import dev.verbsbench.bench.peer.traffic.TrafficLoops;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.CompletionStatus;
import dev.verbsbench.bindings.Operation;
import dev.verbsbench.bindings.Resource;
import dev.verbsbench.bindings.Verbs;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.bindings.generated.ibv_context;
import dev.verbsbench.bindings.generated.ibv_context_ops;
import dev.verbsbench.bindings.generated.ibv_qp;
import dev.verbsbench.fixtures.Deadline;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The C twin: the loops of loops.c and traffic.c, each entered once for a whole invocation. Other bindings are paired with it. */
public final class CBinding implements Binding {
    public static final String NAME = "c";

    @Override
    public String name() {
        return NAME;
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
        return new Loops(queues);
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
        return new CTraffic(end);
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

    /** The fields of {@code struct queues}. */
    static long[] fields(Queues queues) {
        Endpoint endpoint = queues.endpoint();
        return new long[] {
            endpoint.queuePair().nativeHandle(),
            queues.sends().nativeHandle(),
            queues.receives().nativeHandle(),
            endpoint.sendQueue().nativeHandle(),
            endpoint.receiveQueue().nativeHandle(),
            queues.completions().nativeHandle(),
            queues.completions().capacity(),
            Deadline.limit().toNanos(),
            operation(endpoint, ibv_context_ops.post_send$offset()),
            operation(endpoint, ibv_context_ops.post_recv$offset()),
            operation(endpoint, ibv_context_ops.poll_cq$offset())
        };
    }

    private static long operation(Endpoint endpoint, long offset) {
        long context =
                Twins.MEMORY.get(JAVA_LONG_UNALIGNED, endpoint.queuePair().nativeHandle() + ibv_qp.context$offset());
        return Twins.MEMORY.get(JAVA_LONG_UNALIGNED, context + ibv_context.ops$offset() + offset);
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

    private static final class Loops implements QueueLoops {
        private final MemorySegment postSend = Twins.function("twin_post_send");
        private final MemorySegment postRecv = Twins.function("twin_post_recv");
        private final MemorySegment pollEmpty = Twins.function("twin_poll_empty");
        private final MemorySegment pollReady = Twins.function("twin_poll_ready");
        private final MemorySegment postPoll = Twins.function("twin_post_poll");
        private final MemorySegment pollExtended = Twins.function("twin_poll_extended");
        private final long struct;
        private final CompletionQueue failureSource;

        Loops(Queues queues) {
            struct = Arena.global().allocateFrom(JAVA_LONG, fields(queues)).address();
            failureSource = queues.endpoint().sendQueue();
        }

        private long enter(MemorySegment loop, long count, long stamps) {
            long result = Twins.call(loop, struct, count, stamps);
            if (result < 0) {
                throw failure(result, failureSource);
            }
            return result;
        }

        @Override
        public void postSend(int calls) {
            enter(postSend, calls, 0);
        }

        @Override
        public void postRecv(int calls) {
            enter(postRecv, calls, 0);
        }

        @Override
        public void pollEmpty(int calls) {
            enter(pollEmpty, calls, 0);
        }

        @Override
        public long pollReady(int completions) {
            return enter(pollReady, completions, 0);
        }

        @Override
        public void postPoll(int calls) {
            enter(postPoll, calls, 0);
        }

        @Override
        public long pollExtended(int completions, long stamps) {
            return enter(pollExtended, completions, stamps);
        }
    }

    private static final class CTraffic implements TrafficLoops {
        private final MemorySegment ping = Twins.function("twin_ping");
        private final MemorySegment pong = Twins.function("twin_pong");
        private final MemorySegment stream = Twins.function("twin_stream");
        private final long struct;
        private final CompletionQueue failureSource;

        CTraffic(TrafficEnd end) {
            Traffic traffic = end.traffic();
            Pipeline pipeline = traffic.pipeline();
            long last = traffic.size() - 1;
            LongStream head = LongStream.of(
                    end.queue().nativeHandle(),
                    addressOf(end.sharedReceives()),
                    end.completions().nativeHandle(),
                    end.completions().capacity(),
                    pipeline.depth(),
                    pipeline.batch(),
                    pipeline.signalEvery(),
                    pipeline.group(),
                    traffic.stepsSends() ? 1 : 0,
                    traffic.layout().slots() > 1 ? 1 : 0,
                    traffic.layout().stride(),
                    traffic.layout().cycle(),
                    traffic.operation() == Operation.SEND ? end.arrivalSize() : 0,
                    traffic.watchesMemory() ? end.out().address() + last : 0,
                    end.in().address() + last);
            LongStream waiting = LongStream.of(
                    end.armedFlag(),
                    PollDeadline.NAP.toMillis(),
                    Deadline.limit().toNanos(),
                    end.pollDeadline().stopFlag(),
                    pipeline.queuePairs());
            LongStream lanes = end.lanes().stream().flatMapToLong(lane -> fields(end, lane));
            struct = end.nativeCopy(Stream.of(head, LongStream.of(sleeper(end)), waiting, lanes)
                    .flatMapToLong(part -> part)
                    .toArray());
            failureSource = end.queue();
        }

        private void enter(MemorySegment loop, long first, long second) {
            long result = Twins.call(loop, struct, first, second);
            if (result < 0) {
                throw failure(result, failureSource);
            }
        }

        private static LongStream fields(TrafficEnd end, TrafficEnd.Lane lane) {
            long builder = end.traffic().has(Traffic.Feature.BUILDER)
                    ? lane.pair().builder().nativeHandle()
                    : 0;
            return LongStream.of(
                    lane.pair().nativeHandle(),
                    builder,
                    lane.quiet().nativeHandle(),
                    lane.signalled().nativeHandle(),
                    lane.receive().nativeHandle(),
                    end.requestAddress(lane),
                    end.remoteAddress(lane),
                    end.receiveAddress(lane),
                    0,
                    0,
                    0,
                    0,
                    0);
        }

        @Override
        public void ping(int count, long stamps) {
            enter(ping, count, stamps);
        }

        @Override
        public void pong(int count) {
            enter(pong, count, 0);
        }

        @Override
        public void stream(int each, int receives) {
            enter(stream, each, receives);
        }
    }
}
