package dev.verbsbench.bench.fork;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bench.verbs.state.FfmOnlyWorkload;
import dev.verbsbench.bench.verbs.state.MirrorWorkload;
import dev.verbsbench.bench.verbs.state.SocketWorkload;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.IterationType;
import org.openjdk.jmh.runner.WorkloadParams;
import org.openjdk.jmh.runner.options.TimeValue;

/** The rows of the mirror and of sockets, through FFM and through their C twins. */
@Timeout(60)
class MirrorAndSocketRowsTest {
    private static final int OPS = 16;
    private static final long SIZE = 100;

    @TempDir
    Path folder;

    private final Owner owner = new Owner();
    private final LocalPeer server = owner.own(LocalPeer.builtin());

    @AfterEach
    void close() {
        owner.close();
    }

    private static Workload stateOf(PlannedRow row) {
        return (Workload) Declaration.of(row.benchmark()).requirements(row.params());
    }

    private Workload open(String arguments, String binding) {
        PlannedRow row = TrafficRows.select(arguments + " -p size=" + SIZE + " -p binding=" + binding, false)
                .getFirst();
        Workload state = stateOf(row);
        owner.own(state::close);
        ForkSettings settings =
                new ForkSettings(folder, DeviceChoice.builtin(), server.peer(), List.of(), Vectors.DEFAULT, true);
        TrafficRows.open(state, settings, row, OPS);
        return state;
    }

    /** Steps that JMH takes around an iteration, and the paired phase after it. */
    private static void iterate(Workload state, Runnable iteration) {
        if (state instanceof MirrorWorkload mirror) {
            mirror.prepare();
            iteration.run();
            mirror.verify();
        } else if (state instanceof SocketWorkload socket) {
            socket.prepare();
            iteration.run();
            socket.verify();
        }
        state.pairHere(0, new Metrics());
    }

    @Test
    void onlyConnectionSetUpHasNoTwin() {
        List<PlannedRow> rows = TrafficRows.select(". RawEthSend", false);

        assertThat(rows)
                .filteredOn(row -> stateOf(row) instanceof FfmOnlyWorkload)
                .isNotEmpty()
                .allMatch(row -> row.benchmark().contains("RdmaCmSetup"));
        assertThat(rows.stream()
                        .filter(row -> row.benchmark().matches(".*(Mirror|Rsocket).*"))
                        .map(row -> row.params().get("binding"))
                        .distinct())
                .containsExactly("c", "ffm");
    }

    @ParameterizedTest
    @CsvSource({"MirrorLatency, whole", "MirrorLatency, newest", "MirrorBandwidth, range", "MirrorBandwidth, newest"})
    void bothSidesOfAMirrorAskTheSameOfTheDevice(String benchmark, String sync) {
        long reads = sync.equals("newest") ? 2 * OPS : OPS;
        Map<Counter, Long> work = Map.of(
                Counter.POST_SEND, reads,
                Counter.SENDS, reads,
                Counter.SIGNALLED, reads,
                Counter.BYTES, OPS * (sync.equals("newest") ? 24 + SIZE : SIZE),
                Counter.POLL_CQ, reads,
                Counter.COMPLETIONS, reads);
        for (String binding : List.of("ffm", "c")) {
            Workload state = open(benchmark + " -p sync=" + sync, binding);
            Runnable counted = () -> {
                Map<Counter, Long> done =
                        Counter.during(state.trial().adapter().device(), () -> TrafficRows.invoke(state));
                done.values().removeIf(moved -> moved == 0);
                assertThat(done).as(binding).isEqualTo(work);
            };
            iterate(state, counted);
            iterate(state, counted);
        }
    }

    /** The peer counts the messages, and each end checks its last, which a byte too many or too few would shift. */
    @ParameterizedTest
    @CsvSource({"RsocketLatency, ffm", "RsocketLatency, c", "RsocketBandwidth, ffm", "RsocketBandwidth, c"})
    void onlyAnIterationsOwnMessagesPassItsCheck(String benchmark, String binding) {
        Workload state = open(benchmark + " -p stack=tcp", binding);
        iterate(state, () -> TrafficRows.invoke(state));
        iterate(state, () -> TrafficRows.invoke(state));

        assertThatThrownBy(() -> iterate(state, () -> {})).hasMessageContaining("did not arrive as it was sent");
    }

    @ParameterizedTest
    @CsvSource({
        "MirrorLatency, ffm, 16",
        "MirrorLatency, c, 16",
        "RsocketLatency -p stack=tcp, ffm, 7",
        "RsocketLatency -p stack=tcp, c, 7"
    })
    void anIterationHasNoSamplesOfThePairedPhase(String arguments, String binding, long samples) {
        Workload state = open(arguments, binding);
        for (int i = 0; i < 2; i++) {
            iterate(state, () -> {
                TrafficRows.invoke(state);
                Metrics metrics = inSampleMode();
                state.report(metrics);
                Result<?> times = metrics.results().getFirst();
                assertThat(times.getSampleCount()).isEqualTo(samples);
                assertThat(times.getStatistics().getMin()).isPositive();
                assertThat(times.getStatistics().getMax()).isLessThan(TimeUnit.MINUTES.toNanos(1));
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"MirrorLatency, c", "MirrorLatency, ffm", "RsocketLatency -p stack=tcp, c"})
    void aLostPeerFailsTheRowWithItsCause(String arguments, String binding) {
        Workload state = open(arguments, binding);
        state.before();
        server.close();

        assertThatThrownBy(() -> {
                    for (int i = 0; i < 100_000; i++) {
                        state.invoke();
                    }
                })
                .isInstanceOf(FixtureException.class)
                .hasMessageContaining("closed the control connection");
    }

    private static Metrics inSampleMode() {
        IterationParams one = new IterationParams(IterationType.MEASUREMENT, 1, TimeValue.seconds(1), 1);
        BenchmarkParams row = new BenchmarkParams(
                "",
                "",
                false,
                1,
                new int[] {1},
                List.of(),
                1,
                0,
                one,
                one,
                Mode.SampleTime,
                new WorkloadParams(),
                TimeUnit.NANOSECONDS,
                OPS,
                "",
                List.of(),
                "",
                "",
                "",
                "",
                TimeValue.NONE);
        return new Metrics(new IterationResult(row, one, null));
    }
}
