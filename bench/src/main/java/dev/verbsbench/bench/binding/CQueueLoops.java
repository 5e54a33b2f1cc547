package dev.verbsbench.bench.binding;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.verbsbench.bench.peer.Endpoint;
import dev.verbsbench.bench.peer.QueueAccess;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.generated.ibv_context;
import dev.verbsbench.bindings.generated.ibv_context_ops;
import dev.verbsbench.bindings.generated.ibv_qp;
import dev.verbsbench.fixtures.Deadline;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The loops of queues.c. */
final class CQueueLoops implements QueueLoops {
    private final MemorySegment postSend;
    private final MemorySegment postRecv;
    private final MemorySegment pollEmpty;
    private final MemorySegment pollReady;
    private final MemorySegment postPoll;
    private final MemorySegment pollExtended;
    private final long struct;
    private final CompletionQueue failureSource;

    /** {@code prefix} picks one of that file's two builds. */
    CQueueLoops(Queues queues, String prefix) {
        postSend = Twins.function(prefix + "post_send");
        postRecv = Twins.function(prefix + "post_recv");
        pollEmpty = Twins.function(prefix + "poll_empty");
        pollReady = Twins.function(prefix + "poll_ready");
        postPoll = Twins.function(prefix + "post_poll");
        pollExtended = Twins.function(prefix + "poll_extended");

        struct = Arena.global().allocateFrom(JAVA_LONG, fields(queues)).address();
        failureSource = queues.endpoint().sendQueue();
    }

    private long enter(MemorySegment loop, long count, long stamps) {
        long result = Twins.call(loop, struct, count, stamps);
        if (result < 0) {
            throw CBinding.failure(result, failureSource);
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

    /** The fields of {@code struct queues}. */
    static long[] fields(Queues queues) {
        Endpoint endpoint = queues.endpoint();
        QueueAccess access = endpoint.access();
        return new long[] {
            access.addressOf(endpoint.queuePair()),
            queues.sends().nativeHandle(),
            queues.receives().nativeHandle(),
            access.addressOf(endpoint.sendQueue()),
            access.addressOf(endpoint.receiveQueue()),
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
}
