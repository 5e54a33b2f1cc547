package dev.verbsbench.bench.binding;

import dev.verbsbench.bench.peer.QueueAccess;
import dev.verbsbench.bench.peer.traffic.TrafficEnd;
import dev.verbsbench.bench.peer.traffic.TrafficLoops;
import java.util.Set;

/** What the direct binding does, in C: the same loops as the C twin's, writing and reading an mlx5 device's rings. */
public final class CDirectBinding implements Binding {
    private static final String LOOPS = "direct_";

    @Override
    public String name() {
        return "c-direct";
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
    public boolean needsBundledLibrary() {
        return true;
    }

    @Override
    public boolean loopsInC() {
        return true;
    }

    @Override
    public boolean isDirect() {
        return true;
    }

    @Override
    public QueueAccess queueAccess() {
        return new CDirectAccess();
    }

    @Override
    public QueueLoops queueLoops(Queues queues) {
        return new CQueueLoops(queues, LOOPS);
    }

    @Override
    public TrafficLoops trafficLoops(TrafficEnd end) {
        return new CTrafficLoops(end, LOOPS);
    }
}
