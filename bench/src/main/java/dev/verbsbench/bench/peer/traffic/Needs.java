package dev.verbsbench.bench.peer.traffic;

import dev.verbsbench.bench.host.HostFacts;
import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.bindings.DeviceAttributes;
import dev.verbsbench.bindings.Operation;
import dev.verbsbench.bindings.Transport;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.QueuePairs;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What traffic asks of a device, held against what the device says of itself. */
public final class Needs {
    private Needs() {}

    /** Why this side cannot carry the traffic, if it cannot. What no query tells is found by building the queue pairs. */
    public static Optional<String> unmet(Adapter adapter, Traffic traffic, int threads) {
        return traffic.pipeline()
                .conflict()
                .or(() -> Optional.ofNullable(ofVerbs(traffic)))
                .or(() -> Optional.of("rdma_cm connects only RC queue pairs here, not " + traffic.transport())
                        .filter(_ -> adapter.usesRdmaCm() && traffic.transport() != Transport.RC))
                .or(() -> Optional.ofNullable(ofDevice(adapter, traffic))
                        .map(lack -> adapter.device().name() + " " + lack))
                .or(() -> HostFacts.cannotLock(2 * traffic.layout().total(), threads))
                .or(() -> refusal(adapter, traffic, threads));
    }

    private static @Nullable String ofVerbs(Traffic traffic) {
        if (traffic.fetches() && traffic.transport() != Transport.RC) {
            return "reads and atomics need RC";
        }
        return traffic.operation() == Operation.WRITE && traffic.transport() == Transport.UD
                ? "writes need RC or UC"
                : null;
    }

    private static @Nullable String ofDevice(Adapter adapter, Traffic traffic) {
        DeviceAttributes device = adapter.device().attributes();
        long largest = traffic.transport() == Transport.UD
                ? adapter.mtu()
                : Math.min(Shape.MAX_SIZE, adapter.port().maxMessageSize());
        if (traffic.size() > largest) {
            return "carries at most " + largest + " bytes in a " + traffic.transport() + " message";
        }
        if (traffic.isAtomic() && !device.hasAtomics()) {
            return "has no atomic operations";
        }
        if (traffic.has(Traffic.Feature.SHARED_RECEIVES) && device.maxSharedReceives() == 0) {
            return "has no shared receive queues";
        }
        // Some providers cut a deeper queue short without a word.
        if (Math.max(traffic.pipeline().depth(), traffic.pipeline().receives() + 1) > adapter.maxDepth()) {
            return "holds at most " + adapter.maxDepth() + " requests in a queue";
        }
        boolean receives = traffic.has(Traffic.Feature.SHARED_RECEIVES)
                ? device.hasOnDemandSharedReceive(traffic.transport())
                : device.hasOnDemandReceive(traffic.transport());
        boolean pages = device.hasOnDemandPaging(traffic.transport(), traffic.operation())
                && (traffic.operation() != Operation.SEND || receives);
        return traffic.has(Traffic.Feature.ON_DEMAND) && !pages
                ? "has no on-demand paging for " + traffic.operation() + " on " + traffic.transport()
                : null;
    }

    private static Optional<String> refusal(Adapter adapter, Traffic traffic, int threads) {
        try (Owner owner = new Owner()) {
            for (int i = 0; i < threads; i++) {
                QueuePairs _ = QueuePairs.create(owner, adapter, traffic.queues(0));
            }
            return Optional.empty();
        } catch (VerbsException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }
}
