package dev.verbsbench.bench.binding.loops;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bench.binding.Queues;
import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bindings.generated.ibv_cq_ex;
import dev.verbsbench.bindings.generated.ibv_poll_cq_attr;
import dev.verbsbench.bindings.generated.ibv_wc;
import java.lang.foreign.Arena;

/** What JNI and JNA share: objects known by address, and completions read straight from native memory. */
abstract class AddressQueueLoops extends JavaQueueLoops {
    private static final long COMPLETION_SIZE = ibv_wc.sizeof();

    final long queuePair;
    final long sends;
    final long receives;
    final long sendQueue;
    final long receiveQueue;
    final long completions;
    final int capacity;
    final long badRequest;
    final long pollAttributes;

    AddressQueueLoops(Queues queues) {
        super(queues);
        queuePair = queues.endpoint().queuePair().nativeHandle();
        sends = queues.sends().nativeHandle();
        receives = queues.receives().nativeHandle();
        sendQueue = queues.endpoint().sendQueue().nativeHandle();
        receiveQueue = queues.endpoint().receiveQueue().nativeHandle();
        completions = queues.completions().nativeHandle();
        capacity = queues.completions().capacity();
        badRequest = Arena.global().allocate(JAVA_LONG).address();
        pollAttributes = ibv_poll_cq_attr.allocate(Arena.global()).address();
    }

    @Override
    protected final int status(int index) {
        return Twins.MEMORY.get(JAVA_INT_UNALIGNED, completions + index * COMPLETION_SIZE + ibv_wc.status$offset());
    }

    @Override
    protected final int currentStatus() {
        return Twins.MEMORY.get(JAVA_INT_UNALIGNED, receiveQueue + ibv_cq_ex.status$offset());
    }
}
