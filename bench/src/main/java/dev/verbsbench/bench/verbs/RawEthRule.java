package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.FlowRules;
import dev.verbsbench.bench.binding.LoopKind;
import dev.verbsbench.bench.binding.RuleLoops;
import dev.verbsbench.bench.ethernet.Headers;
import dev.verbsbench.bench.ethernet.RawPackets;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.fork.Requires;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.fork.Values;
import dev.verbsbench.bench.verbs.state.EthernetWorkload;
import dev.verbsbench.bindings.MacAddress;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.Steering;
import dev.verbsbench.fixtures.Adapter;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;

/**
 * {@code ibv_create_flow} and {@code ibv_destroy_flow}, per rule. Nothing is sent.
 *
 * <p>Timed: the one call in the name. Not timed: the opposite call, and encoding the rule. An invocation goes from no
 * rules to 32 or back, so what a driver spends on a table for the first and last is spread over those; a table with
 * thousands of rules may cost more.
 */
@OperationsPerInvocation(RawEthRule.RULES)
public class RawEthRule extends VerbsBenchmark {
    /** Rules in an invocation. A NIC's firmware takes long over each. */
    static final int RULES = 32;

    private static final int MOST_RULES = 4096;
    private static final long FIRST_MAC = 0x0277_0000_0000L;

    /** A raw packet queue pair, and rules for it that differ in a made-up destination, so that they take nobody's frames. */
    public abstract static class Rules extends EthernetWorkload {
        @Param({"mac", "udp4"})
        @Values(oneOf = "mac,udp4,udp6", full = "mac,udp4,udp6")
        public String match;

        abstract Invocation invocation(RuleLoops loops);

        @Override
        protected Function<Binding, Invocation> setUp(Trial on) {
            Adapter adapter = ethernetPort(on);
            int port = adapter.port().number();
            QueuePair pair = RawPackets.smallest(on.owner(), adapter);
            List<Steering> rules = steerings(match, on.role().thread(), on.ops());
            return way -> invocation(way.ruleLoops(new FlowRules(on.owner(), pair, port, rules)));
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

        @Override
        protected boolean waits(Trial on) {
            return false;
        }

        @Override
        public LoopKind loops() {
            return LoopKind.RULES;
        }

        @Override
        public int preferredOps(Probe probe) {
            return Math.min(probe.wantedOps().orElse(RULES), MOST_RULES);
        }

        @Override
        public Optional<String> unmet(Probe probe, int ops, int threads) {
            return refusal(probe, List.of(match, ops, threads), (owner, adapter) -> {
                for (int thread = 0; thread < threads; thread++) {
                    QueuePair pair = RawPackets.smallest(owner, adapter);
                    for (Steering rule : steerings(match, thread, ops)) {
                        owner.own(pair.createFlowRule(adapter.port().number(), rule));
                    }
                }
            });
        }
    }

    /** A queue pair without rules. */
    public static class Absent extends Rules {
        @Override
        Invocation invocation(RuleLoops loops) {
            return new Invocation(Invocation.NOTHING, loops::create, loops::destroy);
        }
    }

    /** A queue pair whose rules have just been created. */
    public static class Present extends Rules {
        @Override
        Invocation invocation(RuleLoops loops) {
            return new Invocation(loops::create, loops::destroy, Invocation.NOTHING);
        }
    }

    @Benchmark
    @Requires(peer = false, ethernet = true, state = Absent.class)
    public void create(Absent rules) {
        rules.invoke();
    }

    @Benchmark
    @Requires(peer = false, ethernet = true, state = Present.class)
    public void destroy(Present rules) {
        rules.invoke();
    }
}
