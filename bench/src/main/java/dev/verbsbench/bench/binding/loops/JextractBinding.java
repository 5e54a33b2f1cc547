package dev.verbsbench.bench.binding.loops;

import static dev.verbsbench.bench.binding.LoopFailures.polled;
import static dev.verbsbench.bench.binding.LoopFailures.requireZero;
import static dev.verbsbench.bench.binding.LoopFailures.started;
import static java.lang.foreign.ValueLayout.ADDRESS;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.LoopKind;
import dev.verbsbench.bench.binding.QueueLoops;
import dev.verbsbench.bench.binding.Queues;
import dev.verbsbench.bench.binding.RegionLoops;
import dev.verbsbench.bench.binding.Regions;
import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_context;
import dev.verbsbench.bindings.generated.ibv_context_ops;
import dev.verbsbench.bindings.generated.ibv_cq;
import dev.verbsbench.bindings.generated.ibv_cq_ex;
import dev.verbsbench.bindings.generated.ibv_poll_cq_attr;
import dev.verbsbench.bindings.generated.ibv_qp;
import dev.verbsbench.bindings.generated.ibv_recv_wr;
import dev.verbsbench.bindings.generated.ibv_send_wr;
import dev.verbsbench.bindings.generated.ibv_wc;
import dev.verbsbench.fixtures.FixtureException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import java.util.function.IntConsumer;
import org.openjdk.jmh.annotations.CompilerControl;

/**
 * jextract's accessors and {@code invoke} methods as a newcomer uses them: each inline function of verbs.h is spelt out
 * line for line, pointer by pointer, on every call.
 */
@SuppressWarnings("restricted")
public final class JextractBinding implements Binding {
    @Override
    public String name() {
        return "jextract";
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
    public QueueLoops queueLoops(Queues queues) {
        return new Loops(queues);
    }

    @Override
    public RegionLoops regionLoops(Regions parts) {
        parts.loadLibraryForGeneratedCode();
        MemorySegment domain = MemorySegment.ofAddress(parts.domain().nativeHandle());
        MemorySegment[] held = new MemorySegment[parts.count()];
        return new JavaRegionLoops(parts) {
            @Override
            protected void registerOne(int index) {
                long start = regions.start(index);
                held[index] = Rdma.ibv_reg_mr_iova2(
                        domain, MemorySegment.ofAddress(start), regions.size(), start, regions.accessFlags());
                if (held[index].address() == 0) {
                    throw new FixtureException("ibv_reg_mr failed for " + regions.size()
                            + " bytes, and jextract's code keeps no errno; check the limit that `ulimit -l` shows");
                }
            }

            @Override
            protected void deregisterOne(int index) {
                deregistered(Rdma.ibv_dereg_mr(held[index]));
            }
        };
    }

    @Override
    public IntConsumer emptyCalls() {
        MemorySegment nothing = Twins.function("shim_nothing");
        return calls -> callNothing(nothing, calls);
    }

    /** Borrows the generated invoker of a function pointer with the same signature. */
    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    private static void callNothing(MemorySegment nothing, int calls) {
        for (int i = 0; i < calls; i++) {
            ibv_cq_ex.end_poll.invoke(nothing, MemorySegment.NULL);
        }
    }

    static class Loops extends JavaQueueLoops {
        final MemorySegment qp;
        final MemorySegment sends;
        private final MemorySegment receives;
        private final MemorySegment cq;
        private final MemorySegment extended;
        private final MemorySegment completions;
        private final int capacity;
        final MemorySegment bad = Arena.global().allocate(ADDRESS);
        private final MemorySegment attributes = ibv_poll_cq_attr.allocate(Arena.global());

        Loops(Queues queues) {
            super(queues);
            qp = at(queues.endpoint().queuePair().nativeHandle(), ibv_qp.sizeof());
            sends = at(queues.sends().nativeHandle(), ibv_send_wr.sizeof());
            receives = at(queues.receives().nativeHandle(), ibv_recv_wr.sizeof());
            cq = at(queues.endpoint().sendQueue().nativeHandle(), ibv_cq.sizeof());
            extended = at(queues.endpoint().receiveQueue().nativeHandle(), ibv_cq_ex.sizeof());
            capacity = queues.completions().capacity();
            completions = at(queues.completions().nativeHandle(), capacity * ibv_wc.sizeof());
        }

        private static MemorySegment at(long address, long size) {
            return MemorySegment.ofAddress(address).reinterpret(size);
        }

        @Override
        protected void postSends() {
            MemorySegment function = ibv_context_ops.post_send(ibv_context.ops(ibv_qp.context(qp)));
            requireZero("ibv_post_send", ibv_context_ops.post_send.invoke(function, qp, sends, bad));
        }

        @Override
        protected void postReceives() {
            MemorySegment function = ibv_context_ops.post_recv(ibv_context.ops(ibv_qp.context(qp)));
            requireZero("ibv_post_recv", ibv_context_ops.post_recv.invoke(function, qp, receives, bad));
        }

        @Override
        protected int poll() {
            MemorySegment function = ibv_context_ops.poll_cq(ibv_context.ops(ibv_cq.context(cq)));
            return polled(ibv_context_ops.poll_cq.invoke(function, cq, capacity, completions));
        }

        @Override
        protected int status(int index) {
            return ibv_wc.status(ibv_wc.asSlice(completions, index));
        }

        @Override
        protected boolean startPoll() {
            return started(ibv_cq_ex.start_poll.invoke(ibv_cq_ex.start_poll(extended), extended, attributes));
        }

        @Override
        protected int currentStatus() {
            return ibv_cq_ex.status(extended);
        }

        @Override
        protected long timestamp() {
            return ibv_cq_ex.read_completion_ts.invoke(ibv_cq_ex.read_completion_ts(extended), extended);
        }

        @Override
        protected void endPoll() {
            ibv_cq_ex.end_poll.invoke(ibv_cq_ex.end_poll(extended), extended);
        }
    }
}
