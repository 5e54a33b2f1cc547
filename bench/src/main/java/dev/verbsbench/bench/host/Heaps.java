package dev.verbsbench.bench.host;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.fixtures.FixtureException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** The Java heap and the C library's, in a process that lives long and is mostly idle. */
@SuppressWarnings("restricted")
public final class Heaps {
    private static final int M_MMAP_THRESHOLD = -3;
    private static final int FIRST_THRESHOLD = 128 << 10;

    private static final @Nullable MethodHandle TRIM = ofGlibc("malloc_trim", JAVA_LONG);
    private static final @Nullable MethodHandle OPTION = ofGlibc("mallopt", JAVA_INT, JAVA_INT);

    private Heaps() {}

    /** Null with another C library. */
    private static @Nullable MethodHandle ofGlibc(String name, MemoryLayout... arguments) {
        Linker linker = Linker.nativeLinker();
        return linker.defaultLookup()
                .find(name)
                .map(function -> linker.downcallHandle(function, FunctionDescriptor.ofVoid(arguments)))
                .orElse(null);
    }

    /**
     * Keeps large blocks in mappings of their own. Once one has been freed, glibc would otherwise take the next from
     * the thread's arena, and {@link #shrink} cannot trim the end of such an arena.
     */
    public static void mapLargeBlocks() {
        if (OPTION != null) {
            try {
                OPTION.invokeExact(M_MMAP_THRESHOLD, FIRST_THRESHOLD);
            } catch (Throwable t) {
                throw new FixtureException("mallopt failed: " + t, t);
            }
        }
    }

    /**
     * Gives unused memory back to the kernel, and stops every thread to do so. Only the collector frees request lists, and
     * glibc keeps what has been freed.
     */
    public static void shrink() {
        System.gc();
        if (TRIM != null) {
            try {
                TRIM.invokeExact(0L);
            } catch (Throwable t) {
                throw new FixtureException("malloc_trim failed: " + t, t);
            }
        }
    }
}
