package dev.verbsbench.bench.fork;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bench.peer.Peer;
import dev.verbsbench.bench.verbs.state.TrafficWorkload;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Listener;
import dev.verbsbench.fixtures.Node;
import dev.verbsbench.fixtures.PeerAddress;
import dev.verbsbench.fixtures.ServerLimits;
import dev.verbsbench.fixtures.Token;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The latency and bandwidth loops of the direct bindings, with checked payloads. No run may time them on mlx5-sim, so this
 * goes round that refusal: the peer is in this process, and the model works on threads of its own.
 */
class DirectTrafficTest {
    private static final String TRAFFIC =
            "verbs.(Send|Write|Read|Atomic)(Latency|Bandwidth) -t 1 -p size=100 -p binding=";
    private static final int OPS = 16;

    @ParameterizedTest
    @ValueSource(strings = {"direct", "c-direct"})
    void everyRowThatItOffersMovesItsBytes(String name, @TempDir Path folder) throws ReflectiveOperationException {
        Binding binding = Bindings.bundled().named(name);
        List<PlannedRow> offered = TrafficRows.select(TRAFFIC + name, true).stream()
                .filter(row -> {
                    TrafficWorkload state = TrafficRows.stateOf(row);
                    return binding.loopKinds().contains(state.loops())
                            && state.memory.equals("pinned")
                            && state.conflict().or(state::whyNotDirect).isEmpty();
                })
                .toList();
        assertThat(offered)
                .map(row -> row.shortName().replaceFirst("\\..*", ""))
                .containsOnly(
                        "SendLatency",
                        "WriteLatency",
                        "ReadLatency",
                        "SendBandwidth",
                        "WriteBandwidth",
                        "ReadBandwidth");
        DeviceChoice device = new DeviceChoice(DeviceChoice.SIMULATED, null, null);
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (Listener server = Node.local()
                .withDevice(device)
                .withToken(Token.NONE)
                .listen(new InetSocketAddress(loopback, 0), LocalPeer.usual(ServerLimits.defaults(), _ -> {}))) {
            Peer peer = new Peer(new PeerAddress(loopback.getHostAddress(), server.port()), Token.NONE, "test");
            ForkSettings settings = new ForkSettings(folder, device, peer, List.of(), Vectors.DEFAULT, false);
            for (PlannedRow row : offered) {
                TrafficWorkload state = TrafficRows.stateOf(row);
                ThreadRole role = new ThreadRole(row.shortName(), row.params(), state.validOps(OPS), 0, 1);
                try (Trial trial = new Trial(settings, role)) {

                    Invocation invocation = setUp(state, trial).apply(binding);
                    state.link().prepare();
                    invocation.run();
                    state.link().verify(role.ops());
                    if (row.equals(offered.getLast())) {
                        state.link().prepare();
                        assertThatThrownBy(() -> state.link().verify(role.ops()))
                                .as("the same check, when nothing was sent")
                                .isInstanceOf(FixtureException.class);
                    }
                }
            }
        }
    }

    @SuppressWarnings("unchecked")
    private static Function<Binding, Invocation> setUp(TrafficWorkload state, Trial trial)
            throws ReflectiveOperationException {
        Method setUp = TrafficWorkload.class.getDeclaredMethod("setUp", Trial.class);
        setUp.setAccessible(true);
        return (Function<Binding, Invocation>) setUp.invoke(state, trial);
    }
}
