package dev.verbsbench.bindings;

import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/**
 * A 128-bit global identifier.
 *
 * @param high the first eight bytes, big-endian: the subnet prefix
 * @param low the last eight bytes, big-endian: the interface identifier
 */
public record Gid(long high, long low) {
    /** Reads 16 bytes in wire order. */
    public static Gid of(byte[] raw) {
        ByteBuffer bytes = ByteBuffer.wrap(raw);
        return new Gid(bytes.getLong(), bytes.getLong());
    }

    /** The GID that RoCE derives from an IP address. */
    public static Gid of(InetAddress address) {
        byte[] raw = address.getAddress();
        return raw.length == 4
                ? new Gid(
                        0,
                        0xffffL << 32
                                | Integer.toUnsignedLong(ByteBuffer.wrap(raw).getInt()))
                : of(raw);
    }

    /** The 16 bytes in wire order. */
    public byte[] toBytes() {
        return ByteBuffer.allocate(16).putLong(high).putLong(low).array();
    }

    /** Whether this holds an IPv4 address. */
    public boolean isIpv4() {
        return high == 0 && low >>> 32 == 0xffff;
    }

    /** Whether this is in fe80::/10 or 169.254/16, and so is not routed. */
    public boolean isLinkLocal() {
        return isIpv4() ? (low >>> 16 & 0xffff) == 0xa9fe : high >>> 54 == 0xfe80 >>> 6;
    }

    @Override
    public String toString() {
        if (isIpv4()) {
            return "::ffff:" + (low >>> 24 & 255) + "." + (low >>> 16 & 255) + "." + (low >>> 8 & 255) + "."
                    + (low & 255);
        }
        return HexFormat.of().formatHex(toBytes()).replaceAll("(.{4})(?!$)", "$1:");
    }
}
