package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.fork.Workload;
import dev.verbsbench.fixtures.internal.link.Link;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The state of a benchmark that all six bindings can run. */
@State(Scope.Thread)
public abstract class EveryBinding extends Workload {
    @Param({"c", "jni", "jna", "jextract", "ffm", "ffm-critical"})
    public String binding;

    /** Lets the peer take the messages just posted, and frees their send slots. */
    static void drainSends(Link link, int messages, int completions) {
        link.orderCollect(messages);
        link.endpoint().awaitSends(completions);
        link.awaitPeer();
    }
}
