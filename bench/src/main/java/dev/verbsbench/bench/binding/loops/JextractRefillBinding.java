package dev.verbsbench.bench.binding.loops;

import static dev.verbsbench.bench.binding.LoopFailures.requireZero;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.LoopKind;
import dev.verbsbench.bench.binding.QueueLoops;
import dev.verbsbench.bench.binding.Queues;
import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_context;
import dev.verbsbench.bindings.generated.ibv_context_ops;
import dev.verbsbench.bindings.generated.ibv_qp;
import dev.verbsbench.bindings.generated.ibv_send_wr;
import dev.verbsbench.bindings.generated.ibv_sge;
import java.lang.foreign.MemorySegment;
import java.util.Set;

/**
 * {@code jextract} with more accessors in the loop, as in code that builds each request anew. It is for the study in
 * docs/jextract.md, and in no suite.
 */
public final class JextractRefillBinding implements Binding {
    @Override
    public String name() {
        return "jextract-refill";
    }

    @Override
    public Set<LoopKind> loopKinds() {
        return Set.of(LoopKind.QUEUES);
    }

    @Override
    public boolean inSuites(LoopKind kind) {
        return false;
    }

    @Override
    public QueueLoops queueLoops(Queues queues) {
        return new JextractBinding.Loops(queues) {
            // Calling the overridden method instead would change the depth of inlining, which the study is about.
            @Override
            protected void postSends() {
                refill();
                MemorySegment function = ibv_context_ops.post_send(ibv_context.ops(ibv_qp.context(qp)));
                requireZero("ibv_post_send", ibv_context_ops.post_send.invoke(function, qp, sends, bad));
            }

            // Sets the first request's fields again, to the values that they have.
            private void refill() {
                MemorySegment sge = ibv_send_wr.sg_list(sends);
                ibv_sge.addr(sge, ibv_sge.addr(sge));
                ibv_sge.length(sge, ibv_sge.length(sge));
                ibv_sge.lkey(sge, ibv_sge.lkey(sge));
                ibv_send_wr.wr_id(sends, 0);
                ibv_send_wr.sg_list(sends, sge);
                ibv_send_wr.num_sge(sends, 1);
                ibv_send_wr.opcode(sends, Rdma.IBV_WR_SEND());
            }
        };
    }
}
