package dev.verbsbench.bench.olderjdk;

import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for {@code MemoryLayout} and all its subtypes.
 *
 * @param carrier the Java type of a value, and {@code void} for any other layout
 * @param byteSize its size
 * @param byteAlignment its alignment
 * @param name empty if it has none
 * @param offset its place in the struct that it is a member of
 * @param parts a group's members, or what a pointer points to
 */
public record StandInLayout(
        Class<?> carrier, long byteSize, long byteAlignment, String name, long offset, List<StandInLayout> parts) {
    public static final StandInLayout JAVA_BOOLEAN = of(boolean.class, 1, 1);
    public static final StandInLayout JAVA_BYTE = of(byte.class, 1, 1);
    public static final StandInLayout JAVA_SHORT = of(short.class, 2, 2);
    public static final StandInLayout JAVA_INT = of(int.class, 4, 4);
    public static final StandInLayout JAVA_INT_UNALIGNED = of(int.class, 4, 1);
    public static final StandInLayout JAVA_LONG = of(long.class, 8, 8);
    public static final StandInLayout JAVA_LONG_UNALIGNED = of(long.class, 8, 1);
    public static final StandInLayout JAVA_FLOAT = of(float.class, 4, 4);
    public static final StandInLayout JAVA_DOUBLE = of(double.class, 8, 8);
    public static final StandInLayout ADDRESS = of(StandInSegment.class, 8, 8);

    /** Stands in for {@code MemoryLayout.PathElement}. */
    public record PathElement(String name) {
        public static PathElement groupElement(String name) {
            return new PathElement(name);
        }

        public static PathElement sequenceElement() {
            return new PathElement("[]");
        }
    }

    private static StandInLayout of(Class<?> carrier, long size, long alignment) {
        return new StandInLayout(carrier, size, alignment, "", 0, List.of());
    }

    public static StandInLayout paddingLayout(long size) {
        return of(void.class, size, 1);
    }

    public static StandInLayout sequenceLayout(long count, StandInLayout element) {
        return of(void.class, Math.multiplyExact(count, element.byteSize), element.byteAlignment);
    }

    public static StandInLayout structLayout(StandInLayout... members) {
        return group(members, true);
    }

    public static StandInLayout unionLayout(StandInLayout... members) {
        return group(members, false);
    }

    private static StandInLayout group(StandInLayout[] members, boolean isStruct) {
        List<StandInLayout> placed = new ArrayList<>();
        long size = 0;
        long alignment = 1;
        for (StandInLayout member : members) {
            long offset = isStruct ? size : 0;
            placed.add(new StandInLayout(
                    member.carrier, member.byteSize, member.byteAlignment, member.name, offset, member.parts));
            size = Math.max(size, offset + member.byteSize);
            alignment = Math.max(alignment, member.byteAlignment);
        }
        return new StandInLayout(void.class, size, alignment, "", 0, placed);
    }

    public StandInLayout withName(String text) {
        return new StandInLayout(carrier, byteSize, byteAlignment, text, offset, parts);
    }

    public StandInLayout withTargetLayout(StandInLayout target) {
        return new StandInLayout(carrier, byteSize, byteAlignment, name, offset, List.of(target));
    }

    long targetSize() {
        return parts.isEmpty() ? 0 : parts.get(0).byteSize;
    }

    public StandInLayout select(PathElement... path) {
        StandInLayout found = this;
        for (PathElement step : path) {
            found = found.parts.stream()
                    .filter(member -> member.name.equals(step.name))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException(name + " has no member " + step.name));
        }
        return found;
    }

    public long byteOffset(PathElement... path) {
        StandInLayout found = this;
        long sum = 0;
        for (PathElement step : path) {
            found = found.select(step);
            sum += found.offset;
        }
        return sum;
    }

    /** jextract's classes make one for each array. None can be made here, and the test refuses code that would use it. */
    public @Nullable VarHandle varHandle(PathElement... path) {
        return null;
    }
}
