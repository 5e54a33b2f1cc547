package dev.verbsbench.bindings;

import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.verbsbench.bindings.generated.ibv_flow_spec_eth;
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

    private final MemorySegment struct;
    private final MemorySegment value;
    private final MemorySegment mask;
    private final StringBuilder text;

    SpecEncoding(String header, GroupLayout layout, int type) {
        text = new StringBuilder(header);
        struct = Arena.ofAuto().allocate(layout);
        ibv_flow_spec_eth.type(struct, type);
        ibv_flow_spec_eth.size(struct, (short) layout.byteSize());
        value = struct.asSlice(layout.byteOffset(PathElement.groupElement("val")));
        mask = struct.asSlice(layout.byteOffset(PathElement.groupElement("mask")));
    }

    SpecEncoding mac(String name, long field, @Nullable MacAddress address) {
        return address == null ? this : bytes(field, address.toBytes()).named(name, address);
    }

    SpecEncoding ip(String name, long field, @Nullable InetAddress address) {
        return address == null ? this : bytes(field, address.getAddress()).named(name, address.getHostAddress());
    }

    /** For the low {@code bits} of a 16-bit field. */
    SpecEncoding number(String name, long field, @Nullable Integer wanted, int bits) {
        if (wanted == null) {
            return this;
        }
        int most = (1 << bits) - 1;
        if (wanted < 0 || wanted > most) {
            throw new IllegalArgumentException("the " + name + " is from 0 to " + most + ", not " + wanted);
        }
        value.set(NETWORK_SHORT, field, wanted.shortValue());
        mask.set(NETWORK_SHORT, field, (short) most);
        return named(name, wanted);
    }

    private SpecEncoding bytes(long field, byte[] wanted) {
        value.asSlice(field).copyFrom(MemorySegment.ofArray(wanted));
        mask.asSlice(field, wanted.length).fill((byte) -1);
        return this;
    }

    private SpecEncoding named(String name, Object wanted) {
        text.append(' ').append(name).append(' ').append(wanted);
        return this;
    }

    byte[] toBytes() {
        return struct.toArray(ValueLayout.JAVA_BYTE);
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
