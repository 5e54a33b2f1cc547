package dev.verbsbench.bench.ethernet;

import dev.verbsbench.bindings.FlowSpec;
import dev.verbsbench.bindings.HashField;
import dev.verbsbench.bindings.MacAddress;
import dev.verbsbench.bindings.Steering;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The headers of one flow's frames: what a sender writes, and what a receiver's rule matches.
 *
 * @param source the sender
 * @param destination the receiver
 * @param vlan the tag, if there is one
 * @param etherType the type of a frame without IP; null for the experimental one, which a rule then does not ask for
 * @param ip the IP header, if there is one
 * @param ports the header behind that, if there is one
 */
public record Headers(
        MacAddress source,
        MacAddress destination,
        @Nullable Vlan vlan,
        @Nullable Integer etherType,
        @Nullable Ip ip,
        @Nullable Ports ports) {
    /** The checksum that ends a frame. A size counts it, and the NIC adds and removes it. */
    public static final int CRC = 4;

    /** Ethernet's smallest frame. */
    public static final int SMALLEST = 64;

    /** Ethernet's largest frame without a tag. */
    public static final int STANDARD = 1518;

    /** IEEE 802's first type for local experiments. */
    private static final int EXPERIMENTAL_TYPE = 0x88b5;

    /** RFC 3692's first protocol for experiments. */
    private static final int EXPERIMENTAL_PROTOCOL = 253;

    private static final int NO_NEXT_HEADER = 59;
    private static final int TCP = 6;
    private static final int UDP = 17;

    /**
     * An 802.1Q tag.
     *
     * @param id the VLAN
     * @param priority its PCP
     */
    public record Vlan(int id, int priority) {}

    /**
     * An IPv4 or IPv6 header.
     *
     * @param source the sender
     * @param destination the receiver, of the same family
     * @param tos the type of service, or traffic class
     * @param hops the time to live, or hop limit
     */
    public record Ip(InetAddress source, InetAddress destination, int tos, int hops) {
        boolean isV4() {
            return source instanceof Inet4Address;
        }
    }

    /**
     * A UDP or TCP header.
     *
     * @param tcp which of the two
     * @param source the sender's port
     * @param destination the receiver's port
     */
    public record Ports(boolean tcp, int source, int destination) {}

    /** An Ethernet header alone. */
    public static Headers plain(MacAddress source, MacAddress destination) {
        return new Headers(source, destination, null, null, null, null);
    }

    /** Flow {@code n} adds {@code n} to both ports. */
    public Headers flow(int n) {
        Ports moved = ports == null ? null : new Ports(ports.tcp, ports.source + n, ports.destination + n);
        return new Headers(source, destination, vlan, etherType, ip, moved);
    }

    /** These frames after MAC forwarding, which leaves the other headers alone. */
    @SuppressWarnings("ArgumentSelectionDefectChecker") // Swapping them is the job.
    public Headers forwarded() {
        return new Headers(destination, source, vlan, etherType, ip, ports);
    }

    /** The frames that the other end sends. */
    @SuppressWarnings("ArgumentSelectionDefectChecker") // Swapping them is the job.
    public Headers reversed() {
        return new Headers(
                destination,
                source,
                vlan,
                etherType,
                ip == null ? null : new Ip(ip.destination, ip.source, ip.tos, ip.hops),
                ports == null ? null : new Ports(ports.tcp, ports.destination, ports.source));
    }

    /** The size of the smallest frame that holds them. */
    public int smallest() {
        int network = ip == null ? 0 : ip.isV4() ? 20 : 40;
        int transport = ports == null ? 0 : ports.tcp ? 20 : 8;
        return Math.max(SMALLEST, (vlan == null ? 14 : 18) + network + transport + CRC);
    }

    /** A rule for these frames. As in perftest it ignores the source MAC, which a router would change. */
    public Steering steering() {
        List<FlowSpec> specs = new ArrayList<>();
        specs.add(FlowSpec.ethernet(null, destination, etherType, vlan == null ? null : vlan.id));
        if (ip != null) {
            specs.add(
                    ip.isV4()
                            ? FlowSpec.ipv4((Inet4Address) ip.source, (Inet4Address) ip.destination)
                            : FlowSpec.ipv6((Inet6Address) ip.source, (Inet6Address) ip.destination));
        }
        if (ports != null) {
            specs.add(
                    ports.tcp
                            ? FlowSpec.tcp(ports.source, ports.destination)
                            : FlowSpec.udp(ports.source, ports.destination));
        }
        return Steering.matching(specs.toArray(FlowSpec[]::new));
    }

    /** What receive-side scaling hashes: the addresses and the ports, as far as these frames have them. */
    public Set<HashField> hashFields() {
        Set<HashField> fields = EnumSet.noneOf(HashField.class);
        if (ip != null) {
            fields.add(ip.isV4() ? HashField.SRC_IPV4 : HashField.SRC_IPV6);
            fields.add(ip.isV4() ? HashField.DST_IPV4 : HashField.DST_IPV6);
        }
        if (ports != null) {
            fields.add(ports.tcp ? HashField.SRC_PORT_TCP : HashField.SRC_PORT_UDP);
            fields.add(ports.tcp ? HashField.DST_PORT_TCP : HashField.DST_PORT_UDP);
        }
        return fields;
    }

    /** The bytes to post for a frame of {@code size}. Each byte of the payload is the low byte of its offset in the frame. */
    public byte[] frame(int size) {
        ByteBuffer frame = ByteBuffer.allocate(size - CRC);
        for (int i = 0; i < frame.capacity(); i++) {
            frame.put(i, (byte) i);
        }
        frame.put(destination.toBytes()).put(source.toBytes());
        if (vlan != null) {
            frame.putShort((short) 0x8100).putShort((short) (vlan.priority << 13 | vlan.id));
        }
        if (ip == null) {
            frame.putShort(
                    Objects.requireNonNullElse(etherType, EXPERIMENTAL_TYPE).shortValue());
            return frame.array();
        }
        int none = ip.isV4() ? EXPERIMENTAL_PROTOCOL : NO_NEXT_HEADER;
        int protocol = ports == null ? none : ports.tcp ? TCP : UDP;
        if (ip.isV4()) {
            putIpv4(frame.putShort((short) 0x0800).slice(), ip, protocol);
            frame.position(frame.position() + 20);
        } else {
            putIpv6(frame.putShort((short) 0x86dd), ip, protocol);
        }
        if (ports != null) {
            putPorts(frame.slice(), ip, ports);
        }
        return frame.array();
    }

    private static void putIpv4(ByteBuffer packet, Ip ip, int protocol) {
        packet.put((byte) 0x45).put((byte) ip.tos).putShort((short) packet.capacity());
        // RFC 6864 allows a constant ID in a datagram that may not be fragmented.
        packet.putShort((short) 0).putShort((short) 0x4000);
        packet.put((byte) ip.hops).put((byte) protocol).putShort((short) 0);
        packet.put(ip.source.getAddress()).put(ip.destination.getAddress());
        packet.putShort(10, checksum(sum(packet.slice(0, 20))));
    }

    private static void putIpv6(ByteBuffer frame, Ip ip, int protocol) {
        int payload = frame.remaining() - 40;
        frame.putInt(6 << 28 | ip.tos << 20).putShort((short) payload);
        frame.put((byte) protocol).put((byte) ip.hops);
        frame.put(ip.source.getAddress()).put(ip.destination.getAddress());
    }

    private static void putPorts(ByteBuffer segment, Ip ip, Ports ports) {
        segment.putShort((short) ports.source).putShort((short) ports.destination);
        if (ports.tcp) {
            // Both sequence numbers, then five words of header with ACK set, and the window.
            segment.putLong(0).putShort((short) 0x5010).putShort((short) 8192).putInt(0);
        } else {
            segment.putShort((short) segment.capacity()).putShort((short) 0);
        }
        long pseudoHeader = sum(ByteBuffer.wrap(ip.source.getAddress()))
                + sum(ByteBuffer.wrap(ip.destination.getAddress()))
                + (ports.tcp ? TCP : UDP)
                + segment.capacity();
        short checksum = checksum(pseudoHeader + sum(segment));
        // To UDP a zero means that there is no checksum.
        segment.putShort(ports.tcp ? 16 : 6, checksum == 0 && !ports.tcp ? -1 : checksum);
    }

    private static long sum(ByteBuffer bytes) {
        long sum = 0;
        for (int i = 0; i < bytes.capacity(); i++) {
            sum += Byte.toUnsignedLong(bytes.get(i)) << (i % 2 == 0 ? 8 : 0);
        }
        return sum;
    }

    /** RFC 1071. */
    private static short checksum(long sum) {
        long folded = sum;
        while (folded >>> 16 != 0) {
            folded = (folded & 0xffff) + (folded >>> 16);
        }
        return (short) ~folded;
    }
}
