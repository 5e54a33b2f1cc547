package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.host.HostFacts;
import java.io.File;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** Whether HotSpot's compilers are at work. The management beans tell only of compilations that have ended. */
final class Compilers {
    /** The start of a thread's line in /proc, for a compiler thread that runs or waits for a CPU. */
    private static final Pattern RUNNABLE = Pattern.compile("\\d+ \\((C1|C2|JVMCI)[^)]*\\) R ");

    /** A rare compilation takes this long on a busy machine. */
    static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

    private static final Duration NAP = Duration.ofMillis(2);

    private Compilers() {}

    /** Sleeps while they work, which frees a core for them. */
    static void await() {
        long start = System.nanoTime();
        while (areBusy() && System.nanoTime() - start < LONGEST_WAIT.toNanos()) {
            LockSupport.parkNanos(NAP.toNanos());
        }
    }

    static boolean areBusy() {
        String[] threads = Objects.requireNonNullElse(new File("/proc/self/task").list(), new String[0]);
        for (String thread : threads) {
            if (isBusyCompiler(
                    HostFacts.read("/proc/self/task/" + thread + "/stat").orElse(""))) {
                return true;
            }
        }
        return false;
    }

    static boolean isBusyCompiler(String stat) {
        return RUNNABLE.matcher(stat).lookingAt();
    }
}
