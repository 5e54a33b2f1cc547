package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_flow_attr;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Which frames a {@link FlowRule} takes. */
public final class Steering {
    private final Kind kind;
    private final int priority;
    private final List<FlowSpec> specs;

    /** {@code ibv_flow_attr_type}. */
    public enum Kind {
        /** The frames that match every spec. */
        NORMAL(Rdma.IBV_FLOW_ATTR_NORMAL()),
        /** The frames that no other rule takes: promiscuous mode. */
        ALL_DEFAULT(Rdma.IBV_FLOW_ATTR_ALL_DEFAULT()),
        /** The multicast frames that no other rule takes. */
        MC_DEFAULT(Rdma.IBV_FLOW_ATTR_MC_DEFAULT()),
        /** A copy of all the port's traffic. */
        SNIFFER(Rdma.IBV_FLOW_ATTR_SNIFFER());

        private final int type;

        Kind(int type) {
            this.type = type;
        }
    }

    private Steering(Kind kind, int priority, List<FlowSpec> specs) {
        if (priority >>> 16 != 0 || specs.size() > 255) {
            throw new IllegalArgumentException("no rule has priority " + priority + " and " + specs.size() + " specs");
        }
        this.kind = kind;
        this.priority = priority;
        this.specs = specs;
    }

    /** The frames that match every spec, outermost header first, at priority 0. */
    public static Steering matching(FlowSpec... specs) {
        return new Steering(Kind.NORMAL, 0, List.of(specs));
    }

    /** A default or sniffer rule. */
    public static Steering of(Kind kind) {
        return new Steering(kind, 0, List.of());
    }

    /** With a priority from 0 to 65535. Among rules that match a frame, the lowest number wins. */
    public Steering withPriority(int number) {
        return new Steering(kind, number, specs);
    }

    /** The {@code ibv_flow_attr} for a port with its specs behind it, for calls that this API does not wrap. */
    public MemorySegment encode(int port, SegmentAllocator allocator) {
        if (port < 1 || port > 255) {
            throw new IllegalArgumentException("ports count from 1 to 255, unlike " + port);
        }
        List<MemorySegment> encoded = specs.stream().map(FlowSpec::struct).toList();
        long at = ibv_flow_attr.sizeof();
        long size = at + encoded.stream().mapToLong(MemorySegment::byteSize).sum();
        MemorySegment rule = allocator.allocate(size, Long.BYTES).fill((byte) 0);
        ibv_flow_attr.type(rule, kind.type);
        ibv_flow_attr.size(rule, (short) size);
        ibv_flow_attr.priority(rule, (short) priority);
        ibv_flow_attr.num_of_specs(rule, (byte) specs.size());
        ibv_flow_attr.port(rule, (byte) port);
        for (MemorySegment spec : encoded) {
            rule.asSlice(at).copyFrom(spec);
            at += spec.byteSize();
        }
        return rule;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Steering rule
                && kind == rule.kind
                && priority == rule.priority
                && specs.equals(rule.specs);
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, priority, specs);
    }

    @Override
    public String toString() {
        return kind + " at priority " + priority + (specs.isEmpty() ? "" : " " + specs);
    }
}
