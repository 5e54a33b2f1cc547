package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_context_ops;
import dev.verbsbench.bindings.generated.mlx5dv_cq;
import dev.verbsbench.bindings.generated.mlx5dv_obj;
import dev.verbsbench.bindings.generated.mlx5dv_qp;
import dev.verbsbench.bindings.generated.mlx5dv_qp_init_attr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The {@code mlx5dv} calls that set the direct data path up. */
final class Mlx5Driver {
    private static final String DESCRIBE = "mlx5dv_init_obj";

    private final Device device;
    private final Verbs library;

    /** Asks the library that holds the device's own {@code post_send}, whatever the device is named. */
    Mlx5Driver(Device device) {
        this.device = device;
        library = Verbs.load(Verbs.libraryWith(device.operation(ibv_context_ops.post_send$offset())));
        if (library.find(DESCRIBE).isEmpty()) {
            throw new VerbsException(
                    DESCRIBE, "the direct data path needs the mlx5 driver, and " + device.name() + " has another");
        }
    }

    /** Creates it so that short messages arrive in their buffers, and not in their CQEs. */
    long createQueuePair(MemorySegment attributes, String values) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment more = mlx5dv_qp_init_attr.allocate(arena);
            mlx5dv_qp_init_attr.comp_mask(more, Rdma.MLX5DV_QP_INIT_ATTR_MASK_QP_CREATE_FLAGS());
            mlx5dv_qp_init_attr.create_flags(more, Rdma.MLX5DV_QP_CREATE_DISABLE_SCATTER_TO_CQE());
            return library.create(
                    "mlx5dv_create_qp", values, device.nativeHandle(), attributes.address(), more.address());
        }
    }

    /** Returns an {@code mlx5dv_qp}. */
    MemorySegment describeQueuePair(long qp) {
        return describe(Rdma.MLX5DV_OBJ_QP(), mlx5dv_obj.qp$offset(), qp, mlx5dv_qp.allocate(Arena.ofAuto()));
    }

    /** Returns an {@code mlx5dv_cq}. From then on the driver leaves the queue's ring alone. */
    MemorySegment describeCompletionQueue(long cq) {
        return describe(Rdma.MLX5DV_OBJ_CQ(), mlx5dv_obj.cq$offset(), cq, mlx5dv_cq.allocate(Arena.ofAuto()));
    }

    private MemorySegment describe(int type, long offset, long object, MemorySegment description) {
        try (Arena arena = Arena.ofConfined()) {
            long request = mlx5dv_obj.allocate(arena).address();
            DataPath.setLong(request + offset + mlx5dv_obj.qp.in$offset(), object);
            DataPath.setLong(request + offset + mlx5dv_obj.qp.out$offset(), description.address());
            library.check(DESCRIBE, device.name(), request, type);
            return description;
        }
    }

    static VerbsException unknownLayout(String what, String variable) {
        return new VerbsException(
                DESCRIBE, "the direct data path does not know " + what + "; unset " + variable + " if it is set");
    }
}
