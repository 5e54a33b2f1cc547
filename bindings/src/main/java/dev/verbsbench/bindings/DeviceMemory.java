package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.ibv_dm;
import dev.verbsbench.bindings.generated.verbs_context;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;

/** An {@code ibv_dm}: memory on the device, which the host reaches only by copying. Devices may ask for multiples of 4. */
public final class DeviceMemory extends Resource {
    private final Device device;
    private final long size;

    DeviceMemory(Device device, long dm, long size) {
        super(dm, List.of(device));
        this.device = device;
        this.size = size;
    }

    Device device() {
        return device;
    }

    /** The size in bytes. */
    public long size() {
        return size;
    }

    /** {@code ibv_memcpy_to_dm}: copies all of {@code source} to {@code offset}. */
    public void copyFrom(HostMemory source, long offset) {
        long length = source.segment().byteSize();
        copy(
                "ibv_memcpy_to_dm",
                ibv_dm.memcpy_to_dm$offset(),
                offset,
                length,
                nativeHandle(),
                offset,
                source.bufferAddress());
    }

    /** {@code ibv_memcpy_from_dm}: fills all of {@code target} from {@code offset}. */
    public void copyTo(HostMemory target, long offset) {
        long length = target.segment().byteSize();
        copy(
                "ibv_memcpy_from_dm",
                ibv_dm.memcpy_from_dm$offset(),
                offset,
                length,
                target.bufferAddress(),
                nativeHandle(),
                offset);
    }

    private void copy(String call, long slot, long offset, long length, long first, long second, long third) {
        Objects.checkFromIndexSize(offset, length, size);
        String values = device.name() + ", " + length + " bytes at " + offset;
        Verbs.check(call, DataPath.functionAt(nativeHandle() + slot), values, first, second, third, length);
    }

    @Override
    void destroy(long open) {
        MemorySegment free = device.requireExtension("ibv_free_dm", verbs_context.free_dm$offset(), device.name());
        Verbs.check("ibv_free_dm", free, device.name(), open);
    }
}
