package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.LoopKind;
import dev.verbsbench.bench.ethernet.Headers;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Metrics;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.fork.Requires;
import dev.verbsbench.bench.fork.Suites;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.fork.Values;
import dev.verbsbench.bench.host.HostFacts;
import dev.verbsbench.bench.peer.traffic.Pipeline;
import dev.verbsbench.bench.peer.traffic.Traffic;
import dev.verbsbench.bench.peer.traffic.TrafficEnd;
import dev.verbsbench.bench.peer.traffic.TrafficLoops;
import dev.verbsbench.bench.verbs.state.BandwidthWorkload;
import dev.verbsbench.bench.verbs.state.EthernetWorkload;
import dev.verbsbench.bench.verbs.state.Requests;
import dev.verbsbench.bindings.MacAddress;
import dev.verbsbench.bindings.Operation;
import dev.verbsbench.bindings.Transport;
import dev.verbsbench.fixtures.Adapter;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/**
 * Ethernet frames a second from a raw packet queue pair, like the client of {@code raw_ethernet_bw}. The size counts the
 * CRC, and the clock stops at the last completion.
 *
 * <p>Nothing receives them: a completion means that a frame has left, and on the built-in device that it was dropped. Each
 * frame has an experimental EtherType and is addressed to its own locally administered source, so the first switch
 * discards it. The link to that switch is full meanwhile.
 */
public class RawEthSend extends BandwidthBenchmark {
    private static final int FRAMES = 8192;
    private static final long MAC_PREFIX = 0x0276_0000_0000L;

    /** A switch floods frames for an address until it has learnt it, which takes it a moment. */
    private static final Duration LEARNING = Duration.ofMillis(50);

    /** Frames that leave through the loops of the bandwidth benchmarks. */
    public static class Frames extends EthernetWorkload {
        /** The full suite has the frame sizes of RFC 2544. */
        @Param({"64", "512", "1518"})
        @Values(numbers = Values.Numbers.BYTES, full = "64,128,256,512,1024,1280,1518")
        public long size;

        @Param("128")
        @Values(numbers = Values.Numbers.COUNT)
        public int depth;

        @Param("1")
        @Values(numbers = Values.Numbers.COUNT)
        public int batch;

        @Param("false")
        @Values(oneOf = "auto,true,false")
        public String inline;

        @Override
        protected Function<Binding, Invocation> setUp(Trial on) {
            on.requireMayFillLink();
            Adapter adapter = ethernetPort(on);
            MacAddress mac = macOf(adapter);
            on.note("mac", mac);
            introduce(on, adapter, mac);
            TrafficEnd end = sender(on, adapter, mac, traffic());
            on.note("signalEvery", end.traffic().pipeline().signalEvery());
            on.note("inlined", end.inlines());
            end.facts().forEach(on::note);
            if (adapter.isBuiltin()) {
                on.warn("the built-in device never moves these frames' bytes, so read the rate and not the bandwidth");
            }
            int frames = on.ops();
            return way -> {
                TrafficLoops loops = way.trafficLoops(end);
                return new Invocation(Invocation.NOTHING, () -> loops.stream(frames, 0), Invocation.NOTHING);
            };
        }

        private Traffic traffic() {
            int signalEvery = batch > 1 ? batch : Math.min(BandwidthWorkload.MODERATION, depth);
            return frames(size, inline).through(new Pipeline(1, depth, batch, signalEvery, 0));
        }

        @Override
        protected void report(Metrics metrics) {
            metrics.bandwidth(size);
        }

        @Override
        public LoopKind loops() {
            return LoopKind.TRAFFIC;
        }

        /** No verb tells whether a port takes jumbo frames, and one that drops them still completes the sends. */
        @Override
        public Optional<String> conflict() {
            return when(
                            size < Headers.SMALLEST || size > Headers.STANDARD,
                            "a frame has from 64 to 1518 bytes with its CRC")
                    .or(() -> traffic().pipeline().conflict());
        }

        @Override
        public int preferredOps(Probe probe) {
            return probe.wantedOps().orElse(Math.max(FRAMES, 4 * depth));
        }

        @Override
        public int validOps(int wanted) {
            return multipleOf(traffic().pipeline().group(), wanted);
        }

        @Override
        public Optional<String> unmet(Probe probe, int ops, int threads) {
            return refusal(probe, List.of(traffic(), threads), (owner, adapter) -> {
                for (int i = 0; i < threads; i++) {
                    TrafficEnd _ = TrafficEnd.withoutPeer(owner, adapter, traffic());
                }
            });
        }
    }

    private static Requests frames(long size, String inline) {
        return Requests.of(Operation.SEND, Traffic.Flow.ONE_WAY, size - Headers.CRC)
                .over(Transport.RAW_PACKET.name(), inline);
    }

    /** Locally administered, and the same in every run on this port, so that a switch learns only one. */
    private static MacAddress macOf(Adapter adapter) {
        int hash = Objects.hash(
                HostFacts.collect().get("host"),
                adapter.device().name(),
                adapter.port().number());
        return new MacAddress(MAC_PREFIX | Integer.toUnsignedLong(hash));
    }

    /** Sends one frame. No loop of a binding does it, so the JIT sees only the row's own. */
    private static void introduce(Trial on, Adapter adapter, MacAddress mac) {
        TrafficEnd end =
                sender(on, adapter, mac, frames(Headers.SMALLEST, "false").through(new Pipeline(1, 1, 1, 1, 0)));
        TrafficEnd.Lane lane = end.lanes().getFirst();
        lane.pair().post(lane.signalled());
        while (end.queue().poll(end.completions()) == 0) {
            end.pollDeadline().idle();
        }
        end.completions().requireSuccess(1, end.queue());
        LockSupport.parkNanos(LEARNING.toNanos());
    }

    private static TrafficEnd sender(Trial on, Adapter adapter, MacAddress mac, Traffic traffic) {
        TrafficEnd end = TrafficEnd.withoutPeer(on.owner(), adapter, traffic);
        end.out().copyFrom(MemorySegment.ofArray(Headers.plain(mac, mac).frame((int) traffic.size() + Headers.CRC)));
        end.copyOutToAllSlots();
        return end;
    }

    @Benchmark
    @Requires(peer = false, ethernet = true, state = Frames.class)
    @Suites(
            onlyWhenNamed = "RawEth",
            fullVariations = {"batch=16", "inline=true"})
    public void send(Frames frames) {
        frames.invoke();
    }
}
