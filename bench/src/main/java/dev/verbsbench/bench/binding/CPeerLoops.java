package dev.verbsbench.bench.binding;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bench.peer.Endpoint;
import dev.verbsbench.bench.peer.PeerLoops;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The peer's data path in C, so that only the client's binding varies between rows. */
public final class CPeerLoops implements PeerLoops {

    private final MemorySegment collect = Twins.function("twin_collect");
    private final MemorySegment postSend = Twins.function("twin_post_send");
    private final MemorySegment pollSends = Twins.function("twin_poll_sends");

    private CPeerLoops() {}

    /** These loops, or the FFM ones where the bundled C does not load. */
    public static PeerLoops orFfm() {
        return Twins.problem().isEmpty() ? new CPeerLoops() : new PeerLoops.Ffm();
    }

    @Override
    public void collect(Endpoint endpoint, int count) {
        repeat(endpoint, 0, collect, count);
    }

    @Override
    public void burst(Endpoint endpoint, int count) {
        repeat(endpoint, count, pollSends, count);
    }

    /** Posts some sends, and then repeats a step until it has seen {@code count} completions. */
    private void repeat(Endpoint endpoint, int sends, MemorySegment step, int count) {
        Queues queues = new Queues(endpoint, endpoint.oneSend(), endpoint.oneReceive(), endpoint.completions());
        try (Arena arena = Arena.ofConfined()) {
            long struct =
                    arena.allocateFrom(JAVA_LONG, CQueueLoops.fields(queues)).address();
            enter(endpoint, postSend, struct, sends);
            for (int left = count; left > 0; ) {
                endpoint.pollDeadline().reset();
                int found;
                while ((found = enter(endpoint, step, struct, endpoint.shape().size())) == 0) {
                    endpoint.pollDeadline().idle();
                }
                left -= found;
            }
        }
    }

    private static int enter(Endpoint endpoint, MemorySegment loop, long struct, long value) {
        long result = Twins.call(loop, struct, value, 0);
        if (result < 0) {
            throw CBinding.failure(result, endpoint.sendQueue());
        }
        return (int) result;
    }

    @Override
    public String binding() {
        return "c";
    }
}
