package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.verbs.cm.SetupWorkload;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/**
 * The phases of one connection through rdma_cm, like {@code cmtime -c 1}.
 *
 * <p>Timed: the call in the name, and the wait for its event. Not timed: creating the id, the phases before, and freeing
 * it all. Every connection goes to the same peer, so the kernel's neighbour and path caches are warm, and connections
 * never overlap: this is no rate at which a server accepts them.
 */
@OperationsPerInvocation(1)
public class RdmaCmSetup extends VerbsBenchmark {
    /** A new id, taken up to the phase. */
    @State(Scope.Thread)
    public static class Connection extends SetupWorkload {}

    @Benchmark
    public void resolveAddress(Connection connection) {
        connection.invoke();
    }

    @Benchmark
    public void resolveRoute(Connection connection) {
        connection.invoke();
    }

    @Benchmark
    public void createQp(Connection connection) {
        connection.invoke();
    }

    @Benchmark
    public void connect(Connection connection) {
        connection.invoke();
    }

    @Benchmark
    public void disconnect(Connection connection) {
        connection.invoke();
    }
}
