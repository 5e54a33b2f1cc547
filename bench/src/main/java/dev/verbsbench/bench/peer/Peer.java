package dev.verbsbench.bench.peer;

import dev.verbsbench.bench.host.Cpus;
import dev.verbsbench.bench.host.HostFacts;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Connection;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Message;
import dev.verbsbench.fixtures.Node;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PeerAddress;
import dev.verbsbench.fixtures.PeerException;
import dev.verbsbench.fixtures.Request;
import dev.verbsbench.fixtures.Token;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * A server as this jar's clients see it.
 *
 * @param address where it listens
 * @param token what it and its clients prove to each other
 * @param run the name that one run's connections share; a server serves one run at a time
 */
public record Peer(PeerAddress address, Token token, String run) {
    /** Keeps the server for this run until the owner closes. */
    public Node.Session openSession(Owner owner) {
        return owner.own(call(node -> node.openSession(address)));
    }

    public Connection connect(Owner owner, Adapter adapter, Request request) {
        return owner.own(call(node -> node.connect(address, adapter, request)));
    }

    /** Why the server could not give that many threads such a connection each. */
    public Optional<String> whyNot(Request request, int threads) {
        return call(node -> node.whyNot(address, request, threads));
    }

    public Link link(Owner owner, Adapter adapter, Shape shape) {
        return link(owner, adapter, shape, QueueAccess.VERBS);
    }

    public Link link(Owner owner, Adapter adapter, Shape shape, QueueAccess access) {
        return Link.over(owner, connect(owner, adapter, access.adapt(Link.request(shape))), shape, access);
    }

    /** Throws unless the device in a server's facts is of a kind that this one can reach. */
    public static void requireMatch(Adapter adapter, Message facts) {
        adapter.requireWire();
        String theirs = facts.text("device.name");
        if (adapter.isBuiltin() != theirs.equals(DeviceChoice.BUILTIN)
                || !facts.text("device.linkLayer").equals(adapter.facts().get("linkLayer"))) {
            throw new FixtureException("this host's " + adapter.device().name() + " cannot talk to the peer's " + theirs
                    + "; choose matching devices with --device");
        }
        String host = facts.fields().get("host");
        if (adapter.isBuiltin() && !Objects.equals(host, HostFacts.collect().get("host"))) {
            throw new FixtureException("the built-in device works within one host, and the peer is on " + host
                    + "; leave out --peer, or use a NIC on both");
        }
    }

    /** The way out of a failure names this jar's command and options. */
    private <T> T call(Function<Node, T> step) {
        try {
            return step.apply(Node.local().withToken(token).withRun(run).withThreads(Cpus::unpinnedThread));
        } catch (PeerException e) {
            throw switch (e.kind()) {
                case UNKNOWN_HOST -> e.withAdvice("check --peer");
                case UNREACHABLE ->
                    e.withAdvice("start `java -jar benchmarks.jar server` there, and check the firewall");
                default -> e;
            };
        }
    }
}
