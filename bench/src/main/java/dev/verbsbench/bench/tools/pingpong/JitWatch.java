package dev.verbsbench.bench.tools.pingpong;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells whether the figures are those of a JVM that was still warming up. */
final class JitWatch implements Runnable {
    private static final int ENOUGH = 1_000_000;

    private final @Nullable CompilationMXBean compiler;
    private long before;

    JitWatch(int warmup) {
        compiler = warmup < ENOUGH / 10 ? null : ManagementFactory.getCompilationMXBean();
        // The first reading is slow, and must not fall among the exchanges.
        before = millis();
    }

    private long millis() {
        return compiler == null ? 0 : compiler.getTotalCompilationTime();
    }

    /** Marks the end of the warm-up. */
    @Override
    public void run() {
        before = millis();
    }

    /** A warning, if the JIT cannot have finished, or worked for more than a fiftieth of the timed {@code nanos}. */
    Optional<String> warning(long nanos) {
        long compiled = millis() - before;
        if (compiler == null) {
            return Optional.of("These figures include the JVM's warm-up. For steady ones pass --warmup " + ENOUGH
                    + ", and add as many to a stock peer's -n.");
        }
        return compiled * 1_000_000 > nanos / 50
                ? Optional.of("The JIT compiled for " + compiled + " ms during the timed exchanges; raise --warmup.")
                : Optional.empty();
    }
}
