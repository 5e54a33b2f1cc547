package dev.verbsbench.bindings;

import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_flow_eth_filter;
import dev.verbsbench.bindings.generated.ibv_flow_ipv4_filter;
import dev.verbsbench.bindings.generated.ibv_flow_ipv6_filter;
import dev.verbsbench.bindings.generated.ibv_flow_spec_eth;
import dev.verbsbench.bindings.generated.ibv_flow_spec_ipv4;
import dev.verbsbench.bindings.generated.ibv_flow_spec_ipv6;
import dev.verbsbench.bindings.generated.ibv_flow_spec_tcp_udp;
import dev.verbsbench.bindings.generated.ibv_flow_tcp_udp_filter;
import java.lang.foreign.Arena;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.InetAddress;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Writes a {@link FlowSpec} as its C struct. All of those hold a type, a size, a value and a mask in network order. */
final class SpecEncoding {
    private static final ValueLayout.OfShort NETWORK_SHORT = JAVA_SHORT.withOrder(ByteOrder.BIG_ENDIAN);
    private static final int WHOLE = 0xffff;
    private static final int VLAN_ID = 0x0fff;

    private final MemorySegment struct;
    private final MemorySegment value;
    private final MemorySegment mask;

    private SpecEncoding(GroupLayout layout, int type) {
        struct = Arena.ofAuto().allocate(layout);
        ibv_flow_spec_eth.type(struct, type);
        ibv_flow_spec_eth.size(struct, (short) layout.byteSize());
        value = struct.asSlice(layout.byteOffset(PathElement.groupElement("val")));
        mask = struct.asSlice(layout.byteOffset(PathElement.groupElement("mask")));
    }

    static MemorySegment of(FlowSpec spec) {
        SpecEncoding encoding = switch (spec) {
            case FlowSpec.Ethernet ethernet ->
                new SpecEncoding(ibv_flow_spec_eth.layout(), Rdma.IBV_FLOW_SPEC_ETH())
                        .mac(ibv_flow_eth_filter.src_mac$offset(), ethernet.source())
                        .mac(ibv_flow_eth_filter.dst_mac$offset(), ethernet.destination())
                        .number(ibv_flow_eth_filter.ether_type$offset(), ethernet.etherType(), WHOLE)
                        .number(ibv_flow_eth_filter.vlan_tag$offset(), ethernet.vlan(), VLAN_ID);
            case FlowSpec.Ipv4 ip ->
                new SpecEncoding(ibv_flow_spec_ipv4.layout(), Rdma.IBV_FLOW_SPEC_IPV4())
                        .ip(ibv_flow_ipv4_filter.src_ip$offset(), ip.source())
                        .ip(ibv_flow_ipv4_filter.dst_ip$offset(), ip.destination());
            case FlowSpec.Ipv6 ip ->
                new SpecEncoding(ibv_flow_spec_ipv6.layout(), Rdma.IBV_FLOW_SPEC_IPV6())
                        .ip(ibv_flow_ipv6_filter.src_ip$offset(), ip.source())
                        .ip(ibv_flow_ipv6_filter.dst_ip$offset(), ip.destination());
            case FlowSpec.Udp udp -> ports(Rdma.IBV_FLOW_SPEC_UDP(), udp.source(), udp.destination());
            case FlowSpec.Tcp tcp -> ports(Rdma.IBV_FLOW_SPEC_TCP(), tcp.source(), tcp.destination());
        };
        return encoding.struct;
    }

    private static SpecEncoding ports(int type, @Nullable Integer source, @Nullable Integer destination) {
        return new SpecEncoding(ibv_flow_spec_tcp_udp.layout(), type)
                .number(ibv_flow_tcp_udp_filter.src_port$offset(), source, WHOLE)
                .number(ibv_flow_tcp_udp_filter.dst_port$offset(), destination, WHOLE);
    }

    private SpecEncoding mac(long field, @Nullable MacAddress address) {
        return address == null ? this : bytes(field, address.toBytes());
    }

    private SpecEncoding ip(long field, @Nullable InetAddress address) {
        return address == null ? this : bytes(field, address.getAddress());
    }

    private SpecEncoding bytes(long field, byte[] wanted) {
        value.asSlice(field).copyFrom(MemorySegment.ofArray(wanted));
        mask.asSlice(field, wanted.length).fill((byte) -1);
        return this;
    }

    private SpecEncoding number(long field, @Nullable Integer wanted, int bits) {
        if (wanted != null) {
            value.set(NETWORK_SHORT, field, wanted.shortValue());
            mask.set(NETWORK_SHORT, field, (short) bits);
        }
        return this;
    }
}
