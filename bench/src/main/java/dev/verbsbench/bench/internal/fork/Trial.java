package dev.verbsbench.bench.internal.fork;

import dev.verbsbench.fixtures.internal.FixtureException;
import dev.verbsbench.fixtures.internal.Owner;
import dev.verbsbench.fixtures.internal.device.Adapter;
import dev.verbsbench.fixtures.internal.link.Endpoint;
import dev.verbsbench.fixtures.internal.link.Link;
import dev.verbsbench.fixtures.internal.link.Shape;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What one benchmark thread stands on for one trial: its device, its connection and the owner of both. */
public final class Trial implements AutoCloseable {
    private final ForkSettings settings;
    private final Owner owner = new Owner();
    private final int ops;
    private final Map<String, String> facts = new TreeMap<>();
    private long emptyPolls;
    private long polledOps;
    private @Nullable Adapter adapter;
    private @Nullable Endpoint endpoint;

    Trial(ForkSettings settings, int ops) {
        this.settings = settings;
        this.ops = ops;
    }

    /** Operations in an invocation. This is the number that JMH divides by, so the two cannot disagree. */
    public int ops() {
        return ops;
    }

    /** Verb calls in an invocation. */
    public int calls(int batch) {
        if (batch < 1 || ops % batch != 0) {
            throw new FixtureException(ops + " operations per invocation do not divide into batches of " + batch);
        }
        return ops / batch;
    }

    /** Queues for an invocation, and for the signalled send that ends a run of unsignalled ones. */
    public int depth() {
        return ops + 1;
    }

    public Owner owner() {
        return owner;
    }

    public Adapter adapter() {
        if (adapter == null) {
            adapter = owner.own(Adapter.open(settings.device()));
        }
        return adapter;
    }

    public Link link(Shape shape) {
        Link link =
                Objects.requireNonNull(settings.peer(), "this run has no peer").link(owner, adapter(), shape);
        using(link.endpoint());
        return link;
    }

    public Endpoint selfConnected(Shape shape) {
        return using(Endpoint.selfConnected(owner, adapter(), shape));
    }

    private Endpoint using(Endpoint connected) {
        endpoint = connected;
        facts.putAll(connected.facts());
        return connected;
    }

    /** For an invocation whose completions should all have been waiting. The peer's word that they are is no proof on a NIC. */
    public void countEmptyPolls(long polls) {
        emptyPolls += polls;
        polledOps += ops;
    }

    Map<String, String> facts() {
        if (emptyPolls > polledOps / 100) {
            facts.put(
                    ForkProfiler.WARNING,
                    "completions were still arriving while they were timed, so the score includes waiting");
        }

        return facts;
    }

    RuntimeException explain(RuntimeException seen) {
        return endpoint == null ? seen : endpoint.patience().explain(seen);
    }

    @Override
    public void close() {
        owner.close();
    }
}
