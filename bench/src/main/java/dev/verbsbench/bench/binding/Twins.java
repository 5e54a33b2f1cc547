package dev.verbsbench.bench.binding;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.fixtures.BundledLibrary;
import dev.verbsbench.fixtures.FixtureException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The bundled library with the C twin and the native halves of JNI and JNA. Where it cannot load, the FFM bindings still work. */
@SuppressWarnings("restricted")
public final class Twins {
    /** All memory as one constant, which reads as cheaply as {@code Unsafe} would. */
    public static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private static final MethodHandle CALL =
            Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));
    private static final int CLOCK_STEPS = 50_000;
    private static final int CALLS_TO_COMPILE = 30_000;

    /** Tries to load the library once, when first asked. */
    private record Library(
            @Nullable Path path,
            SymbolLookup symbols,
            @Nullable String problem) {
        static final Library BUNDLED = load();

        private static Library load() {
            try {
                Path path = BundledLibrary.unpack("libverbsbench-twins");
                return new Library(path, SymbolLookup.libraryLookup(path, Arena.global()), null);
            } catch (FixtureException | IllegalArgumentException e) {
                return new Library(
                        null, _ -> Optional.empty(), "the bundled C library does not load (" + e.getMessage() + ")");
            }
        }
    }

    private Twins() {}

    /** Why the library cannot be used here, if it cannot. */
    public static Optional<String> problem() {
        return Optional.ofNullable(Library.BUNDLED.problem());
    }

    /** The library's file. */
    public static Path load() {
        return Optional.ofNullable(Library.BUNDLED.path())
                .orElseThrow(() -> new FixtureException(problem().orElseThrow()));
    }

    public static MemorySegment function(String name) {
        load();
        return Library.BUNDLED.symbols().find(name).orElseThrow();
    }

    /** Calls a C function of up to three integer or pointer arguments. */
    public static long call(MemorySegment function, long a, long b, long c) {
        try {
            return (long) CALL.invokeExact(function, a, b, c);
        } catch (Throwable t) {
            throw new IllegalStateException(t);
        }
    }

    /**
     * Has the JIT compile {@link #call}. A twin is entered once an invocation, too seldom for that, and interpreted the
     * call takes a microsecond or two.
     */
    public static void warmUp() {
        MemorySegment spin = function("twin_spin");
        for (int i = 0; i < CALLS_TO_COMPILE; i++) {
            call(spin, 0, 0, 0);
        }
    }

    /** The best of a few timings of fixed work, in nanoseconds. It changes with this core's clock speed. */
    public static long clockProbe() {
        MemorySegment spin = function("twin_spin");
        long best = Long.MAX_VALUE;
        for (int i = 0; i < 20; i++) {
            long start = System.nanoTime();
            call(spin, 3, CLOCK_STEPS, 0);
            best = Math.min(best, System.nanoTime() - start);
        }
        return best;
    }
}
