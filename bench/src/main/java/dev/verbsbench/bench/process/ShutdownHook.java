package dev.verbsbench.bench.process;

import java.util.concurrent.locks.LockSupport;

/** Runs an action if the JVM begins to shut down while this is open, as after Ctrl-C or SIGTERM. */
public final class ShutdownHook implements AutoCloseable {
    private final Thread hook;

    /** Like {@link #close}, this never returns once shutdown has begun. */
    public ShutdownHook(Runnable action) {
        hook = new Thread(action, "verbsbench-shutdown");
        unlessShuttingDown(() -> Runtime.getRuntime().addShutdownHook(hook));
    }

    /** Once shutdown has begun this never returns, so that the caller cannot undo or repeat the action's work. */
    @Override
    public void close() {
        unlessShuttingDown(() -> Runtime.getRuntime().removeShutdownHook(hook));
    }

    private static void unlessShuttingDown(Runnable change) {
        try {
            change.run();
        } catch (IllegalStateException shuttingDown) {
            // The JVM ends when its hooks have finished.
            while (true) {
                LockSupport.park();
            }
        }
    }
}
