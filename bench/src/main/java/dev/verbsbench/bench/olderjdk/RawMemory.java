package dev.verbsbench.bench.olderjdk;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/**
 * {@code sun.misc.Unsafe}, through constant handles that the JIT inlines. Naming that class would make javac warn. A place
 * is an array and an offset in it, or null and an address.
 */
final class RawMemory {
    private static final MethodHandle GET_BYTE = handle("getByte", byte.class, Object.class, long.class);
    private static final MethodHandle GET_SHORT = handle("getShort", short.class, Object.class, long.class);
    private static final MethodHandle GET_INT = handle("getInt", int.class, Object.class, long.class);
    private static final MethodHandle GET_LONG = handle("getLong", long.class, Object.class, long.class);
    private static final MethodHandle PUT_BYTE = handle("putByte", void.class, Object.class, long.class, byte.class);
    private static final MethodHandle PUT_SHORT = handle("putShort", void.class, Object.class, long.class, short.class);
    private static final MethodHandle PUT_INT = handle("putInt", void.class, Object.class, long.class, int.class);
    private static final MethodHandle PUT_LONG = handle("putLong", void.class, Object.class, long.class, long.class);
    private static final MethodHandle FILL =
            handle("setMemory", void.class, Object.class, long.class, long.class, byte.class);
    private static final MethodHandle COPY =
            handle("copyMemory", void.class, Object.class, long.class, Object.class, long.class, long.class);
    private static final MethodHandle ARRAY_START = handle("arrayBaseOffset", int.class, Class.class);

    private RawMemory() {}

    private static MethodHandle handle(String name, Class<?> result, Class<?>... parameters) {
        try {
            Field unsafe = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
            unsafe.setAccessible(true);
            return MethodHandles.lookup().bind(unsafe.get(null), name, MethodType.methodType(result, parameters));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    static byte getByte(@Nullable Object array, long at) {
        try {
            return (byte) GET_BYTE.invokeExact(array, at);
        } catch (Throwable t) {
            throw new IllegalStateException(t);
        }
    }

    static short getShort(@Nullable Object array, long at) {
        try {
            return (short) GET_SHORT.invokeExact(array, at);
        } catch (Throwable t) {
            throw new IllegalStateException(t);
        }
    }

    static int getInt(@Nullable Object array, long at) {
        try {
            return (int) GET_INT.invokeExact(array, at);
        } catch (Throwable t) {
            throw new IllegalStateException(t);
        }
    }

    static long getLong(@Nullable Object array, long at) {
        try {
            return (long) GET_LONG.invokeExact(array, at);
        } catch (Throwable t) {
            throw new IllegalStateException(t);
        }
    }

    static void putByte(@Nullable Object array, long at, byte value) {
        try {
            PUT_BYTE.invokeExact(array, at, value);
        } catch (Throwable t) {
            throw new IllegalStateException(t);
        }
    }

    static void putShort(@Nullable Object array, long at, short value) {
        try {
            PUT_SHORT.invokeExact(array, at, value);
        } catch (Throwable t) {
            throw new IllegalStateException(t);
        }
    }

    static void putInt(@Nullable Object array, long at, int value) {
        try {
            PUT_INT.invokeExact(array, at, value);
        } catch (Throwable t) {
            throw new IllegalStateException(t);
        }
    }

    static void putLong(@Nullable Object array, long at, long value) {
        try {
            PUT_LONG.invokeExact(array, at, value);
        } catch (Throwable t) {
            throw new IllegalStateException(t);
        }
    }

    static void fill(@Nullable Object array, long at, long bytes, byte value) {
        try {
            FILL.invokeExact(array, at, bytes, value);
        } catch (Throwable t) {
            throw new IllegalStateException(t);
        }
    }

    static void copy(@Nullable Object from, long fromAt, @Nullable Object to, long toAt, long bytes) {
        try {
            COPY.invokeExact(from, fromAt, to, toAt, bytes);
        } catch (Throwable t) {
            throw new IllegalStateException(t);
        }
    }

    static long startOf(Object array) {
        try {
            return (int) ARRAY_START.invokeExact(array.getClass());
        } catch (Throwable t) {
            throw new IllegalStateException(t);
        }
    }
}
