package dev.verbsbench.bench.launcher.run;

import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.runner.IterationType;
import org.openjdk.jmh.runner.options.TimeValue;

/**
 * From JDK 24, the first use of {@code sun.misc.Unsafe} prints a warning, and JMH makes that use. Forks get the flag that
 * turns it off, but a jar's manifest cannot give it to the launcher, and the JDK bypasses {@code System.setErr}. So JMH's
 * first use is made here, while standard error points to /dev/null.
 */
final class UnsafeWarning {
    private static final int FIRST_JDK = 24;

    private UnsafeWarning() {}

    static void discard() {
        if (Runtime.version().feature() >= FIRST_JDK) {
            Posix.withoutStandardError(() -> {
                // The initialiser of this class checks its field offsets through Unsafe.
                IterationParams _ = new IterationParams(IterationType.WARMUP, 1, TimeValue.NONE, 1);
            });
        }
    }
}
