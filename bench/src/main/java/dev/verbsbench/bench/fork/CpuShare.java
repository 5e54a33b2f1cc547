package dev.verbsbench.bench.fork;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** How much of a core a benchmark thread uses during an iteration. */
public final class CpuShare {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private long startNanos;
    private long startCpuNanos;
    private double busyShare;

    /** This and {@link #stop} run on that thread. */
    public void start() {
        startCpuNanos = THREADS.getCurrentThreadCpuTime();
        startNanos = System.nanoTime();
    }

    public void stop() {
        long elapsed = System.nanoTime() - startNanos;
        busyShare = (double) (THREADS.getCurrentThreadCpuTime() - startCpuNanos) / elapsed;
    }

    public void report(Metrics metrics, int threads) {
        // Metrics takes the mean over the threads, and this makes it their sum.
        if (startCpuNanos >= 0) {
            metrics.mean("cpu", 100 * busyShare * threads, "%");
        }
    }
}
