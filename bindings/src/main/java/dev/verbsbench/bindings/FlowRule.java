package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.verbs_context;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** An {@code ibv_flow}, which steers frames to a queue pair. It can be removed and installed again without allocating. */
public final class FlowRule extends Resource {
    private final Resource pair;
    private final MemorySegment attributes;
    private final String values;
    private final MemorySegment create;
    private final MemorySegment destroy;
    private final ControlPath path = new ControlPath();
    private long flow;

    private FlowRule(
            Resource pair, MemorySegment attributes, String values, MemorySegment create, MemorySegment destroy) {
        super(attributes.address(), List.of(pair));
        this.pair = pair;
        this.attributes = attributes;
        this.values = values;
        this.create = create;
        this.destroy = destroy;
    }

    static FlowRule installed(QueuePair pair, int port, Steering steering) {
        Device device = pair.domain().device();
        return installed(pair, device, device.name() + " QP " + pair.number(), port, steering);
    }

    /** {@code pair} is the owner of an {@code ibv_qp}, and {@code name} names it in messages. */
    static FlowRule installed(Resource pair, Device device, String name, int port, Steering steering) {
        String values = name + ", port " + port + ", " + steering;
        FlowRule rule = new FlowRule(
                pair,
                steering.encode(port, Arena.ofAuto()),
                values,
                device.requireExtension("ibv_create_flow", verbs_context.ibv_create_flow$offset(), values),
                device.requireExtension("ibv_destroy_flow", verbs_context.ibv_destroy_flow$offset(), values));
        try {
            rule.install();
        } catch (VerbsException e) {
            rule.close();
            throw e;
        }
        return rule;
    }

    @Override
    public long nativeHandle() {
        requireOpen();
        if (flow == 0) {
            throw new IllegalStateException("this FlowRule is removed");
        }
        return flow;
    }

    /** {@code ibv_create_flow}, after {@link #remove}. */
    public void install() {
        requireOpen();
        if (flow != 0) {
            throw new IllegalStateException("this FlowRule is installed already");
        }
        flow = path.call(create, pair.nativeHandle(), attributes.address(), 0, 0, 0, 0);
        if (flow == 0) {
            throw new VerbsException("ibv_create_flow", path.errno(), values);
        }
    }

    /** {@code ibv_destroy_flow}, keeping this object for {@link #install}. */
    public void remove() {
        int status = (int) path.call(destroy, nativeHandle(), 0, 0, 0, 0, 0);
        if (status != 0) {
            throw new VerbsException("ibv_destroy_flow", status, values);
        }
        flow = 0;
    }

    @Override
    void destroy(long open) {
        if (flow != 0) {
            remove();
        }
    }
}
