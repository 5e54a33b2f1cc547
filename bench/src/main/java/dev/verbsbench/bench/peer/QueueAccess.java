package dev.verbsbench.bench.peer;

import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.DirectCompletionQueue;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.Resource;
import dev.verbsbench.bindings.SendList;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.QueuePairs;
import dev.verbsbench.fixtures.Request;

/**
 * How the untimed steps post and poll. Whoever writes a ring keeps its counters, so a binding that bypasses the driver has
 * queues of its own, and those steps must go its way. The message that proves a connection so proves the binding too.
 */
public interface QueueAccess {
    /** Through libibverbs. All bindings that call it share their queues. */
    QueueAccess VERBS = new QueueAccess() {
        @Override
        public Request adapt(Request request) {
            return request;
        }

        @Override
        public void post(QueuePair pair, SendList list) {
            pair.post(list);
        }

        @Override
        public void post(QueuePair pair, ReceiveList list) {
            pair.post(list);
        }

        @Override
        public int poll(CompletionQueue queue, Completions into) {
            return queue.poll(into);
        }
    };

    /** Through the direct data path of the bindings module. */
    QueueAccess DIRECT = new QueueAccess() {
        @Override
        public void post(QueuePair pair, SendList list) {
            pair.direct().post(list);
        }

        @Override
        public void post(QueuePair pair, ReceiveList list) {
            pair.direct().post(list);
        }

        @Override
        public int poll(CompletionQueue queue, Completions into) {
            return ((DirectCompletionQueue) queue).pollDirect(into);
        }
    };

    /** The request for this side's queues. */
    default Request adapt(Request request) {
        return request.with(Request.Feature.DIRECT);
    }

    /** Takes over queues that were built for {@link #adapt}, before anything is posted to them. */
    default void open(Owner owner, QueuePairs queues) {}

    /** What loops in C take for a queue pair or a completion queue. */
    default long addressOf(Resource queue) {
        return queue.nativeHandle();
    }

    void post(QueuePair pair, SendList list);

    void post(QueuePair pair, ReceiveList list);

    int poll(CompletionQueue queue, Completions into);
}
