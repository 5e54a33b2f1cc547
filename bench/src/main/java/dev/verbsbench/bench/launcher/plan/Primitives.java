package dev.verbsbench.bench.launcher.plan;

import dev.verbsbench.bench.binding.Regions;
import dev.verbsbench.bench.fork.Workload;
import dev.verbsbench.bindings.HostMemory;
import dev.verbsbench.fixtures.internal.device.Adapter;
import dev.verbsbench.fixtures.internal.host.HostFacts;
import dev.verbsbench.fixtures.internal.link.Endpoint;
import dev.verbsbench.fixtures.internal.link.LinkResponder;
import dev.verbsbench.fixtures.internal.link.PollDeadline;
import dev.verbsbench.fixtures.internal.link.Shape;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The benchmarks of single verbs. */
final class Primitives implements Family {
    /** Small regions are registered several to an invocation, to make the clock's own cost small. */
    private static final long REGISTRATION_BYTES = 1 << 20;

    private static final int MAX_REGIONS = 32;

    @Override
    public Set<String> classes() {
        return Set.of(
                "PostSend",
                "PostRecv",
                "PollCq",
                "CqTimestamp",
                "InlineSend",
                "MrRegistration",
                "PostPoll",
                "NativeCall");
    }

    @Override
    public Map<String, Allowed> parameters() {
        return Map.of(
                "pages",
                Allowed.oneOf("touched", "fresh"),
                "inline",
                Allowed.BOOLEAN,
                "signalled",
                Allowed.BOOLEAN,
                "size",
                Allowed.BYTES,
                "batch",
                Allowed.COUNT);
    }

    @Override
    public boolean isQuick(String benchmark) {
        return !isOnDemand(benchmark)
                && !Set.of("InlineSend.complete", "MrRegistration.deregister", "PollCq.empty")
                        .contains(benchmark);
    }

    private static boolean isOnDemand(String benchmark) {
        return benchmark.startsWith("MrRegistration.onDemand");
    }

    @Override
    public List<String> values(Suite suite, String className, String parameter, List<String> annotated) {
        return switch (suite) {
            case STANDARD -> annotated;
            case QUICK ->
                switch (parameter) {
                    case "binding" ->
                        annotated.stream()
                                .filter(name -> !name.equals("jna") && !name.equals("jextract"))
                                .toList();
                    case "inline" -> annotated;
                    // Every device that has inline sends takes 32 bytes.
                    case "size" -> className.equals("InlineSend") ? List.of("32") : annotated.subList(0, 1);
                    default -> annotated.subList(0, 1);
                };
            case FULL ->
                switch (parameter) {
                    case "batch" -> Suite.powers(1, 64, 4);
                    case "size" ->
                        switch (className) {
                            case "InlineSend" -> Suite.powers(8, 1024, 2);
                            case "MrRegistration" -> Suite.powers(4096, 1L << 30, 8);
                            default -> Suite.powers(16, 4096, 4);
                        };
                    default -> annotated;
                };
        };
    }

    @Override
    public boolean needsPeer(PlannedRow row) {
        return !Set.of("PostPoll", "NativeCall", "MrRegistration").contains(row.family());
    }

    @Override
    public long lockedBytes(PlannedRow row) {
        if (row.family().equals("MrRegistration")) {
            return isOnDemand(row.shortName()) ? 0 : row.number("size", 0);
        }
        return Family.super.lockedBytes(row);
    }

    @Override
    public Fit fit(PlannedRow row, Probe probe) {
        return switch (row.family()) {
            case "NativeCall" ->
                probe.twinsProblem()
                        .<Fit>map(Fit.Skipped::new)
                        .orElseGet(() -> new Fit.Runs(probe.wantedOps().orElse(Workload.OPS)));
            case "MrRegistration" -> registration(row, probe);
            default -> lack(row, probe).<Fit>map(Fit.Skipped::new).orElseGet(() -> dataPath(row, probe));
        };
    }

