package dev.verbsbench.bench.process;

import java.util.concurrent.locks.LockSupport;

/** Runs an action if the JVM begins to shut down while this is open, as after Ctrl-C or SIGTERM. */
public final class ShutdownHook implements AutoCloseable {
    private final Thread hook;

    public ShutdownHook(Runnable action) {
        hook = new Thread(action, "verbsbench-shutdown");
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Once shutdown has begun this never returns, so that the caller cannot undo or repeat the action's work. */
    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The JVM ends when its hooks have finished.
            while (true) {
                LockSupport.park();
            }
        }
    }
}
