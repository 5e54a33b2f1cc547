package dev.verbsbench.bench.fork;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.launcher.plan.Fit;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bench.peer.traffic.BufferLayout;
import dev.verbsbench.bench.peer.traffic.TrafficEnd;
import dev.verbsbench.bench.peer.traffic.TrafficResponder;
import dev.verbsbench.bench.verbs.state.TrafficWorkload;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Responder;
import dev.verbsbench.fixtures.ServerLimits;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(240)
class TrafficTest {
    private static final long ORDER_BYTES = 8;

    @TempDir
    static Path folder;

    private static LocalPeer server;

    @BeforeAll
    static void startPeer() {
        server = LocalPeer.builtin();
    }

    @AfterAll
    static void stopPeer() {
        server.close();
    }

    private static ForkSettings settings(LocalPeer with) {
        return new ForkSettings(folder, DeviceChoice.builtin(), with.peer(), List.of(), Vectors.DEFAULT, true);
    }

    @Test
    @Tag("slow")
    void everySettingCarriesItsPayloadThroughEveryBinding() {
        assertThat(TrafficRows.runAll(settings(server), "c,jni,ffm,ffm-critical"))
                .isNotEmpty()
                .allSatisfy((row, reason) -> assertThat(reason).contains("ibv_wr_* run through c, jni and ffm"));
    }

