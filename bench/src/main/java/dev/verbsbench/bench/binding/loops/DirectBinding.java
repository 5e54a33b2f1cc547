package dev.verbsbench.bench.binding.loops;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.LoopKind;
import dev.verbsbench.bench.binding.QueueLoops;
import dev.verbsbench.bench.binding.Queues;
import dev.verbsbench.bench.peer.QueueAccess;
import dev.verbsbench.bench.peer.traffic.TrafficEnd;
import dev.verbsbench.bench.peer.traffic.TrafficLoops;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.DirectCompletionQueue;
import dev.verbsbench.bindings.DirectQueuePair;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.SendList;
import java.util.Set;

/** The direct data path of the bindings module: Java writes and reads an mlx5 device's rings. */
public final class DirectBinding implements Binding {
    @Override
    public String name() {
        return "direct";
    }

    @Override
    public Set<LoopKind> loopKinds() {
        return Set.of(LoopKind.QUEUES, LoopKind.TRAFFIC);
    }

    @Override
    public boolean inSuites(LoopKind kind) {
        return kind == LoopKind.QUEUES;
    }

    @Override
    public boolean isDirect() {
        return true;
    }

    @Override
    public QueueAccess queueAccess() {
        return QueueAccess.DIRECT;
    }

    @Override
    public QueueLoops queueLoops(Queues queues) {
        return new Loops(queues);
    }

    @Override
    public TrafficLoops trafficLoops(TrafficEnd end) {
        DirectCompletionQueue direct = (DirectCompletionQueue) end.queue();
        return new ApiTrafficLoops(end) {
            @Override
            protected void postList(ApiLane lane, boolean endsGroup) {
                lane.pair.direct().post(endsGroup ? lane.signalled : lane.quiet);
            }

            @Override
            protected void postReceive(ApiLane lane) {
                lane.pair.direct().post(lane.receive);
            }

            @Override
            protected int poll() {
                return direct.pollDirect(completions);
            }
        };
    }

    /** One poll of one completion does what {@code ibv_start_poll} and {@code ibv_end_poll} do together. */
    private static final class Loops extends JavaQueueLoops {
        private final DirectQueuePair queuePair;
        private final SendList sends;
        private final ReceiveList receives;
        private final DirectCompletionQueue sendQueue;
        private final DirectCompletionQueue receiveQueue;
        private final Completions completions;
        private final Completions one = new Completions(1);

        Loops(Queues queues) {
            super(queues);
            queuePair = queues.endpoint().queuePair().direct();
            sends = queues.sends();
            receives = queues.receives();
            sendQueue = (DirectCompletionQueue) queues.endpoint().sendQueue();
            receiveQueue = (DirectCompletionQueue) queues.endpoint().receiveQueue();
            completions = queues.completions();
        }

        @Override
        protected void postSends() {
            queuePair.post(sends);
        }

        @Override
        protected void postReceives() {
            queuePair.post(receives);
        }

        @Override
        protected int poll() {
            return sendQueue.pollDirect(completions);
        }

        @Override
        protected int status(int index) {
            return completions.status(index);
        }

        @Override
        protected boolean startPoll() {
            return receiveQueue.pollDirect(one) != 0;
        }

        @Override
        protected int currentStatus() {
            return one.status(0);
        }

        @Override
        protected long timestamp() {
            return receiveQueue.timestamp(0);
        }

        @Override
        protected void endPoll() {}
    }
}
