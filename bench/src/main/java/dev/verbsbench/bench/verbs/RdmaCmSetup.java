package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.fork.Requires;
import dev.verbsbench.bench.fork.TimesEveryOperation;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.peer.cm.Phase;
import dev.verbsbench.bench.peer.cm.SetupClient;
import dev.verbsbench.bench.verbs.state.FfmOnlyWorkload;
import java.util.Optional;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/**
 * The phases of one connection through rdma_cm, like {@code cmtime -c 1}. The peer accepts each and frees its end.
 *
 * <p>Timed: the call in the name, and the wait for its event. Not timed: creating the id, the phases before, and freeing
 * it all. Every connection goes to the same peer, so the kernel's neighbour and path caches are warm, and connections
 * never overlap: this is no rate at which a server accepts them.
 */
@OperationsPerInvocation(1)
@TimesEveryOperation
public class RdmaCmSetup extends VerbsBenchmark {
    /** An invocation is one new connection, of which one phase is on the clock. */
    public abstract static class TimedPhase extends FfmOnlyWorkload {
        private final Phase timed;

        TimedPhase(Phase timed) {
            this.timed = timed;
        }

        @Override
        protected Function<Binding, Invocation> setUp(Trial on) {
            SetupClient client = new SetupClient(
                    on.owner(), on.adapter().choice(), on.peer(), on.role().threads());
            on.waitWith(client.pollDeadline());
            on.note("route", client.route());
            return _ -> new Invocation(() -> client.prepare(timed), client::step, client::finish);
        }

        @Override
        public int preferredOps(Probe probe) {
            return 1;
        }

        @Override
        public int validOps(int wanted) {
            return 1;
        }

        /** rdma_cm needs a kernel module and an address at both ends, so one connection is tried. */
        @Override
        public Optional<String> unmet(Probe probe, int ops, int threads) {
            return when(probe.adapter().isBuiltin(), "the built-in device has no rdma_cm; use a NIC or Soft-RoCE")
                    .or(() -> probe.askPeer(SetupClient.REQUEST, threads))
                    .or(() -> probe.once(
                            TimedPhase.class,
                            () -> probe.cannotConnect((owner, peer) -> {
                                SetupClient client =
                                        new SetupClient(owner, probe.adapter().choice(), peer, 1);
                                client.prepare(Phase.DISCONNECT);
                                client.finish();
                            })));
        }
    }

    /** Times {@code rdma_resolve_addr}. */
    public static class NewId extends TimedPhase {
        public NewId() {
            super(Phase.RESOLVE_ADDRESS);
        }
    }

    /** Times {@code rdma_resolve_route}. */
    public static class WithAddress extends TimedPhase {
        public WithAddress() {
            super(Phase.RESOLVE_ROUTE);
        }
    }

    /** Times {@code rdma_create_qp}. */
    public static class WithRoute extends TimedPhase {
        public WithRoute() {
            super(Phase.CREATE_QP);
        }
    }

    /** Times {@code rdma_connect}. */
    public static class WithQueuePair extends TimedPhase {
        public WithQueuePair() {
            super(Phase.CONNECT);
        }
    }

    /** Times {@code rdma_disconnect}. */
    public static class Established extends TimedPhase {
        public Established() {
            super(Phase.DISCONNECT);
        }
    }

    @Benchmark
    @Requires(peer = true, state = NewId.class)
    public void resolveAddress(NewId connection) {
        connection.invoke();
    }

    @Benchmark
    @Requires(peer = true, state = WithAddress.class)
    public void resolveRoute(WithAddress connection) {
        connection.invoke();
    }

    @Benchmark
    @Requires(peer = true, state = WithRoute.class)
    public void createQp(WithRoute connection) {
        connection.invoke();
    }

    @Benchmark
    @Requires(peer = true, state = WithQueuePair.class)
    public void connect(WithQueuePair connection) {
        connection.invoke();
    }

    @Benchmark
    @Requires(peer = true, state = Established.class)
    public void disconnect(Established connection) {
        connection.invoke();
    }
}
