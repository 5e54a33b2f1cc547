package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_qp_attr;
import dev.verbsbench.bindings.generated.rdma_conn_param;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** What one side of a connection tells the other: an {@code rdma_conn_param}. */
public final class ConnectionParameters {
    /** One read or atomic at a time in each direction, and no private data. */
    public static final ConnectionParameters DEFAULT = new ConnectionParameters(1, 1, new byte[0]);

    private final int incomingReads;
    private final int outgoingReads;
    private final byte[] privateData;

    private ConnectionParameters(int incomingReads, int outgoingReads, byte[] privateData) {
        if ((incomingReads | outgoingReads | privateData.length) >>> 8 != 0) {
            throw new IllegalArgumentException(
                    incomingReads + " incoming reads, " + outgoingReads + " outgoing reads and " + privateData.length
                            + " bytes of private data must each be from 0 to 255");
        }
        this.incomingReads = incomingReads;
        this.outgoingReads = outgoingReads;
        this.privateData = privateData;
    }

    /** Sets how many incoming and outgoing reads and atomics may be outstanding. 255 asks for the maximum. */
    public ConnectionParameters withReads(int incoming, int outgoing) {
        return new ConnectionParameters(incoming, outgoing, privateData);
    }

    /** With bytes for the other side. InfiniBand and RoCE carry 56 in a request and 196 in an acceptance. */
    public ConnectionParameters withPrivateData(byte[] bytes) {
        return new ConnectionParameters(incomingReads, outgoingReads, bytes.clone());
    }

    /**
     * Takes the smaller of each read depth here and in rdma_cm's attributes, writes it to the attributes, and returns it.
     * A depth that the mask leaves out, as on iWARP, is not changed.
     */
    ConnectionParameters agreeOnReads(MemorySegment attributes, int mask) {
        int incoming = incomingReads;
        int outgoing = outgoingReads;
        if ((mask & Rdma.IBV_QP_MAX_DEST_RD_ATOMIC()) != 0) {
            incoming = Math.min(incoming, Byte.toUnsignedInt(ibv_qp_attr.max_dest_rd_atomic(attributes)));
            ibv_qp_attr.max_dest_rd_atomic(attributes, (byte) incoming);
        }
        if ((mask & Rdma.IBV_QP_MAX_QP_RD_ATOMIC()) != 0) {
            outgoing = Math.min(outgoing, Byte.toUnsignedInt(ibv_qp_attr.max_rd_atomic(attributes)));
            ibv_qp_attr.max_rd_atomic(attributes, (byte) outgoing);
        }
        return withReads(incoming, outgoing);
    }

    MemorySegment write(Arena arena) {
        MemorySegment struct = rdma_conn_param.allocate(arena);
        rdma_conn_param.private_data(
                struct, arena.allocate(privateData.length).copyFrom(MemorySegment.ofArray(privateData)));
        rdma_conn_param.private_data_len(struct, (byte) privateData.length);
        rdma_conn_param.responder_resources(struct, (byte) incomingReads);
        rdma_conn_param.initiator_depth(struct, (byte) outgoingReads);
        rdma_conn_param.retry_count(struct, QueuePair.RETRIES);
        rdma_conn_param.rnr_retry_count(struct, QueuePair.RETRIES);
        return struct;
    }

    @Override
    public String toString() {
        return incomingReads + " incoming reads, " + outgoingReads + " outgoing reads, " + privateData.length
                + " bytes of private data";
    }
}
