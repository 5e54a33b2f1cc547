package dev.verbsbench.bench.binding;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.peer.QueueAccess;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.mlx5dv_cq;
import dev.verbsbench.bindings.generated.mlx5dv_obj;
import dev.verbsbench.bindings.generated.mlx5dv_qp;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.QueuePairs;
import dev.verbsbench.fixtures.Request;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;

/** A self-connected queue pair of mlx5-sim with one completion queue, and all the memory that it shares with the NIC. */
@SuppressWarnings("restricted")
final class RingEnd {
    static final int DEPTH = 8;
    static final int INLINE = 400;

    final QueueAccess access;
    final QueuePair pair;
    final CompletionQueue queue;
    final MemorySegment sendRing;
    final MemorySegment receiveRing;
    final MemorySegment records;
    final MemorySegment register;
    final MemorySegment completionRing;
    final MemorySegment consumerRecord;

    RingEnd(Owner owner, Adapter adapter, QueueAccess access) {
        this.access = access;
        Request request = Request.of(DEPTH, 0)
                .withInline(INLINE)
                .with(Request.Feature.ONE_COMPLETION_QUEUE)
                .with(Request.Feature.TIMESTAMPS);
        QueuePairs built = QueuePairs.create(owner, adapter, access.adapt(request));
        built.connectToSelf(adapter);
        access.open(owner, built);
        pair = built.first();
        queue = built.sendQueue();

        MemorySegment qp = mlx5dv_qp.allocate(Arena.global());
        MemorySegment cq = mlx5dv_cq.allocate(Arena.global());
        MemorySegment both = mlx5dv_obj.allocate(Arena.global());
        mlx5dv_obj.qp(both).copyFrom(Arena.global().allocateFrom(JAVA_LONG, pair.nativeHandle(), qp.address()));
        mlx5dv_obj.cq(both).copyFrom(Arena.global().allocateFrom(JAVA_LONG, queue.nativeHandle(), cq.address()));
        MemorySegment describe = SymbolLookup.libraryLookup("libmlx5.so.1", Arena.global())
                .find("mlx5dv_init_obj")
                .orElseThrow();
        assertThat((int) Twins.call(describe, both.address(), Rdma.MLX5DV_OBJ_QP() | Rdma.MLX5DV_OBJ_CQ(), 0))
                .isZero();
        sendRing = mlx5dv_qp.sq.buf(mlx5dv_qp.sq(qp)).reinterpret(64L * mlx5dv_qp.sq.wqe_cnt(mlx5dv_qp.sq(qp)));
        receiveRing = mlx5dv_qp.rq.buf(mlx5dv_qp.rq(qp)).reinterpret(16L * mlx5dv_qp.rq.wqe_cnt(mlx5dv_qp.rq(qp)));
        records = mlx5dv_qp.dbrec(qp).reinterpret(8);
        register = mlx5dv_qp.bf.reg(mlx5dv_qp.bf(qp)).reinterpret(2L * mlx5dv_qp.bf.size(mlx5dv_qp.bf(qp)));
        completionRing = mlx5dv_cq.buf(cq).reinterpret(64L * mlx5dv_cq.cqe_cnt(cq));
        consumerRecord = mlx5dv_cq.dbrec(cq).reinterpret(4);
    }

    int poll(Completions into) {
        return access.poll(queue, into);
    }
}
