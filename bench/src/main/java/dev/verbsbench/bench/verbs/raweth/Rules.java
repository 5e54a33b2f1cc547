package dev.verbsbench.bench.verbs.raweth;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.FlowRules;
import dev.verbsbench.bench.binding.RuleLoops;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.fork.Workload;
import dev.verbsbench.bench.tools.raweth.Headers;
import dev.verbsbench.bench.tools.raweth.RawPackets;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.MacAddress;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.Steering;
import dev.verbsbench.fixtures.internal.Owner;
import dev.verbsbench.fixtures.internal.device.Adapter;
import java.net.InetAddress;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** A raw packet queue pair, and rules for it that differ in a made-up destination, so that they take nobody's frames. */
@State(Scope.Thread)
public abstract class Rules extends Workload {
    /** Rules in an invocation. A NIC's firmware takes long over each. */
    public static final int USUAL_COUNT = 32;

    private static final long FIRST_MAC = 0x0277_0000_0000L;

    @Param({"c", "jni", "ffm"})
    public String binding;

    @Param({"mac", "udp4"})
    public String match;

    protected abstract Invocation invocation(RuleLoops loops);

    @Override
    protected final Function<Binding, Invocation> build(Trial on) {
        Adapter adapter = RawPackets.beside(on.owner(), on.adapter());
        int port = adapter.port().number();
        on.note("port", port);
        QueuePair pair = pair(on.owner(), adapter);
        List<Steering> rules = steerings(match, on.role().thread(), on.ops());
        return way -> invocation(way.ruleLoops(new FlowRules(on.owner(), pair, port, rules)));
    }

    /** The queue pair that the rules lead to. */
    public static QueuePair pair(Owner owner, Adapter adapter) {
        CompletionQueue queue = owner.own(adapter.device().createCompletionQueue(2));
        return RawPackets.ready(owner, adapter, queue, queue, new QueuePair.Capacity(1, 1, 0));
    }

    /** One thread's rules. Their IP addresses are those kept for documentation. */
    public static List<Steering> steerings(String match, int thread, int count) {
        InetAddress host = InetAddress.ofLiteral(match.equals("udp6") ? "2001:db8::1" : "192.0.2.1");
        Headers.Ip ip = match.equals("mac") ? null : new Headers.Ip(host, host, 0, 0);
        Headers.Ports ports = ip == null ? null : new Headers.Ports(false, 9, 9);
        return IntStream.range(0, count)
                .mapToObj(i -> new MacAddress(FIRST_MAC + (long) thread * count + i))
                .map(mac -> new Headers(mac, mac, null, null, ip, ports).steering())
                .toList();
    }
}
