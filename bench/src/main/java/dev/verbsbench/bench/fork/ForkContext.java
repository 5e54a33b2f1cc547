package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.binding.BindingJar;
import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.peer.Peer;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * The one object of a JVM through which the benchmarks' states, {@link ForkProfiler} and {@link BenchmarkThreads} find each
 * other. JMH constructs all three by reflection and passes nothing between them, so it has to be a static.
 *
 * <p>A JVM runs one row at a time, but with {@code -f 0} or bulk warm-up several in turn.
 */
final class ForkContext {
    static final ForkContext INSTANCE = new ForkContext();

    private final List<Workload> workloads = new ArrayList<>();
    private final Map<List<BindingJar>, Bindings> bindings = new HashMap<>();
    private @Nullable BenchmarkParams row;
    private boolean profiled;
    private boolean watching;
    private @Nullable BenchmarkThreads threads;
    private @Nullable OwnPeer ownPeer;

    private ForkContext() {}

    /** The profiler calls this before each iteration, and so before any state, and then each state as it is set up. */
    synchronized void enter(BenchmarkParams next, boolean asProfiler) {
        if (next.equals(row)) {
            return;
        }
        closeAfterFailure();
        row = next;
        profiled = asProfiler;
        if (!watching && ForkSettings.current().endsWithLauncher()) {
            watching = true;
            LauncherWatch.start();
        }
    }

    /** Whether {@link ForkProfiler} takes part in this row. Under plain JMH it does not. */
    synchronized boolean isProfiled() {
        return profiled;
    }

    /** All threads share them, so that a user's jar is loaded once. */
    synchronized Bindings bindings(ForkSettings settings) {
        return bindings.computeIfAbsent(
                settings.bindingJars(), jars -> Bindings.bundled().with(jars, settings.folder()));
    }

    synchronized void add(Workload workload) {
        workloads.add(workload);
    }

    /** The open states, one for each benchmark thread. */
    synchronized List<Workload> workloads() {
        return List.copyOf(workloads);
    }

    synchronized void use(BenchmarkThreads executor) {
        threads = executor;
    }

    /** Runs a job on every benchmark thread at once, unless the threads are JMH's own. */
    void onEachThread(Runnable job) {
        BenchmarkThreads executor;
        synchronized (this) {
            executor = threads;
        }
        if (executor != null) {
            executor.onEach(job);
        }
    }

    /** The peer of a row whose settings name none. Its threads share it, and it ends with the row. */
    synchronized Peer ownPeer(DeviceChoice device) {
        if (ownPeer == null) {
            ownPeer = OwnPeer.start(device, List.of(), Token.nonce());
        }
        return ownPeer.peer();
    }

    /** Once JMH has torn down every thread's state, leaves one report for all and closes them. */
    synchronized void finishIfEnded() {
        if (!workloads.isEmpty() && workloads.stream().allMatch(Workload::hasEnded)) {
            try {
                Workload.leaveReport(workloads);
            } finally {
                close();
            }
        }
    }

    /** JMH tears nothing down after an exception. */
    synchronized void closeAfterFailure() {
        try {
            close();
        } catch (RuntimeException e) {
            // The failure that led here is the one to report.
        }
    }

    private void close() {
        try (Owner all = new Owner()) {
            if (ownPeer != null) {
                all.own(ownPeer);
                ownPeer = null;
            }
            workloads.forEach(workload -> all.own(workload::close));
            workloads.clear();
        }
    }
}
