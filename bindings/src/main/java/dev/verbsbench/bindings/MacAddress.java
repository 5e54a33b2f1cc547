package dev.verbsbench.bindings;

import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * An Ethernet address.
 *
 * @param bits the six bytes, big-endian, in the low 48 bits
 */
public record MacAddress(long bits) {
    /** Refuses a value that has more than 48 bits. */
    public MacAddress {
        if (bits >>> 48 != 0) {
            throw new IllegalArgumentException("a MAC address has 48 bits, unlike 0x" + Long.toHexString(bits));
        }
    }

    /** Reads six pairs of hex digits with colons between them. */
    public static MacAddress parse(String text) {
        if (!text.matches("\\p{XDigit}{2}(:\\p{XDigit}{2}){5}")) {
            throw new IllegalArgumentException("'" + text + "' is no MAC address; write it as 02:00:00:00:00:01");
        }
        return new MacAddress(HexFormat.fromHexDigitsToLong(text.replace(":", "")));
    }

    /** Where the frames of an IP multicast group go, by RFC 1112 and RFC 2464. */
    public static MacAddress ofGroup(InetAddress group) {
        if (!group.isMulticastAddress()) {
            throw new IllegalArgumentException(group.getHostAddress() + " is no multicast group");
        }
        byte[] raw = group.getAddress();
        long low = Integer.toUnsignedLong(ByteBuffer.wrap(raw).getInt(raw.length - Integer.BYTES));
        return new MacAddress(raw.length == 4 ? 0x0100_5e00_0000L | (low & 0x7f_ffff) : 0x3333_0000_0000L | low);
    }

    /** Whether this names a group, as the broadcast address also does. */
    public boolean isMulticast() {
        return (bits >>> 40 & 1) != 0;
    }

    /** The six bytes in wire order. */
    public byte[] toBytes() {
        return Arrays.copyOfRange(ByteBuffer.allocate(Long.BYTES).putLong(bits).array(), 2, Long.BYTES);
    }

    @Override
    public String toString() {
        return HexFormat.ofDelimiter(":").formatHex(toBytes());
    }
}
