package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_qp_init_attr_ex;
import dev.verbsbench.bindings.generated.mlx5dv_qp;
import java.lang.foreign.MemorySegment;
import java.util.function.LongFunction;

/**
 * Posts to an RC queue pair of an mlx5 device by writing its rings, with no native call and no allocation.
 * {@link QueuePair#direct} gives it, for a queue pair that was created on {@link DirectCompletionQueue}s.
 *
 * <p>It takes no lock: one thread at a time may use a completion queue and all its queue pairs.
 */
public final class DirectQueuePair {
    final SendRing sends;
    final ReceiveRing receives;
    final int number;

    private final QueuePair pair;
    private final ThreadDomain threadDomain;
    private final DirectCompletionQueue sendQueue;
    private final DirectCompletionQueue receiveQueue;

    private DirectQueuePair(
            QueuePair pair,
            ThreadDomain threadDomain,
            DirectCompletionQueue sendQueue,
            DirectCompletionQueue receiveQueue) {
        this.pair = pair;
        this.threadDomain = threadDomain;
        this.sendQueue = sendQueue;
        this.receiveQueue = receiveQueue;
        number = pair.number();
        MemorySegment rings = sendQueue.driver.describeQueuePair(pair.nativeHandle());
        if (mlx5dv_qp.sq.stride(mlx5dv_qp.sq(rings)) != Mlx5Layout.BLOCK
                || mlx5dv_qp.rq.stride(mlx5dv_qp.rq(rings)) != Mlx5Layout.SEGMENT) {
            throw Mlx5Driver.unknownLayout("the WQEs of " + pair.describeQueue(), "MLX5_QP_SIGNATURE");
        }
        sends = new SendRing(rings, number, (int) pair.capacity().inlineBytes());
        receives = new ReceiveRing(rings);
        sendQueue.add(this);
        receiveQueue.add(this);
    }

    /** {@code wrap} makes the QueuePair that owns an {@code ibv_qp} created with these attributes. */
    static QueuePair create(
            ProtectionDomain domain,
            CompletionQueue sends,
            CompletionQueue receives,
            QueuePair.Options options,
            MemorySegment attributes,
            LongFunction<QueuePair> wrap) {
        if (!(sends instanceof DirectCompletionQueue sendQueue
                && receives instanceof DirectCompletionQueue receiveQueue)) {
            throw new IllegalArgumentException(
                    "a queue pair is used either directly or through libibverbs, so both of its completion queues must be direct, or neither");
        }
        if (options.transport() != Transport.RC
                || options.sharedReceives() != null
                || !options.builderOperations().isEmpty()
                || options.capacity().sends() == 0
                || options.capacity().receives() == 0) {
            throw new IllegalArgumentException(
                    "a direct queue pair is RC, has room for sends and for receives of its own, and has no builder");
        }
        ThreadDomain threadDomain = new ThreadDomain(domain);
        QueuePair pair = null;
        try {
            ibv_qp_init_attr_ex.pd(attributes, MemorySegment.ofAddress(threadDomain.parentDomain()));
            pair = wrap.apply(
                    sendQueue.driver.createQueuePair(attributes, domain.device().name() + ", " + options.capacity()));
            pair.useDirectly(new DirectQueuePair(pair, threadDomain, sendQueue, receiveQueue));
            return pair;
        } catch (VerbsException e) {
            if (pair != null) {
                pair.close();
            }
            threadDomain.free();
            throw e;
        }
    }

    /**
     * Posts the list's sends, writes and reads, and rings the doorbell once. On failure, none of them was posted.
     *
     * @throws VerbsException with ENOMEM if the send queue lacks room for all, and with EINVAL for an atomic or an inline
     *     message that is too long
     */
    public void post(SendList list) {
        int status = sends.post(list.nativeHandle(), list.length());
        if (status != 0) {
            throw refused("a direct send", status, sends.isReady(), "toReadyToSend", list);
        }
    }

    /**
     * Posts the list's receives. On failure, none of them was posted.
     *
     * @throws VerbsException with ENOMEM if the receive queue lacks room for all
     */
    public void post(ReceiveList list) {
        int status = receives.post(list.nativeHandle(), list.length());
        if (status != 0) {
            throw refused("a direct receive", status, receives.isReady(), "toInit", list);
        }
    }

    private RuntimeException refused(String call, int status, boolean ready, String step, RequestList list) {
        pair.requireOpen();
        if (!ready) {
            return new IllegalStateException("this QueuePair cannot take " + call + " yet: call " + step + " first");
        }
        String cause = status == Rdma.ENOMEM()
                ? "the queue has no room for " + list.length() + " more; slots come free when a completion is polled"
                : "a request is an atomic, has 2 GiB, or is inline and longer than the queue pair allows";
        return new VerbsException(call, status, pair.describeQueue() + ": " + cause);
    }

    /** The NIC must not see a WQE before the queue pair has reached the state for it. */
    void entered(int state) {
        if (state == Rdma.IBV_QPS_INIT()) {
            receives.setCapacity(pair.capacity().receives());
        } else if (state == Rdma.IBV_QPS_RTS()) {
            sends.setCapacity(pair.capacity().sends());
        }
    }

    /** Follows {@code ibv_destroy_qp}, which has freed the rings. */
    void destroyed() {
        sends.setCapacity(0);
        receives.setCapacity(0);
        sendQueue.remove(this);
        receiveQueue.remove(this);
        threadDomain.free();
    }
}
