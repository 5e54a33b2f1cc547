package dev.verbsbench.bench.launcher.run;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Calls of the C library that the JDK does not offer. */
@SuppressWarnings("restricted")
final class Posix {
    /** In a {@code struct group}, after the name, the password and the padded id. */
    private static final long MEMBERS_OFFSET = 24;

    private static final int STDERR = 2;
    private static final int O_WRONLY = 1;

    private Posix() {}

    static int user() {
        return (int) call("geteuid", FunctionDescriptor.of(JAVA_INT));
    }

    /** Sets the umask of this process and its later children, and returns the one before. */
    static int umask(int mask) {
        return (int) call("umask", FunctionDescriptor.of(JAVA_INT, JAVA_INT), mask);
    }

    /** Those whom the group database lists, from files or a directory service. Empty for a group that it does not know. */
    static synchronized Optional<List<String>> members(int group) {
        MemorySegment entry = (MemorySegment) call("getgrgid", FunctionDescriptor.of(ADDRESS, JAVA_INT), group);
        if (entry.address() == 0) {
            return Optional.empty();
        }
        MemorySegment list = unbounded(unbounded(entry).get(ADDRESS, MEMBERS_OFFSET));
        List<String> names = new ArrayList<>();
        for (int i = 0; list.getAtIndex(ADDRESS, i).address() != 0; i++) {
            names.add(unbounded(list.getAtIndex(ADDRESS, i)).getString(0));
        }
        return Optional.of(names);
    }

    static boolean hasAcl(Path path) {
        try (Arena arena = Arena.ofConfined()) {
            long size = (long) call(
                    "lgetxattr",
                    FunctionDescriptor.of(JAVA_LONG, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG),
                    arena.allocateFrom(path.toString()),
                    arena.allocateFrom("system.posix_acl_access"),
                    MemorySegment.NULL,
                    0L);
            return size > 0;
        }
    }

    /** Runs {@code action} with descriptor 2 on /dev/null. Other threads' writes to {@code System.err} wait meanwhile. */
    static void withoutStandardError(Runnable action) {
        FunctionDescriptor oneInt = FunctionDescriptor.of(JAVA_INT, JAVA_INT);
        FunctionDescriptor twoInts = FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT);
        synchronized (System.err) {
            int saved = (int) call("dup", oneInt, STDERR);
            try (Arena arena = Arena.ofConfined()) {
                int discard = (int) call(
                        "open",
                        FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT),
                        arena.allocateFrom("/dev/null"),
                        O_WRONLY);
                // Without a copy there would be no way back. A failed open fails dup2, which then changes nothing.
                if (saved >= 0) {
                    call("dup2", twoInts, discard, STDERR);
                }
                call("close", oneInt, discard);
                action.run();
            } finally {
                call("dup2", twoInts, saved, STDERR);
                call("close", oneInt, saved);
            }
        }
    }

    private static MemorySegment unbounded(MemorySegment pointer) {
        return pointer.reinterpret(Long.MAX_VALUE);
    }

    static Object call(String name, FunctionDescriptor descriptor, Object... arguments) {
        Linker linker = Linker.nativeLinker();
        try {
            return linker.downcallHandle(linker.defaultLookup().find(name).orElseThrow(), descriptor)
                    .invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException("cannot call " + name, e);
        }
    }
}
