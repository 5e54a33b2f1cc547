package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.host.Cpus;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.FixtureException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** JMH's benchmark threads, made here so that they can be pinned and can run the paired phase between iterations. */
public final class BenchmarkThreads extends ThreadPoolExecutor {
    private final List<Integer> cpus = ForkSettings.current().cpus();
    private final AtomicInteger started = new AtomicInteger();
    private final ThreadLocal<Boolean> pinned = ThreadLocal.withInitial(() -> false);

    /** JMH calls this, for {@code -Djmh.executor=CUSTOM}. */
    public BenchmarkThreads(int count, String prefix) {
        super(
                count,
                count,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().daemon().name(prefix + "-jmh-worker-", 1).factory());
        ForkContext.INSTANCE.use(this);
    }

    /** The system properties that make JMH use this class. */
    public static Map<String, String> properties() {
        return Map.of("jmh.executor", "CUSTOM", "jmh.executor.class", BenchmarkThreads.class.getName());
    }

    @Override
    protected void beforeExecute(Thread thread, Runnable task) {
        if (!pinned.get()) {
            pinned.set(true);
            int index = started.getAndIncrement();
            if (index < cpus.size()) {
                Cpus.pinThisThread(cpus.get(index));
            }
        }
    }

    /** Runs a job on every benchmark thread at once. The job must keep to deadlines of its own. */
    void onEach(Runnable job) {
        int count = getCorePoolSize();
        CountDownLatch taken = new CountDownLatch(count);
        Callable<Boolean> task = () -> {
            taken.countDown();
            if (!taken.await(Deadline.limit().toNanos(), TimeUnit.NANOSECONDS)) {
                throw new FixtureException("a benchmark thread did not come free " + Deadline.passed());
            }
            job.run();
            return true;
        };
        try {
            for (Future<Boolean> done : invokeAll(Collections.nCopies(count, task))) {
                done.get();
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new FixtureException("interrupted in the paired phase", e);
        }
    }
}