    /** A stream in which the peer takes part also holds one order, which is a signalled send, and the receive of its answer. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SendLatency -p size=100                                         | 16 | 16 | 16 | 16 | 16 | 0
            SendLatency -p size=200 -p api=wr -p transport=UD               | 16 | 16 | 16 |  0 | 16 | 0
            WriteLatency -p size=100 -p inline=false                        | 16 | 16 | 16 |  0 |  0 | 0
            ReadLatency -p size=100 -p wait=event                           | 32 | 32 | 32 |  0 |  0 | 0
            WriteBandwidth.oneWay -p size=100 -p batch=4 -p signalEvery=8   |  8 | 32 |  4 |  0 |  0 | 0
            WriteBandwidth.oneWay -p size=100 -p batch=8 -p signalEvery=2   |  4 | 32 | 16 |  0 |  0 | 0
            ReadBandwidth.oneWay -p size=100 -p batch=4 -p qps=2 -p api=wr  |  8 | 32 |  8 |  0 |  0 | 0
            AtomicBandwidth -p batch=4 -p qps=2                             |  8 | 32 |  8 |  0 |  0 | 0
            SendBandwidth.oneWay -p size=100 -p depth=4 -p inline=true      | 32 | 32 |  8 | 32 |  0 | 1
            SendBandwidth.bothWays -p size=9000 -p qps=2                    | 16 | 16 | 16 |  0 | 16 | 1
            """)
    void everyBindingMakesTheRequestsThatThirtyTwoOpsStandFor(
            String arguments, long posts, long sends, long signalled, long inline, long receives, long orders) {
        for (PlannedRow row : TrafficRows.select(arguments, false)) {
            Workload state = TrafficRows.stateOf(row);
            try {
                TrafficRows.open(state, settings(server), row, 32);
                state.pairHere(0, new Metrics());
                state.before();
                Map<Counter, Long> moved =
                        Counter.during(state.trial().adapter().device(), state::invoke);
                state.after();

                assertThat(moved)
                        .as(row.toString())
                        .containsEntry(Counter.POST_SEND, posts + orders)
                        .containsEntry(Counter.SENDS, sends + orders)
                        .containsEntry(Counter.SIGNALLED, signalled + orders)
                        .containsEntry(Counter.INLINE, inline)
                        .containsEntry(Counter.RECEIVES, receives + orders)
                        .containsEntry(
                                Counter.BYTES,
                                sends * Long.parseLong(row.params().getOrDefault("size", "8")) + orders * ORDER_BYTES);
            } finally {
                state.close();
            }
        }
    }

    /** Gives the slots of each buffer and how far apart they are, and how many of them 100 messages of each queue pair fill. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SendLatency -p size=2                                                  | 200 |  1 |   64 |  1
            SendBandwidth.bothWays -p size=2 -p qps=2                              | 400 | 64 |   64 | 64
            SendBandwidth.bothWays -p size=2 -p qps=2 -p srq=true -p inline=true   | 400 | 64 |   64 | 64
            SendBandwidth.bothWays -p size=65 -p transport=UD                      | 200 | 32 |  128 | 32
            WriteBandwidth.bothWays -p size=65 -p qps=2                            | 400 | 32 |  128 | 32
            WriteBandwidth.bothWays -p size=1300 -p qps=2 -p api=wr                | 400 |  3 | 1344 |  3
            WriteBandwidth.bothWays -p size=2 -p batch=5 -p qps=2                  | 400 | 64 |   64 |  5
            ReadBandwidth.oneWay -p size=2048 -p qps=2                             | 200 |  2 | 2048 |  2
            ReadBandwidth.oneWay -p size=2049 -p qps=2                             | 200 |  1 | 2112 |  1
            ReadBandwidth.oneWay -p size=2 -p batch=5 -p qps=2 -p api=wr           | 200 | 64 |   64 |  5
            AtomicBandwidth -p qps=2                                               | 200 | 64 |   64 | 64
            AtomicBandwidth -p atomic=compareSwap -p api=wr                        | 100 | 64 |   64 | 64
            """)
    void everyBindingStepsThroughItsQueuePairsPageAsPerftestDoes(
            String arguments, int ops, int slots, long stride, int filled) {
        for (PlannedRow row : TrafficRows.select(arguments, false)) {
            TrafficWorkload state = TrafficRows.stateOf(row);
            try {
                TrafficRows.open(state, settings(server), row, ops);
                TrafficEnd end = state.link().trafficEnd();
                List<Long> expected = end.lanes().stream()
                        .flatMap(lane -> LongStream.range(0, filled)
                                .mapToObj(slot -> end.lanes().indexOf(lane) * 4096L + slot * stride))
                        .toList();
                assertThat(end.inSlots()).hasSize(slots * end.lanes().size());
                // The second stream takes the receives that the loops posted during the first.
                for (int stream = 0; stream < 2; stream++) {
                    state.prepare();
                    TrafficRows.invoke(state);
                    state.verify();
                    assertThat(end.inSlots())
                            .as(row.toString())
                            .filteredOn(
                                    slot -> slot.mismatch(MemorySegment.ofArray(new byte[(int) slot.byteSize()])) >= 0)
                            .map(slot -> slot.address() - end.in().address())
                            .isEqualTo(expected);
                }
            } finally {
                ((Workload) state).close();
            }
        }
    }

    @Test
    void aWrongByteInALaterSlotFailsTheCheck() {
        PlannedRow row = TrafficRows.select("ReadBandwidth.oneWay -p size=2 -p qps=2 -p binding=ffm", false)
                .getFirst();
        TrafficWorkload state = TrafficRows.stateOf(row);
        try {
            TrafficRows.open(state, settings(server), row, 200);
            TrafficRows.invoke(state);
            state.link().trafficEnd().inSlots().getLast().set(JAVA_BYTE, 0, (byte) 0);
            assertThatThrownBy(state::verify).hasMessageContaining("did not arrive as it was sent");
        } finally {
            ((Workload) state).close();
        }
    }

    @Test
    void queuePairsShareBuffersRatherThanLockMoreThanTheLargestMessage() {
        BufferLayout layout = TrafficRows.traffic("WriteBandwidth.oneWay -p size=536870912 -p qps=3", 3)
                .layout();
        assertThat(layout.total()).isEqualTo(1 << 30);
        assertThat(List.of(layout.start(0), layout.start(1), layout.start(2))).containsExactly(0L, 1L << 29, 0L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SendLatency",
                "WriteLatency",
                "ReadLatency",
                "fetchAdd",
                "compareSwap",
                "AtomicBandwidth",
                "AtomicBandwidth -p qps=2",
                "AtomicBandwidth -p atomic=compareSwap",
                "SendBandwidth.oneWay",
                "WriteBandwidth.oneWay",
                "ReadBandwidth.bothWays"
            })
    void theBytesOfAnEarlierIterationDoNotPassTheCheck(String benchmark) {
        PlannedRow row =
                TrafficRows.select(benchmark + " -p binding=ffm", false).getFirst();
        TrafficWorkload state = TrafficRows.stateOf(row);
        try {
            TrafficRows.open(state, settings(server), row, 200);
            TrafficRows.invoke(state);
            state.prepare();

            assertThatThrownBy(state::verify).hasMessageFindingMatch("did not arrive as it was sent|their word is");
        } finally {
            ((Workload) state).close();
        }
    }

    /** Such a peer is one whose bundled C did not load. */
    @ParameterizedTest
    @ValueSource(strings = {"SendLatency", "WriteLatency", "SendBandwidth.bothWays"})
    void thePeerCanAnswerFromJava(String benchmark) {
        Responder java = new TrafficResponder(
                trafficEnd -> Bindings.bundled().named("ffm").trafficLoops(trafficEnd));
        try (LocalPeer peer = LocalPeer.offering(Map.of(TrafficResponder.NAME, java), ServerLimits.defaults())) {
            PlannedRow row =
                    TrafficRows.select(benchmark + " -p binding=c", false).getFirst();
            TrafficWorkload state = TrafficRows.stateOf(row);
            try {
                TrafficRows.open(state, settings(peer), row, 200);
                TrafficRows.invoke(state);

                assertThatCode(state::verify).doesNotThrowAnyException();
            } finally {
                ((Workload) state).close();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SendLatency -p binding=c",
                "SendLatency -p binding=c -p wait=event",
                "SendLatency -p binding=ffm -p wait=event",
                "WriteLatency -p binding=jni"
            })
    void aPeerThatGoesEndsTheWaitWithItsCause(String arguments) {
        PlannedRow row = TrafficRows.select(arguments, false).getFirst();
        Workload state = TrafficRows.stateOf(row);
        try {
            try (LocalPeer leaving = LocalPeer.builtin()) {
                TrafficRows.open(state, settings(leaving), row, 32);
                state.before();
            }

            assertThatThrownBy(() -> {
                        while (true) {
                            state.invoke();
                        }
                    })
                    .hasMessageContaining("closed the control connection");
        } finally {
            state.close();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SendLatency -p transport=UD -p size=4097          | builtin carries at most 4096 bytes in a UD message
            WriteLatency -p transport=UD                      | writes need RC or UC
            SendLatency -p inline=true -p size=513            | ibv_create_qp failed
            SendLatency -p binding=jna                        | run through c, jni, ffm, ffm-critical, c-direct and direct
            ReadLatency -p size=0                             | at least one byte
            WriteBandwidth -p batch=4 -p signalEvery=6        | a multiple of the other
            WriteBandwidth -p depth=8 -p signalEvery=16       | depth must be at least
            WriteBandwidth -p qps=257                         | at most 256 queue pairs
            SendBandwidth -p depth=999999 -p qps=999999       | at most 256 queue pairs
            SendBandwidth -p depth=40000                      | holds at most 32768 requests
            """)
    void whatCannotRunIsSkippedWithItsReason(String arguments, String reason) {
        assertThat(fit(arguments, server))
                .isInstanceOfSatisfying(
                        Fit.Skipped.class,
                        skipped -> assertThat(skipped.reason()).contains(reason));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SendLatency -p size=2                                     | 1024
            SendLatency -p size=1073741824                            | 4
            WriteBandwidth.oneWay -p size=2                           | 8100
            WriteBandwidth.bothWays -p size=2 -p qps=3 -p batch=7     | 57330
            WriteBandwidth.oneWay -p size=8388608                     | 8
            SendBandwidth.oneWay -p size=2 -p depth=16384 -p batch=2  | 16384
            """)
    void anInvocationHoldsWholeGroupsAndFitsTheQueues(String arguments, int ops) {
        TrafficWorkload state =
                TrafficRows.stateOf(TrafficRows.select(arguments, false).getFirst());
        if (state.lockedBytes() < 1 << 20) {
            assertThat(fit(arguments, server)).isEqualTo(new Fit.Runs(ops));
            return;
        }
        // Trying would take gigabytes.
        try (Adapter adapter = Adapter.open(DeviceChoice.builtin())) {
            Probe probe = new Probe(adapter, null, adapter.maxDepth(), 1, null, Optional.empty());
            assertThat(state.validOps(state.preferredOps(probe))).isEqualTo(ops);
        }
    }

    @Test
    void anOlderPeerSkipsTheRowAndFailsNothing() {
        try (LocalPeer older = LocalPeer.offering(Map.of(), ServerLimits.defaults())) {
            assertThat(fit("SendLatency", older).toString()).contains("does not offer 'traffic'");
        }
    }

    private static Fit fit(String arguments, LocalPeer with) {
        try (Adapter adapter = Adapter.open(DeviceChoice.builtin())) {
            return TrafficRows.select(arguments, false)
                    .getFirst()
                    .fit(
                            new Probe(adapter, with.peer(), adapter.maxDepth(), 1, null, Optional.empty()),
                            Bindings.bundled());
        }
    }
}
