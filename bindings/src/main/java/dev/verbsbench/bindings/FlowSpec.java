package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_flow_eth_filter;
import dev.verbsbench.bindings.generated.ibv_flow_ipv4_filter;
import dev.verbsbench.bindings.generated.ibv_flow_ipv6_filter;
import dev.verbsbench.bindings.generated.ibv_flow_spec_eth;
import dev.verbsbench.bindings.generated.ibv_flow_spec_ipv4;
import dev.verbsbench.bindings.generated.ibv_flow_spec_ipv6;
import dev.verbsbench.bindings.generated.ibv_flow_spec_tcp_udp;
import dev.verbsbench.bindings.generated.ibv_flow_tcp_udp_filter;
import java.lang.foreign.MemorySegment;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What one header of a frame must hold: an {@code ibv_flow_spec}. A field is matched whole, and null matches anything. A
 * value that the header cannot hold is refused.
 */
public final class FlowSpec {
    private final byte[] struct;
    private final String text;

    private FlowSpec(SpecEncoding encoding) {
        struct = encoding.toBytes();
        text = encoding.toString();
    }

    /** The Ethernet header. The type is that behind any VLAN tag, and the VLAN ID comes without the priority. */
    public static FlowSpec ethernet(
            @Nullable MacAddress source,
            @Nullable MacAddress destination,
            @Nullable Integer etherType,
            @Nullable Integer vlan) {
        return new FlowSpec(new SpecEncoding("Ethernet", ibv_flow_spec_eth.layout(), Rdma.IBV_FLOW_SPEC_ETH())
                .mac("from", ibv_flow_eth_filter.src_mac$offset(), source)
                .mac("to", ibv_flow_eth_filter.dst_mac$offset(), destination)
                .number("EtherType", ibv_flow_eth_filter.ether_type$offset(), etherType, 16)
                .number("VLAN ID", ibv_flow_eth_filter.vlan_tag$offset(), vlan, 12));
    }

    /** Every frame for this address. */
    public static FlowSpec ethernetTo(MacAddress destination) {
        return ethernet(null, destination, null, null);
    }

    /** An IPv4 header. */
    public static FlowSpec ipv4(@Nullable Inet4Address source, @Nullable Inet4Address destination) {
        return new FlowSpec(new SpecEncoding("IPv4", ibv_flow_spec_ipv4.layout(), Rdma.IBV_FLOW_SPEC_IPV4())
                .ip("from", ibv_flow_ipv4_filter.src_ip$offset(), source)
                .ip("to", ibv_flow_ipv4_filter.dst_ip$offset(), destination));
    }

    /** An IPv6 header. */
    public static FlowSpec ipv6(@Nullable Inet6Address source, @Nullable Inet6Address destination) {
        return new FlowSpec(new SpecEncoding("IPv6", ibv_flow_spec_ipv6.layout(), Rdma.IBV_FLOW_SPEC_IPV6())
                .ip("from", ibv_flow_ipv6_filter.src_ip$offset(), source)
                .ip("to", ibv_flow_ipv6_filter.dst_ip$offset(), destination));
    }

    /** A UDP header with these ports. */
    public static FlowSpec udp(@Nullable Integer source, @Nullable Integer destination) {
        return ports("UDP", Rdma.IBV_FLOW_SPEC_UDP(), source, destination);
    }

    /** A TCP header with these ports. */
    public static FlowSpec tcp(@Nullable Integer source, @Nullable Integer destination) {
        return ports("TCP", Rdma.IBV_FLOW_SPEC_TCP(), source, destination);
    }

    private static FlowSpec ports(String header, int type, @Nullable Integer source, @Nullable Integer destination) {
        return new FlowSpec(new SpecEncoding(header, ibv_flow_spec_tcp_udp.layout(), type)
                .number("source port", ibv_flow_tcp_udp_filter.src_port$offset(), source, 16)
                .number("destination port", ibv_flow_tcp_udp_filter.dst_port$offset(), destination, 16));
    }

    MemorySegment struct() {
        return MemorySegment.ofArray(struct);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FlowSpec spec && Arrays.equals(struct, spec.struct);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(struct);
    }

    @Override
    public String toString() {
        return text;
    }
}
