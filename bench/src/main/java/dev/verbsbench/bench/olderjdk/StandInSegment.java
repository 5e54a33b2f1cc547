package dev.verbsbench.bench.olderjdk;

import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for {@code MemorySegment}. It is a record because the JIT takes the fields of a constant record as constants.
 *
 * @param array null for native memory
 * @param start the address, or the offset from the array's header
 * @param byteSize its length
 */
public record StandInSegment(@Nullable Object array, long start, long byteSize) {
    public static final StandInSegment NULL = ofAddress(0);

    public static StandInSegment ofAddress(long address) {
        return new StandInSegment(null, address, 0);
    }

    public static StandInSegment ofArray(byte[] bytes) {
        return over(bytes, Byte.BYTES);
    }

    private static StandInSegment over(Object array, long elementSize) {
        return new StandInSegment(array, RawMemory.startOf(array), Array.getLength(array) * elementSize);
    }

    public long address() {
        return array == null ? start : start - RawMemory.startOf(array);
    }

    public StandInSegment reinterpret(long size) {
        return new StandInSegment(array, start, size);
    }

    public StandInSegment reinterpret(long size, StandInArena arena, @Nullable Consumer<StandInSegment> cleanup) {
        if (cleanup != null) {
            arena.onClose(() -> cleanup.accept(reinterpret(size)));
        }
        return reinterpret(size);
    }

    public StandInSegment asSlice(long offset) {
        return asSlice(offset, byteSize - offset);
    }

    public StandInSegment asSlice(long offset, long size) {
        return new StandInSegment(array, start + Objects.checkFromIndexSize(offset, size, byteSize), size);
    }

    private long at(long offset, StandInLayout value) {
        return start + Objects.checkIndex(offset, byteSize - value.byteSize() + 1);
    }

    public byte getByte(StandInLayout layout, long offset) {
        return RawMemory.getByte(array, at(offset, layout));
    }

    public short getShort(StandInLayout layout, long offset) {
        return RawMemory.getShort(array, at(offset, layout));
    }

    public int getInt(StandInLayout layout, long offset) {
        return RawMemory.getInt(array, at(offset, layout));
    }

    public long getLong(StandInLayout layout, long offset) {
        return RawMemory.getLong(array, at(offset, layout));
    }

    public StandInSegment getAddress(StandInLayout layout, long offset) {
        return ofAddress(getLong(layout, offset)).reinterpret(layout.targetSize());
    }

    public long getAtIndexLong(StandInLayout layout, long index) {
        return getLong(layout, index * Long.BYTES);
    }

    public void set(StandInLayout layout, long offset, byte value) {
        RawMemory.putByte(array, at(offset, layout), value);
    }

    public void set(StandInLayout layout, long offset, short value) {
        RawMemory.putShort(array, at(offset, layout), value);
    }

    public void set(StandInLayout layout, long offset, int value) {
        RawMemory.putInt(array, at(offset, layout), value);
    }

    public void set(StandInLayout layout, long offset, long value) {
        RawMemory.putLong(array, at(offset, layout), value);
    }

    public void set(StandInLayout layout, long offset, StandInSegment value) {
        set(layout, offset, value.address());
    }

    public void setAtIndex(StandInLayout layout, long index, long value) {
        set(layout, index * Long.BYTES, value);
    }

    public String getString(long offset) {
        long length = 0;
        while (getByte(StandInLayout.JAVA_BYTE, offset + length) != 0) {
            length++;
        }
        return new String(asSlice(offset, length).toArrayByte(StandInLayout.JAVA_BYTE), StandardCharsets.UTF_8);
    }

    public byte[] toArrayByte(StandInLayout layout) {
        byte[] bytes = new byte[Math.toIntExact(byteSize)];
        ofArray(bytes).copyFrom(this);
        return bytes;
    }

    public StandInSegment fill(byte value) {
        RawMemory.fill(array, start, byteSize, value);
        return this;
    }

    public StandInSegment copyFrom(StandInSegment source) {
        copy(source, 0, this, 0, source.byteSize);
        return this;
    }

    public static void copy(StandInSegment from, long fromOffset, StandInSegment to, long toOffset, long bytes) {
        RawMemory.copy(
                from.array, from.asSlice(fromOffset, bytes).start, to.array, to.asSlice(toOffset, bytes).start, bytes);
    }

    public static void copy(Object from, int index, StandInSegment to, StandInLayout element, long offset, int count) {
        long size = element.byteSize();
        copy(over(from, size), index * size, to, offset, count * size);
    }

    public long mismatch(StandInSegment other) {
        long common = Math.min(byteSize, other.byteSize);
        for (long i = 0; i < common; i++) {
            if (getByte(StandInLayout.JAVA_BYTE, i) != other.getByte(StandInLayout.JAVA_BYTE, i)) {
                return i;
            }
        }
        return byteSize == other.byteSize ? -1 : common;
    }

    public static long mismatch(StandInSegment a, long aFrom, long aTo, StandInSegment b, long bFrom, long bTo) {
        return a.asSlice(aFrom, aTo - aFrom).mismatch(b.asSlice(bFrom, bTo - bFrom));
    }
}
