package dev.verbsbench.bench.tools.pingpong;

import dev.verbsbench.bindings.Access;
import dev.verbsbench.bindings.DeviceAttributes;
import dev.verbsbench.bindings.DeviceMemory;
import dev.verbsbench.bindings.HostMemory;
import dev.verbsbench.bindings.MemoryRegion;
import dev.verbsbench.bindings.Operation;
import dev.verbsbench.bindings.ProtectionDomain;
import dev.verbsbench.bindings.Transport;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Owner;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The registered buffer. Each end sends what it last received, from offset 0, so a byte that is damaged in any exchange
 * stays damaged to the last. Under -c that buffer starts with bytes that fail the check, and the client's first message
 * comes from a second one.
 */
final class PingpongBuffer {
    private static final int PAGE = 4096;
    private static final int SCATTERED_BYTES = 64;
    private static final byte FILL = 0x7b;
    private static final byte UNWRITTEN = (byte) ~FILL;

    private final int size;
    private final long firstMessage;
    private final HostMemory memory;
    private final @Nullable DeviceMemory onDevice;
    private final MemoryRegion region;

    PingpongBuffer(Owner owner, ProtectionDomain domain, PingpongOptions flags) {
        size = flags.size;
        // Device memory is copied in words of 4 bytes, and an empty region cannot be registered.
        long room = Math.ceilDiv(Math.max(size, 1), 4) * 4L;
        firstMessage = flags.check && flags.isClient() ? room : 0;
        long total = firstMessage + room;
        requireSupport(domain, flags, total);

        memory = owner.own(HostMemory.allocate(total));
        memory.segment().fill(flags.check ? UNWRITTEN : FILL);
        if (firstMessage != 0) {
            MemorySegment message = memory.segment().asSlice(firstMessage, size).fill(FILL);
            for (long page = 0; page < size; page += PAGE) {
                message.set(ValueLayout.JAVA_BYTE, page, (byte) 0);
            }
        }

        onDevice = flags.deviceMemory ? owner.own(domain.device().allocateDeviceMemory(total)) : null;
        if (onDevice != null) {
            onDevice.copyFrom(memory, 0);
            region = owner.own(domain.register(onDevice, Access.LOCAL_WRITE));
        } else if (flags.implicitPaging) {
            region = owner.own(domain.registerImplicit(memory, Access.LOCAL_WRITE));
        } else if (flags.explicitPaging) {
            region = owner.own(domain.register(memory, Access.LOCAL_WRITE, Access.ON_DEMAND));
        } else {
            region = owner.own(domain.register(memory, Access.LOCAL_WRITE));
        }
        if (flags.prefetch) {
            for (long offset = 0; offset < total; offset += room) {
                region.prefetch(offset, room);
            }
        }
    }

    private static void requireSupport(ProtectionDomain domain, PingpongOptions flags, long bytes) {
        String name = domain.device().name();
        DeviceAttributes device = domain.device().attributes();
        PingpongOptions.require(
                !flags.onDemand()
                        || (device.hasOnDemandPaging(Transport.RC, Operation.SEND)
                                && device.hasOnDemandReceive(Transport.RC)),
                name + " has no on-demand paging for RC sends and receives; leave out -o, -O and -P");
        PingpongOptions.require(
                !flags.implicitPaging || device.hasImplicitOnDemandPaging(),
                name + " has no implicit on-demand paging; use -o instead of -O");
        PingpongOptions.require(
                !flags.deviceMemory || device.maxDeviceMemory() != 0, name + " has no device memory; leave out -j");
        PingpongOptions.require(
                !flags.deviceMemory || bytes <= device.maxDeviceMemory(),
                name + " has " + device.maxDeviceMemory() + " bytes of device memory, and " + bytes
                        + " are needed; lower -s");
        // mlx5, the one provider with device memory, copies a small message from the completion to the receive's
        // address, which is 0 in device memory.
        PingpongOptions.require(
                !flags.deviceMemory
                        || flags.size > SCATTERED_BYTES
                        || name.equals(DeviceChoice.BUILTIN)
                        || "0".equals(System.getenv("MLX5_SCATTER_TO_CQE")),
                name + " cannot receive " + SCATTERED_BYTES
                        + " bytes or fewer in device memory; raise -s, or set MLX5_SCATTER_TO_CQE=0");
    }

    MemoryRegion region() {
        return region;
    }

    /** The offset that the first message is sent from. */
    long firstMessage() {
        return firstMessage;
    }

    /** The pages of the last message received that differ from what a client sends under -c. */
    List<Integer> invalidPages() {
        if (onDevice != null) {
            onDevice.copyTo(memory, 0);
        }
        byte[] page = new byte[PAGE];
        Arrays.fill(page, 1, PAGE, FILL);
        MemorySegment expected = MemorySegment.ofArray(page);
        return IntStream.range(0, Math.ceilDiv(size, PAGE))
                .filter(index -> {
                    long start = (long) index * PAGE;
                    long length = Math.min(PAGE, size - start);
                    return memory.segment().asSlice(start, length).mismatch(expected.asSlice(0, length)) != -1;
                })
                .boxed()
                .toList();
    }
}
