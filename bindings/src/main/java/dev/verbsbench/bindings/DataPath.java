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
 * The calls through a device's operation tables. Pointers are passed as {@code long}, which avoids the scope
 * checks of segments; the owning objects check that they are open instead.
 */
@SuppressWarnings("restricted")
final class DataPath {
    /** All memory as one constant, so that the compiler folds its scope and type checks away. */
    static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    // Each verb keeps its own signature. The JVM makes one stub for each, and a stub that calls two verbs in turn
    // costs the processor a harder branch prediction.
    static final FunctionDescriptor POST = FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG);
    static final FunctionDescriptor POLL = FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_INT, JAVA_LONG);
    static final FunctionDescriptor START = FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG);
    static final FunctionDescriptor READ = FunctionDescriptor.of(JAVA_LONG, JAVA_LONG);
    static final FunctionDescriptor END = FunctionDescriptor.ofVoid(JAVA_LONG);

    private DataPath() {}

    static MethodHandle site(FunctionDescriptor descriptor) {
        return VerbSite.invoker(descriptor);
    }

    static MethodHandle criticalSite(FunctionDescriptor descriptor) {
        return VerbSite.invoker(descriptor, Linker.Option.critical(false));
    }

    static int post(MethodHandle site, long function, long qp, long list, long bad) {
        try {
            return (int) site.invokeExact(function, qp, list, bad);
        } catch (Throwable t) {
            throw unchecked(t);
        }
    }

    static int poll(MethodHandle site, long function, long cq, int entries, long array) {
        try {
            return (int) site.invokeExact(function, cq, entries, array);
        } catch (Throwable t) {
            throw unchecked(t);
        }
    }

    static int start(MethodHandle site, long function, long cq, long attributes) {
        try {
            return (int) site.invokeExact(function, cq, attributes);
        } catch (Throwable t) {
            throw unchecked(t);
        }
    }

    static long read(MethodHandle site, long function, long cq) {
        try {
            return (long) site.invokeExact(function, cq);
        } catch (Throwable t) {
            throw unchecked(t);
        }
    }

    static void end(MethodHandle site, long function, long cq) {
        try {
            site.invokeExact(function, cq);
        } catch (Throwable t) {
            throw unchecked(t);
        }
    }

    /**
     * The same address, since none in a process has its top byte set. The mask tells the compiler that, so it drops the
     * bounds checks of {@link #MEMORY} for this address and for small constant offsets from it.
     */
    static long bounded(long address) {
        return address & -1L >>> Byte.SIZE;
    }

    static int intAt(long address) {
        return MEMORY.get(JAVA_INT_UNALIGNED, address);
    }

    static long longAt(long address) {
        return MEMORY.get(JAVA_LONG_UNALIGNED, address);
    }

    static void setInt(long address, int value) {
        MEMORY.set(JAVA_INT_UNALIGNED, address, value);
    }

    static void setLong(long address, long value) {
        MEMORY.set(JAVA_LONG_UNALIGNED, address, value);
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
