package dev.verbsbench.bindings;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Constant handles for the calls through a device's operation tables. Pointers travel as {@code long}, which spares
 * the scope checks of segments; the owning objects check that they are open instead.
 */
@SuppressWarnings("restricted")
final class DataPath {
    /** All memory as one constant, so that the compiler folds its scope and type checks away. */
    static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private static final FunctionDescriptor THREE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG);
    private static final FunctionDescriptor ONE = FunctionDescriptor.of(JAVA_LONG, JAVA_LONG);
    private static final MethodHandle CALL3 = Linker.nativeLinker().downcallHandle(THREE);
    private static final MethodHandle CALL1 = Linker.nativeLinker().downcallHandle(ONE);

    private DataPath() {}

    /** Linked on first use. */
    private static final class Critical {
        static final MethodHandle CALL3 = Linker.nativeLinker().downcallHandle(THREE, Linker.Option.critical(false));
        static final MethodHandle CALL1 = Linker.nativeLinker().downcallHandle(ONE, Linker.Option.critical(false));
    }

    static int call(MemorySegment function, long a, long b, long c) {
        try {
            return (int) CALL3.invokeExact(function, a, b, c);
        } catch (Throwable t) {
            throw unchecked(t);
        }
    }

    static long call(MemorySegment function, long a) {
        try {
            return (long) CALL1.invokeExact(function, a);
        } catch (Throwable t) {
            throw unchecked(t);
        }
    }

    static int callCritical(MemorySegment function, long a, long b, long c) {
        try {
            return (int) Critical.CALL3.invokeExact(function, a, b, c);
        } catch (Throwable t) {
            throw unchecked(t);
        }
    }

    static long callCritical(MemorySegment function, long a) {
        try {
            return (long) Critical.CALL1.invokeExact(function, a);
        } catch (Throwable t) {
            throw unchecked(t);
        }
    }

    static int intAt(long address) {
        return MEMORY.get(JAVA_INT_UNALIGNED, address);
    }

    static long longAt(long address) {
        return MEMORY.get(JAVA_LONG_UNALIGNED, address);
    }

    static MemorySegment functionAt(long address) {
        return MemorySegment.ofAddress(longAt(address));
    }

    static RuntimeException unchecked(Throwable t) {
        if (t instanceof Error error) {
            throw error;
        }
        return t instanceof RuntimeException runtime ? runtime : new IllegalStateException(t);
    }
}
