package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;

/** What may be done to a memory region besides reading it locally. */
public enum Access {
    LOCAL_WRITE(Rdma.IBV_ACCESS_LOCAL_WRITE()),
    REMOTE_WRITE(Rdma.IBV_ACCESS_REMOTE_WRITE()),
    REMOTE_READ(Rdma.IBV_ACCESS_REMOTE_READ()),
    REMOTE_ATOMIC(Rdma.IBV_ACCESS_REMOTE_ATOMIC()),
    /** For regions only: the pages are not pinned, and the device faults them in when it needs them. */
    ON_DEMAND(Rdma.IBV_ACCESS_ON_DEMAND()),
    /**
     * For regions only: the device may place bytes in any order, so only a completion shows that they have all arrived.
     * A kernel or device without it ignores it.
     */
    RELAXED_ORDERING(Rdma.IBV_ACCESS_RELAXED_ORDERING());

    private final int flag;

    Access(int flag) {
        this.flag = flag;
    }

    static int flags(Access... access) {
        int flags = 0;
        for (Access one : access) {
            flags |= one.flag;
        }
        return flags;
    }
}
