package dev.verbsbench.bench.tools.raweth;

import dev.verbsbench.bench.process.ShutdownHook;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Turns Ctrl-C and SIGTERM into a request to stop, and holds the JVM until the command has finished. */
final class Interruption implements AutoCloseable {
    private static final long GRACE_SECONDS = 30;
    private static final int UNKNOWN = -1;

    private final CountDownLatch finished = new CountDownLatch(1);
    private volatile boolean come;
    private volatile int status = UNKNOWN;
    private final ShutdownHook hook = new ShutdownHook(this::stop);

    boolean hasCome() {
        return come;
    }

    /** Takes the command's exit status, and returns it. */
    int exitWith(int verdict) {
        status = verdict;
        return verdict;
    }

    private void stop() {
        come = true;
        try {
            // A signal is how an endless run is meant to end, and a JVM that is shutting down takes no other status.
            if (finished.await(GRACE_SECONDS, TimeUnit.SECONDS) && status != UNKNOWN) {
                Runtime.getRuntime().halt(status);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        finished.countDown();
        hook.close();
    }
}
