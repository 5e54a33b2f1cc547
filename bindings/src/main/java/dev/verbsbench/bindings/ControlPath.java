package dev.verbsbench.bindings;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.pollfd;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * Calls C functions that may block, keeping errno. One handle serves all of them: on x86-64 every integer or pointer
 * argument has a register of its own, and a function ignores the registers that it does not declare.
 */
@SuppressWarnings("restricted")
final class ControlPath {
    private static final Linker LINKER = Linker.nativeLinker();
    private static final long ERRNO_OFFSET =
            Linker.Option.captureStateLayout().byteOffset(MemoryLayout.PathElement.groupElement("errno"));
    private static final MethodHandle CALL = LINKER.downcallHandle(
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
            Linker.Option.captureCallState("errno"));

    private final MemorySegment state = Arena.ofAuto().allocate(Linker.Option.captureStateLayout());

    static MemorySegment libc(String name) {
        return LINKER.defaultLookup()
                .find(name)
                .orElseThrow(() -> new VerbsException(name, "the C library has no " + name));
    }

    /** Makes a descriptor non-blocking, and returns a {@code pollfd} that waits for it to be readable. */
    static MemorySegment nonBlockingPollFd(int descriptor) {
        new ControlPath().call(libc("fcntl"), descriptor, Rdma.F_SETFL(), Rdma.O_NONBLOCK());
        MemorySegment watched = pollfd.allocate(Arena.ofAuto());
        pollfd.fd(watched, descriptor);
        pollfd.events(watched, (short) Rdma.POLLIN());
        return watched;
    }

    long call(MemorySegment function, long a, long b, long c, long d, long e, long f) {
        try {
            return (long) CALL.invokeExact(function, state, a, b, c, d, e, f);
        } catch (Throwable t) {
            throw DataPath.unchecked(t);
        }
    }

    long call(MemorySegment function, long... arguments) {
        long[] all = Arrays.copyOf(arguments, 6);
        return call(function, all[0], all[1], all[2], all[3], all[4], all[5]);
    }

    /** The errno of this object's latest call. */
    int errno() {
        return state.get(JAVA_INT, ERRNO_OFFSET);
    }
}
