package dev.verbsbench.bindings;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.sockaddr_in;
import dev.verbsbench.bindings.generated.sockaddr_in6;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;

/** Converts between Java's socket addresses and {@code sockaddr}, whose port is big-endian. */
final class SocketAddresses {
    private SocketAddresses() {}

    static MemorySegment write(InetSocketAddress address, Arena arena) {
        if (address.isUnresolved()) {
            throw new IllegalArgumentException("the host name " + address.getHostString() + " is not resolved");
        }
        MemorySegment host = MemorySegment.ofArray(address.getAddress().getAddress());
        short port = Short.reverseBytes((short) address.getPort());
        if (address.getAddress() instanceof Inet6Address six) {
            MemorySegment struct = sockaddr_in6.allocate(arena);
            sockaddr_in6.sin6_family(struct, (short) Rdma.AF_INET6());
            sockaddr_in6.sin6_port(struct, port);
            sockaddr_in6.sin6_addr(struct).copyFrom(host);
            sockaddr_in6.sin6_scope_id(struct, six.getScopeId());
            return struct;
        }
        MemorySegment struct = sockaddr_in.allocate(arena);
        sockaddr_in.sin_family(struct, (short) Rdma.AF_INET());
        sockaddr_in.sin_port(struct, port);
        sockaddr_in.sin_addr(struct).copyFrom(host);
        return struct;
    }

    /** Reads room for a {@code sockaddr_in6}. An address that was never set reads as 0.0.0.0, port 0. */
    static InetSocketAddress read(long address) {
        MemorySegment struct = DataPath.MEMORY.asSlice(address, sockaddr_in6.sizeof());
        int port = Short.toUnsignedInt(Short.reverseBytes(sockaddr_in.sin_port(struct)));
        try {
            if (sockaddr_in.sin_family(struct) != Rdma.AF_INET6()) {
                return new InetSocketAddress(
                        InetAddress.getByAddress(sockaddr_in.sin_addr(struct).toArray(JAVA_BYTE)), port);
            }
            byte[] host = sockaddr_in6.sin6_addr(struct).toArray(JAVA_BYTE);
            int scope = sockaddr_in6.sin6_scope_id(struct);
            return new InetSocketAddress(
                    scope == 0 ? InetAddress.getByAddress(host) : Inet6Address.getByAddress(null, host, scope), port);
        } catch (UnknownHostException e) {
            throw new AssertionError("4 or 16 bytes are an address", e);
        }
    }

    static String describe(InetSocketAddress address) {
        return address.getHostString() + " port " + address.getPort();
    }
}
