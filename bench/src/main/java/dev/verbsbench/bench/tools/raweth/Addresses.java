package dev.verbsbench.bench.tools.raweth;

import static dev.verbsbench.bench.tools.raweth.RawEthOptions.require;
import static dev.verbsbench.bench.tools.raweth.RawEthOptions.requireRange;

import dev.verbsbench.bench.ethernet.Headers;
import dev.verbsbench.bindings.MacAddress;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say what is in the headers. As in perftest, -B and -E name this end and the other, and -j, -J, -k and -K the client and the server. */
final class Addresses {
    /** Stands for an address that no rule matches and no frame carries. */
    private static final MacAddress UNUSED = new MacAddress(0);

    @Option(
            names = {"-B", "--source_mac", "--local_mac"},
            paramLabel = "MAC",
            description = "This end's address.")
    @Nullable
    MacAddress localMac;

    @Option(
            names = {"-E", "--dest_mac", "--remote_mac"},
            paramLabel = "MAC",
            description = "The other end's address.")
    @Nullable
    MacAddress remoteMac;

    @Option(
            names = {"-j", "--source_ip"},
            paramLabel = "IP",
            description = "The client's IPv4 or IPv6 address, on both ends.")
    @Nullable
    InetAddress clientIp;

    @Option(
            names = {"-J", "--dest_ip"},
            paramLabel = "IP",
            description = "The server's address, or the multicast group, on both ends.")
    @Nullable
    InetAddress serverIp;

    @Option(
            names = {"-k", "--source_port"},
            paramLabel = "N",
            description = "The client's UDP or TCP port, on both ends.")
    @Nullable
    Integer clientPort;

    @Option(
            names = {"-K", "--dest_port"},
            paramLabel = "N",
            description = "The server's port, on both ends.")
    @Nullable
    Integer serverPort;

    @Option(names = "--local_ip", paramLabel = "IP", description = "-j on a client, -J on a server.")
    @Nullable
    InetAddress localIp;

    @Option(names = "--remote_ip", paramLabel = "IP", description = "-J on a client, -j on a server.")
    @Nullable
    InetAddress remoteIp;

    @Option(names = "--local_port", paramLabel = "N", description = "-k on a client, -K on a server.")
    @Nullable
    Integer localPort;

    @Option(names = "--remote_port", paramLabel = "N", description = "-K on a client, -k on a server.")
    @Nullable
    Integer remotePort;

    @Option(names = "--tcp", description = "TCP headers in place of UDP.")
    boolean tcp;

    @Option(names = "--raw_ipv6", description = "Insist on IPv6, which the addresses already say.")
    boolean ipv6;

    @Option(
            names = {"-T", "--tos"},
            paramLabel = "N",
            description = "The type of service or traffic class (default: 0).")
    int tos;

    @Option(
            names = {"-L", "--hop_limit"},
            paramLabel = "N",
            description = "The time to live or hop limit (default: ${DEFAULT-VALUE}).")
    int hops = 64;

    @Option(
            names = {"-Y", "--ethertype"},
            paramLabel = "0xXXXX",
            description = "The type of frames without IP (default: send 0x88b5, receive any).")
    @Nullable
    Integer etherType;

    @Option(names = "--vlan_en", description = "Tag the frames.")
    boolean tagged;

    @Option(names = "--vlan_id", paramLabel = "N", description = "Tag them with this VLAN (default: 1).")
    @Nullable
    Integer vlanId;

    @Option(names = "--vlan_pcp", paramLabel = "N", description = "Tag them with this priority (default: 0).")
    @Nullable
    Integer vlanPriority;

    /** The headers of the first flow from the client to the server. */
    Headers toServer(RawEthOptions flags) {
        require(
                localMac != null || (flags.server && flags.listensToOthers()),
                "give this end's MAC address, as in -B 02:00:00:00:00:01");
        require(
                localMac == null || !localMac.isMulticast(),
                "-B " + localMac + " is a multicast address, which no end can have; --raw_mcast joins a group");
        MacAddress local = Objects.requireNonNullElse(localMac, UNUSED);
        MacAddress remote = Objects.requireNonNullElse(remoteMac, UNUSED);
        Headers.Ip ip = ip(flags.server);
        Headers.Ports ports = ports(flags);
        require(ports == null || ip != null, "UDP and TCP need IP addresses; add -j and -J");
        if (etherType != null) {
            require(ip == null, "IP sets the EtherType; leave -Y or the IP addresses out");
            require(etherType >= 0x600 && etherType <= 0xffff, "-Y takes an EtherType from 0x0600 to 0xffff");
        }
        if (flags.multicast) {
            require(remoteMac == null, "--raw_mcast takes the destination from the group; leave -E out");
            return new Headers(flags.server ? UNUSED : local, group(ip), vlan(), etherType, ip, ports);
        }
        require(
                remoteMac != null || !flags.sendsItsOwn(),
                "give the other end's MAC address, as in -E 02:00:00:00:00:02");
        return new Headers(flags.server ? remote : local, flags.server ? local : remote, vlan(), etherType, ip, ports);
    }

    private static MacAddress group(Headers.@Nullable Ip ip) {
        if (ip == null || !ip.destination().isMulticastAddress()) {
            throw RawEthOptions.refusal(
                    "--raw_mcast needs the sender's address and a group, as in -j 192.0.2.1 -J 239.1.2.3");
        }
        return MacAddress.ofGroup(ip.destination());
    }

    private Headers.@Nullable Vlan vlan() {
        Headers.Vlan tag =
                new Headers.Vlan(Objects.requireNonNullElse(vlanId, 1), Objects.requireNonNullElse(vlanPriority, 0));
        requireRange("--vlan_id", tag.id(), 0, 4094);
        requireRange("--vlan_pcp", tag.priority(), 0, 7);
        return tagged || vlanId != null || vlanPriority != null ? tag : null;
    }

    private Headers.@Nullable Ip ip(boolean server) {
        InetAddress from = either("-j", clientIp, server ? remoteIp : localIp);
        InetAddress to = either("-J", serverIp, server ? localIp : remoteIp);
        requireRange("-T", tos, 0, 255);
        requireRange("-L", hops, 0, 255);
        require(!ipv6 || from instanceof Inet6Address, "--raw_ipv6 needs IPv6 addresses in -j and -J");
        if (from == null || to == null) {
            require(from == null && to == null, "an IP header needs both addresses; give -j and -J");
            return null;
        }
        require(from.getClass().equals(to.getClass()), "one address is IPv4 and the other IPv6; give two of a kind");
        return new Headers.Ip(from, to, tos, hops);
    }

    private Headers.@Nullable Ports ports(RawEthOptions flags) {
        Integer from = either("-k", clientPort, flags.server ? remotePort : localPort);
        Integer to = either("-K", serverPort, flags.server ? localPort : remotePort);
        if (from == null || to == null) {
            require(from == null && to == null && !tcp, "a UDP or TCP header needs both ports; give -k and -K");
            require(flags.flows == 1, "flows differ in their ports; add -k and -K");
            return null;
        }
        String each = flags.flows == 1 ? "" : "with " + flags.flows + " flows, ";
        requireRange(each + "-k", from, 0, 65536 - flags.flows);
        requireRange(each + "-K", to, 0, 65536 - flags.flows);
        return new Headers.Ports(tcp, from, to);
    }

    private static <T> @Nullable T either(String flag, @Nullable T byRole, @Nullable T bySide) {
        require(byRole == null || bySide == null, flag + " is also given by a --local or --remote flag; leave one out");
        return byRole == null ? bySide : byRole;
    }
}
