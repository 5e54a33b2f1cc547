package dev.verbsbench.bench.tools.raweth;

import dev.verbsbench.bench.ethernet.Headers;
import dev.verbsbench.bench.ethernet.RawPackets;
import dev.verbsbench.bench.ethernet.RssQueues;
import dev.verbsbench.bench.host.HostFacts;
import dev.verbsbench.bindings.Access;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.FlowRule;
import dev.verbsbench.bindings.HostMemory;
import dev.verbsbench.bindings.MemoryRegion;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.Steering;
import dev.verbsbench.bindings.ToeplitzHash;
import dev.verbsbench.bindings.WorkQueue;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.QueuePairs;
import dev.verbsbench.fixtures.Request;
import org.jspecify.annotations.Nullable;

/** An end's queue pairs and work queues, their completion queues, and a buffer for each receive and each flow. */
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
    private final @Nullable RssQueues rss;
    private final WorkQueue @Nullable [] workQueues;

    RawEthQueues(Owner owner, Adapter adapter, RawEthOptions flags, Headers headers) {
        // Each of a forwarder's receives can be a send at the same moment.
        int sendDepth = flags.forward ? flags.receiveDepth : flags.sendsItsOwn() ? flags.sendDepth : 1;
        int receiveDepth = flags.receives() ? flags.receiveDepth : 1;
        if (Math.max(sendDepth, receiveDepth) > adapter.maxDepth()) {
            throw new FixtureException("the queues of " + adapter.device().name() + " hold at most "
                    + adapter.maxDepth() + " requests; lower -t or -r");
        }
        bufferSize = Math.max(SMALLEST_BUFFER, Math.ceilDiv(flags.size, 64) * 64);
        receiveBuffers = flags.receives() ? flags.receiveQueues() * receiveDepth : 0;
        long bytes = offset(receiveBuffers + flags.flows);
        HostFacts.cannotLock(bytes, 1).ifPresent(reason -> {
            throw new FixtureException(
                    reason + "; or lower -r, " + (flags.rss == null ? "-q" : "--rss") + " or --flows");
        });
        Access[] access = flags.noRelaxedOrdering
                ? new Access[] {Access.LOCAL_WRITE}
                : new Access[] {Access.LOCAL_WRITE, Access.RELAXED_ORDERING};
        region = owner.own(adapter.domain().register(owner.own(HostMemory.allocate(bytes)), access));
        rss = flags.rss == null
                ? null
                : RssQueues.create(
                        owner, adapter.domain(), flags.rss, receiveDepth, ToeplitzHash.of(headers.hashFields()));
        workQueues = rss == null ? null : rss.queues().toArray(WorkQueue[]::new);
        // A work queue cannot send, so a forwarder has a queue pair for each.
        Request request = RawPackets.request(sendDepth, rss == null ? receiveDepth : 1)
                .withQueuePairs(flags.forward ? flags.receiveQueues() : flags.pairs);
        QueuePairs built = QueuePairs.create(owner, adapter, request).start();
        sends = built.sendQueue();
        receives = rss == null ? built.receiveQueue() : rss.completions();
        pairs = built.all().toArray(QueuePair[]::new);
    }

    /** Posts to one of {@link RawEthOptions#receiveQueues}. */
    void post(int queue, ReceiveList request) {
        if (workQueues == null) {
            pairs[queue].post(request);
        } else {
            workQueues[queue].post(request);
        }
    }

    /** Steers a flow to its queue pair, or to the hash. */
    FlowRule createFlowRule(int flow, int port, Steering steering) {
        return rss == null
                ? pairs[flow % pairs.length].createFlowRule(port, steering)
                : rss.pair().createFlowRule(port, steering);
    }

    /** Where a buffer starts in the region. Those of the receives come first. */
    long offset(int buffer) {
        return (long) buffer * bufferSize;
    }
}
