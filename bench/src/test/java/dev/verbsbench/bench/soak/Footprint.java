package dev.verbsbench.bench.soak;

import dev.verbsbench.bench.host.HostFacts;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What a process holds, as /proc tells it.
 *
 * @param descriptors open files and sockets
 * @param threads without the compiler's and the collector's, which the JVM starts and ends as it likes
 * @param lockedKib locked and pinned memory
 * @param residentKib resident size
 */
public record Footprint(long descriptors, long threads, long lockedKib, long residentKib) {
    /** The JIT goes on compiling for thousands of connections, and keeps the code and some of its scratch memory. */
    static final long RESIDENT_SLACK_KIB = 16 << 10;

    public static Footprint of(long pid) {
        return new Footprint(
                entries(pid, "fd").count(),
                threadNames(pid)
                        .filter(name -> !name.matches("(C[12] Compiler|GC Thread|G1 ).*"))
                        .count(),
                kib(pid, "VmLck") + kib(pid, "VmPin"),
                kib(pid, "VmRSS"));
    }

    static Stream<String> threadNames(long pid) {
        return entries(pid, "task").flatMap(task -> HostFacts.read(task + "/comm").stream());
    }

    private static Stream<File> entries(long pid, String folder) {
        return Stream.of(Objects.requireNonNull(new File("/proc/" + pid, folder).listFiles(), "the process has ended"));
    }

    private static long kib(long pid, String name) {
        return Long.parseLong(
                HostFacts.field("/proc/" + pid + "/status", name).orElseThrow().replace(" kB", ""));
    }

    Footprint least(Footprint other) {
        return new Footprint(
                Math.min(descriptors, other.descriptors),
                Math.min(threads, other.threads),
                Math.min(lockedKib, other.lockedKib),
                Math.min(residentKib, other.residentKib));
    }

    /** The names of the figures that have grown. */
    public List<String> growthSince(Footprint earlier) {
        List<String> grown = new ArrayList<>();
        if (descriptors > earlier.descriptors) {
            grown.add("descriptors");
        }
        if (threads > earlier.threads) {
            grown.add("threads");
        }
        if (lockedKib > earlier.lockedKib) {
            grown.add("locked memory");
        }
        if (residentKib > earlier.residentKib + RESIDENT_SLACK_KIB) {
            grown.add("resident size");
        }
        return grown;
    }
}
