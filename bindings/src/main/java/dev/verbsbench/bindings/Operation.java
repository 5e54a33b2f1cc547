package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import java.util.Set;

/** What a request on the send queue does. */
public enum Operation {
    SEND(Rdma.IBV_QP_EX_WITH_SEND(), Rdma.IBV_ODP_SUPPORT_SEND()),
    WRITE(Rdma.IBV_QP_EX_WITH_RDMA_WRITE(), Rdma.IBV_ODP_SUPPORT_WRITE()),
    READ(Rdma.IBV_QP_EX_WITH_RDMA_READ(), Rdma.IBV_ODP_SUPPORT_READ()),
    FETCH_ADD(Rdma.IBV_QP_EX_WITH_ATOMIC_FETCH_AND_ADD(), Rdma.IBV_ODP_SUPPORT_ATOMIC()),
    COMPARE_SWAP(Rdma.IBV_QP_EX_WITH_ATOMIC_CMP_AND_SWP(), Rdma.IBV_ODP_SUPPORT_ATOMIC());

    private final int builderFlag;
    private final int pagingFlag;

    Operation(int builderFlag, int pagingFlag) {
        this.builderFlag = builderFlag;
        this.pagingFlag = pagingFlag;
    }

    static long builderFlags(Set<Operation> operations) {
        long flags = 0;
        for (Operation operation : operations) {
            flags |= operation.builderFlag;
        }
        return flags;
    }

    int pagingFlag() {
        return pagingFlag;
    }
}
