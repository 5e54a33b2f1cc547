package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.host.HostFacts;
import java.io.File;
import java.util.Objects;
import java.util.regex.Pattern;

/** Whether HotSpot's compilers are at work. The management beans tell only of compilations that have ended. */
final class Compilers {
    /** The start of a thread's line in /proc, for a compiler thread that runs or waits for a CPU. */
    private static final Pattern RUNNABLE = Pattern.compile("\\d+ \\((C1|C2|JVMCI)[^)]*\\) R ");

    private Compilers() {}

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
