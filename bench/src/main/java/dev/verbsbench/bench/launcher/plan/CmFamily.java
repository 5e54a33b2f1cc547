package dev.verbsbench.bench.launcher.plan;

import dev.verbsbench.bench.fork.Workload;
import dev.verbsbench.bench.verbs.cm.StreamWorkload;
import dev.verbsbench.bindings.StreamSocket;
import dev.verbsbench.fixtures.internal.Owner;
import dev.verbsbench.fixtures.internal.control.Control;
import dev.verbsbench.fixtures.internal.link.Demand;
import dev.verbsbench.fixtures.internal.link.Shape;
import dev.verbsbench.fixtures.internal.setup.Phase;
import dev.verbsbench.fixtures.internal.setup.SetupClient;
import dev.verbsbench.fixtures.internal.setup.SetupService;
import dev.verbsbench.fixtures.internal.stream.StreamLink;
import dev.verbsbench.fixtures.internal.stream.StreamService;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** The benchmarks of librdmacm. They need a kernel module and an address at both ends, so one connection is tried first. */
final class CmFamily implements Family {
    private static final String SETUP = "RdmaCmSetup";
    private static final String LATENCY = "RsocketLatency";

    private static final int STREAM_OPS = 8192;
    private static final long INVOCATION_BYTES = 64 << 20;

    @Override
    public Set<String> classes() {
        return Set.of(SETUP, LATENCY, "RsocketBandwidth");
    }

    @Override
    public Map<String, Allowed> parameters() {
        return Map.of("size", Allowed.BYTES, "stack", Allowed.oneOf("rsocket", "tcp"));
    }

    @Override
    public List<String> values(Suite suite, String className, String parameter, List<String> annotated) {
        if (!parameter.equals("size")) {
            return annotated;
        }
        return switch (suite) {
            case QUICK -> annotated.subList(0, 1);
            case STANDARD -> annotated;
            case FULL -> Suite.powers(64, 1 << 20, 4);
        };
    }

    @Override
    public boolean samplesOperations(PlannedRow row) {
        return row.family().equals(SETUP) || row.family().equals(LATENCY);
    }

    @Override
    public Fit fit(PlannedRow row, Probe probe) {
        if (!row.binding().equals("ffm")) {
            return new Fit.Skipped("this benchmark has only the ffm binding");
        }
        return row.family().equals(SETUP) ? setup(probe) : stream(row, probe);
    }

    private static Fit setup(Probe probe) {
        if (probe.adapter().isBuiltin()) {
            return new Fit.Skipped("the built-in device has no rdma_cm; use a NIC or Soft-RoCE");
        }
        return trying(SETUP, SetupService.NAME, SetupService.DEMAND, 1, probe, (owner, control) -> {
            SetupClient caller = new SetupClient(owner, probe.adapter().choice(), control, 1);
            caller.prepare(Phase.DISCONNECT);
            caller.finish();
        });
    }

    private static Fit stream(PlannedRow row, Probe probe) {
        StreamSocket.Stack stack =
                StreamWorkload.stackNamed(Objects.requireNonNull(row.params().get("stack")));
        long size = row.number("size", 0);
        if (stack == StreamSocket.Stack.RSOCKET && probe.adapter().isBuiltin()) {
            return new Fit.Skipped("rsockets need rdma_cm, which the built-in device lacks; use a NIC or Soft-RoCE");
        }
        if (size < 1 || size > Shape.MAX_SIZE) {
            return new Fit.Skipped("a message has from 1 to " + Shape.MAX_SIZE + " bytes");
        }
        boolean trips = row.family().equals(LATENCY);
        int wanted =
                probe.wantedOps().orElse(Math.clamp(INVOCATION_BYTES / size, 1, trips ? Workload.OPS : STREAM_OPS));
        // A round trip is two ops, and a sample is the time between two sends.
        int ops = trips ? Math.max(wanted - wanted % 2, 4) : wanted;
        return trying(stack, StreamService.NAME, StreamService.demand(stack, size), ops, probe, (owner, control) -> {
            StreamLink _ = new StreamLink(owner, probe.adapter(), control, stack, 1);
        });
    }

    private static Fit trying(
            Object question, String service, Demand demand, int ops, Probe probe, BiConsumer<Owner, Control> attempt) {
        return probe.pastPeersLimits(demand)
                .or(() -> probe.once(question, () -> refusal(service, probe, attempt)))
                .<Fit>map(Fit.Skipped::new)
                .orElse(new Fit.Runs(ops));
    }

    private static Optional<String> refusal(String service, Probe probe, BiConsumer<Owner, Control> attempt) {
        return probe.lacksService(service)
                .or(() -> probe.failureWithPeer((owner, peer) -> peer.connect(owner, control -> {
                            attempt.accept(owner, control);
                            return control;
                        }))
                        .map(e -> String.valueOf(e.getMessage())));
    }
}
