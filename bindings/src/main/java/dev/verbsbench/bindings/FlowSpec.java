package dev.verbsbench.bindings;

import java.net.Inet4Address;
import java.net.Inet6Address;
import org.jspecify.annotations.Nullable;

/** What one header of a frame must hold: an {@code ibv_flow_spec}. A field is matched whole, and null matches anything. */
public sealed interface FlowSpec {
    /**
     * The Ethernet header.
     *
     * @param source the sender
     * @param destination the receiver
     * @param etherType the type of the payload, behind any VLAN tag
     * @param vlan the VLAN ID, without the priority
     */
    record Ethernet(
            @Nullable MacAddress source,
            @Nullable MacAddress destination,
            @Nullable Integer etherType,
            @Nullable Integer vlan)
            implements FlowSpec {
        /** Refuses values that the header cannot hold. */
        public Ethernet {
            requireBits("an EtherType", etherType, 16);
            requireBits("a VLAN ID", vlan, 12);
        }

        /** Every frame for this address. */
        public static Ethernet to(MacAddress destination) {
            return new Ethernet(null, destination, null, null);
        }
    }

    /**
     * An IPv4 header.
     *
     * @param source the sender
     * @param destination the receiver
     */
    record Ipv4(@Nullable Inet4Address source, @Nullable Inet4Address destination) implements FlowSpec {}

    /**
     * An IPv6 header.
     *
     * @param source the sender
     * @param destination the receiver
     */
    record Ipv6(@Nullable Inet6Address source, @Nullable Inet6Address destination) implements FlowSpec {}

    /**
     * A UDP header.
     *
     * @param source the sender's port
     * @param destination the receiver's port
     */
    record Udp(@Nullable Integer source, @Nullable Integer destination) implements FlowSpec {
        /** Refuses values that the header cannot hold. */
        public Udp {
            requireBits("a port", source, 16);
            requireBits("a port", destination, 16);
        }
    }

    /**
     * A TCP header.
     *
     * @param source the sender's port
     * @param destination the receiver's port
     */
    record Tcp(@Nullable Integer source, @Nullable Integer destination) implements FlowSpec {
        /** Refuses values that the header cannot hold. */
        public Tcp {
            requireBits("a port", source, 16);
            requireBits("a port", destination, 16);
        }
    }

    private static void requireBits(String what, @Nullable Integer value, int bits) {
        if (value != null && value >>> bits != 0) {
            throw new IllegalArgumentException(what + " is from 0 to " + ((1 << bits) - 1) + ", not " + value);
        }
    }
}
