package dev.verbsbench.bench.tools.raweth;

import dev.verbsbench.bench.ethernet.RawPackets;
import dev.verbsbench.bench.host.HostFacts;
import dev.verbsbench.bindings.Access;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.HostMemory;
import dev.verbsbench.bindings.MemoryRegion;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.QueuePairs;
import dev.verbsbench.fixtures.Request;

/** An end's queue pairs, their two completion queues, and a buffer for each receive and each flow. */
final class RawEthQueues {
    /** Completions in one poll, and posts to a queue pair between two polls. */
    static final int BATCH = 16;

    /** Holds any standard frame, whatever -s says. */
    private static final int SMALLEST_BUFFER = 2048;

    final CompletionQueue sends;
    final CompletionQueue receives;
    final QueuePair[] pairs;
    final MemoryRegion region;
    final int bufferSize;
    final int receiveBuffers;

    RawEthQueues(Owner owner, Adapter adapter, RawEthOptions flags) {
        // Each of a forwarder's receives can be a send at the same moment.
        int sendDepth = flags.forward ? flags.receiveDepth : flags.sendsItsOwn() ? flags.sendDepth : 1;
        int receiveDepth = flags.receives() ? flags.receiveDepth : 1;
        if (Math.max(sendDepth, receiveDepth) > adapter.maxDepth()) {
            throw new FixtureException("the queues of " + adapter.device().name() + " hold at most "
                    + adapter.maxDepth() + " requests; lower -t or -r");
        }
        bufferSize = Math.max(SMALLEST_BUFFER, Math.ceilDiv(flags.size, 64) * 64);
        receiveBuffers = flags.receives() ? flags.pairs * receiveDepth : 0;
        long bytes = offset(receiveBuffers + flags.flows);
        HostFacts.cannotLock(bytes, 1).ifPresent(reason -> {
            throw new FixtureException(reason + "; or lower -r, -q or --flows");
        });
        region = owner.own(adapter.domain().register(owner.own(HostMemory.allocate(bytes)), Access.LOCAL_WRITE));
        Request request = RawPackets.request(sendDepth, receiveDepth).withQueuePairs(flags.pairs);
        QueuePairs built = QueuePairs.create(owner, adapter, request).start();
        sends = built.sendQueue();
        receives = built.receiveQueue();
        pairs = built.all().toArray(QueuePair[]::new);
    }

    /** Where a buffer starts in the region. Those of the receives come first. */
    long offset(int buffer) {
        return (long) buffer * bufferSize;
    }
}
