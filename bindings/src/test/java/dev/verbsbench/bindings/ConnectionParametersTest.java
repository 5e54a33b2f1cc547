package dev.verbsbench.bindings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_qp_attr;
import dev.verbsbench.bindings.generated.rdma_conn_param;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

class ConnectionParametersTest {
    private static final ConnectionParameters FOUR = ConnectionParameters.DEFAULT.withReads(4, 4);

    private final Arena arena = Arena.ofAuto();
    private final MemorySegment attributes = ibv_qp_attr.allocate(arena);

    private int[] reply(int mask) {
        MemorySegment struct = FOUR.agreeOnReads(attributes, mask).write(arena);
        return new int[] {rdma_conn_param.responder_resources(struct), rdma_conn_param.initiator_depth(struct)};
    }

    @Test
    void theReplyCarriesTheDepthsThatTheQueuePairGot() {
        ibv_qp_attr.max_dest_rd_atomic(attributes, (byte) 2);
        ibv_qp_attr.max_rd_atomic(attributes, (byte) 200);

        assertThat(reply(Rdma.IBV_QP_MAX_DEST_RD_ATOMIC() | Rdma.IBV_QP_MAX_QP_RD_ATOMIC()))
                .containsExactly(2, 4);
        assertThat(new int[] {ibv_qp_attr.max_dest_rd_atomic(attributes), ibv_qp_attr.max_rd_atomic(attributes)})
                .containsExactly(2, 4);
    }

    @Test
    void depthsOutsideTheMaskLowerNothing() {
        assertThat(reply(Rdma.IBV_QP_STATE())).containsExactly(4, 4);
    }
}
