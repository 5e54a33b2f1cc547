package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.host.Ranges;
import dev.verbsbench.bench.peer.Endpoint;
import dev.verbsbench.bench.peer.Link;
import dev.verbsbench.bench.peer.Peer;
import dev.verbsbench.bench.peer.QueueAccess;
import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.bench.peer.traffic.Traffic;
import dev.verbsbench.bench.peer.traffic.TrafficLink;
import dev.verbsbench.bindings.Transport;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PeerException;
import dev.verbsbench.fixtures.PollDeadline;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What one benchmark thread uses for one JMH trial: its device, its connection, and the owner that closes both. */
public final class Trial implements AutoCloseable {
    private final ForkSettings settings;
    private final Owner owner = new Owner();
    private final ThreadRole role;
    private final Map<String, String> facts = new TreeMap<>();
    private final List<String> warnings = new ArrayList<>();
    private @Nullable Long clockProbe;
    private long emptyPolls;
    private long polledOps;
    private @Nullable Adapter adapter;
    private @Nullable PollDeadline pollDeadline;
    private boolean unreliable;

    Trial(ForkSettings settings, ThreadRole role) {
        this.settings = settings;
        this.role = role;
    }

    ForkSettings settings() {
        return settings;
    }

    public Bindings bindings() {
        return ForkContext.INSTANCE.bindings(settings);
    }

    public ThreadRole role() {
        return role;
    }

    /** Operations in an invocation. This is the number that JMH divides by, so the two cannot disagree. */
    public int ops() {
        return role.ops();
    }

    /** Records something that is in force, in the run folder. */
    public void note(String name, Object value) {
        facts.put(name, String.valueOf(value));
    }

    /** Says why the score may mislead. */
    public void warn(String warning) {
        warnings.add(warning);
    }

    public Owner owner() {
        return owner;
    }

    public Adapter adapter() {
        if (adapter == null) {
            Peer peer = settings.peer();
            adapter = owner.own(Adapter.open(settings.device().toward(peer == null ? null : peer.address())));
        }
        return adapter;
    }

    /** For a benchmark that fills the link of a real port, and so disturbs everyone who shares it. */
    public void requireMayFillLink() {
        settings.requireMayFillLink(adapter().device().name());
    }

    public Peer peer() {
        return Objects.requireNonNullElseGet(
                settings.peer(), () -> ForkContext.INSTANCE.ownPeer(adapter().choice()));
    }

    public Link link(Shape shape, QueueAccess access) {
        Link link = adapter().isSimulated()
                ? Link.inThisThread(owner, adapter(), shape, access)
                : peer().link(owner, adapter(), shape, access);
        using(link.endpoint());
        return link;
    }

    public TrafficLink traffic(Traffic traffic, QueueAccess access) {
        List<Integer> ours = Vectors.handedOut(settings.vectors().client(), role.threads());
        List<Integer> theirs = Vectors.handedOut(settings.vectors().server(), role.threads());
        TrafficLink link = TrafficLink.connect(
                owner, adapter(), peer(), traffic, ours.get(role.thread()), theirs.get(role.thread()), access);
        pollDeadline = link.trafficEnd().pollDeadline();
        unreliable = traffic.transport() != Transport.RC;
        facts.putAll(link.trafficEnd().facts());
        if (traffic.has(Traffic.Feature.ON_DEMAND)) {
            noteOnDemand();
        }
        facts.put("completionVectors", Ranges.format(ours));
        facts.put("peerCompletionVectors", Ranges.format(theirs));
        return link;
    }

    /** For a row with memory that is paged on demand. */
    public void noteOnDemand() {
        if (adapter().isBuiltin()) {
            warn("the built-in device only shows that on-demand paging works; its time says nothing about paging");
        }
    }

    /** For a connection that the workload has made itself, so that a failure shows the peer's reason. */
    public void waitWith(PollDeadline ofConnection) {
        pollDeadline = ofConnection;
    }

    public Endpoint selfConnected(Shape shape, QueueAccess access) {
        return using(Endpoint.selfConnected(owner, adapter(), shape, access));
    }

    private Endpoint using(Endpoint connected) {
        pollDeadline = connected.pollDeadline();
        facts.putAll(connected.facts());
        return connected;
    }

    /** For an invocation whose completions should all have been waiting. On a NIC some may arrive after the peer has finished. */
    public void countEmptyPolls(long polls, int completions) {
        emptyPolls += polls;
        polledOps += completions;
    }

    void noteClockProbe(long nanos) {
        clockProbe = nanos;
    }

    ForkReport report() {
        List<String> all = new ArrayList<>(warnings);
        if (emptyPolls > polledOps / 100) {
            all.add("completions were still arriving while they were timed, so the score includes waiting");
        }
        return new ForkReport(facts, all, clockProbe);
    }

    RuntimeException explain(RuntimeException seen) {
        RuntimeException cause = pollDeadline == null ? seen : pollDeadline.explain(seen);
        return unreliable
                        && cause instanceof PeerException failure
                        && failure.kind() == PeerException.Kind.NO_COMPLETION
                ? new FixtureException(
                        cause.getMessage() + "; UC and UD never send again, so one lost packet fails the row", cause)
                : cause;
    }

    @Override
    public void close() {
        owner.close();
    }
}
