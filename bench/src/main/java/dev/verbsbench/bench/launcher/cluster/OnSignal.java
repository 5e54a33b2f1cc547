package dev.verbsbench.bench.launcher.cluster;

/** Something to do if the JVM is told to end while this is open. */
final class OnSignal implements AutoCloseable {
    private final Thread hook;

    OnSignal(Runnable action) {
        hook = new Thread(action);
        Runtime.getRuntime().addShutdownHook(hook);
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The action has begun, and the JVM waits for it.

        }
    }
}
