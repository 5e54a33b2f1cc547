package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_flow_attr;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.List;

/**
 * Which frames a {@link FlowRule} takes.
 *
 * @param kind how they are chosen
 * @param priority among rules that match a frame, the lowest number wins
 * @param specs for {@link Kind#NORMAL}, the headers to match, outermost first
 */
public record Steering(Kind kind, int priority, List<FlowSpec> specs) {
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

    /** Refuses what the C struct cannot hold, and specs that the kind would ignore. */
    public Steering {
        specs = List.copyOf(specs);
        if (priority >>> 16 != 0 || specs.size() > 255) {
            throw new IllegalArgumentException("no rule has priority " + priority + " and " + specs.size() + " specs");
        }
        if (kind != Kind.NORMAL && !specs.isEmpty()) {
            throw new IllegalArgumentException("a rule of kind " + kind + " takes no specs");
        }
    }

    /** The frames that match every spec, at priority 0. */
    public static Steering matching(FlowSpec... specs) {
        return new Steering(Kind.NORMAL, 0, List.of(specs));
    }

    /** A default or sniffer rule. */
    public static Steering of(Kind kind) {
        return new Steering(kind, 0, List.of());
    }

    /** The {@code ibv_flow_attr} for a port with its specs behind it, for calls that this API does not wrap. */
    public MemorySegment encode(int port, SegmentAllocator allocator) {
        if (port < 1 || port > 255) {
            throw new IllegalArgumentException("ports count from 1 to 255, unlike " + port);
        }
        List<MemorySegment> encoded = specs.stream().map(SpecEncoding::of).toList();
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
}