    private static Fit dataPath(PlannedRow row, Probe probe) {
        // One slot stays free for the signalled send that ends a run of unsignalled ones.
        int ops = Math.min(probe.wantedOps().orElse(Workload.OPS), Math.min(probe.maxDepth(), Shape.MAX_DEPTH) - 1);
        int batch = (int) row.number("batch", 1);
        if (batch > ops) {
            return new Fit.Skipped("a batch cannot exceed the " + ops
                    + " operations of an invocation; -opi sets those, up to the queues' size");
        }
        // Room in a queue is counted in bytes on some devices, and against the memlock limit, so only trying tells.
        Optional<String> refusal = cannotBuild(row, ops, probe);
        // If not even one batch fits, the sizes in between need not be tried.
        Optional<String> hopeless = refusal.flatMap(_ -> cannotBuild(row, batch, probe));
        if (hopeless.isPresent()) {
            return new Fit.Skipped(hopeless.get());
        }
        while (refusal.isPresent() && ops / 2 >= batch) {
            ops /= 2;
            refusal = cannotBuild(row, ops, probe);
        }
        return refusal.isPresent() ? new Fit.Skipped(refusal.get()) : new Fit.Runs(ops - ops % batch);
    }

    private static Optional<String> cannotBuild(PlannedRow row, int ops, Probe probe) {
        long size = row.number("size", Workload.MESSAGE_SIZE);
        Shape shape = new Shape(
                ops + 1,
                size,
                row.family().equals("InlineSend") ? size : 0,
                row.family().equals("CqTimestamp")
                        ? Shape.ReceiveQueue.extended(probe.adapter())
                        : Shape.ReceiveQueue.PLAIN);
        Optional<String> past = row.needsPeer() ? probe.pastPeersLimits(LinkResponder.demand(shape)) : Optional.empty();
        if (past.isPresent()) {
            return past;
        }
        return probe.once(
                        shape,
                        () -> Probe.refusal(owner -> {
                            for (int i = 0; i < probe.threads(); i++) {
                                Endpoint _ = new Endpoint(owner, probe.adapter(), shape, null, new PollDeadline(null));
                            }
                        }))
                .or(() -> row.needsPeer() ? probe.cannotLink(shape) : Optional.empty());
    }

    private static Optional<String> lack(PlannedRow row, Probe probe) {
        Adapter adapter = probe.adapter();
        String device = adapter.device().name();
        long size = row.number("size", Workload.MESSAGE_SIZE);
        if (row.shortName().equals("CqTimestamp.withRead")
                && adapter.device().attributes().timestampMask() == 0) {
            return Optional.of(device + " has no completion timestamps");
        }
        if (row.family().equals("CqTimestamp")) {
            return Probe.refusal(owner -> owner.own(adapter.device().createExtendedCompletionQueue(1, false)))
                    .map(cause -> device + " has no extended completion queues: " + cause);
        }
        if (row.family().equals("InlineSend") && size > probe.maxInline()) {
            return Optional.of(device + " grants at most " + probe.maxInline() + " inline bytes");
        }
        long largest = Math.min(Shape.MAX_SIZE, adapter.port().maxMessageSize());
        if (size > largest) {
            return Optional.of("a message is at most " + largest + " bytes here");
        }
        return cannotRegister(Math.max(2 * size, Regions.PAGE), probe.threads(), false, probe);
    }

    private static Fit registration(PlannedRow row, Probe probe) {
        long size = row.number("size", 0);
        boolean onDemand = isOnDemand(row.shortName());
        if (row.binding().equals("ffm-critical")) {
            return new Fit.Skipped("registration blocks in the kernel, so it must never be a critical call");
        }
        if (size == 0) {
            return new Fit.Skipped("a region cannot be empty");
        }
        if (onDemand && !probe.adapter().device().attributes().hasOnDemandPaging()) {
            return new Fit.Skipped(probe.adapter().device().name() + " has no on-demand paging");
        }
        int ops = probe.wantedOps().orElse(Math.clamp(REGISTRATION_BYTES / size, 1, MAX_REGIONS));
        Optional<String> refusal = cannotRegister(size, (long) ops * probe.threads(), onDemand, probe);
        if (refusal.isPresent() && ops > 1) {
            ops = 1;
            refusal = cannotRegister(size, probe.threads(), onDemand, probe);
        }
        return refusal.isPresent() ? new Fit.Skipped(refusal.get()) : new Fit.Runs(ops);
    }

    private static Optional<String> cannotRegister(long size, long count, boolean onDemand, Probe probe) {
        return probe.once(
                List.of(size, count, onDemand),
                () -> HostFacts.cannotLock(Regions.stride(size), count)
                        .or(() -> Probe.refusal(owner -> {
                            for (long i = 0; i < count; i++) {
                                owner.own(probe.adapter()
                                        .domain()
                                        .register(owner.own(HostMemory.allocate(size)), Regions.access(onDemand)));
                            }
                        })));
    }
}
