package dev.verbsbench.bench.launcher.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.binding.CPeerLoops;
import dev.verbsbench.bench.fork.LocalPeer;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.peer.LinkResponder;
import dev.verbsbench.bench.peer.Peer;
import dev.verbsbench.bench.peer.cm.StreamResponder;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.Responder;
import dev.verbsbench.fixtures.ServerLimits;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbeTest {
    private final Adapter adapter = Adapter.open(DeviceChoice.builtin());

    @AfterEach
    void close() {
        adapter.close();
    }

    private Probe probe(int maxDepth, @Nullable Integer wantedOps) {
        return new Probe(adapter, null, maxDepth, 1, wantedOps, Optional.empty());
    }

    private static PlannedRow row(String arguments) {
        return Selection.of(List.of(arguments.split(" ")), Suite.QUICK, false, Bindings.bundled())
                .getFirst();
    }

    @ParameterizedTest
    @CsvSource({
        "32768, , 1, 1024",
        "32768, , 10, 1020",
        "1024, , 1, 1023",
        "128, , 16, 112",
        "32768, 8, 4, 8",
        "128, 4096, 1, 127"
    })
    void anInvocationHoldsWholeBatchesAndFitsTheQueues(int maxDepth, @Nullable Integer wanted, int batch, int ops) {
        assertThat(row("PostSend -p batch=" + batch).fit(probe(maxDepth, wanted), Bindings.bundled()))
                .isEqualTo(new Fit.Runs(ops));
    }

    @ParameterizedTest
    @CsvSource({
        "PostPoll -p batch=128, cannot exceed the 127 operations",
        "InlineSend -p size=513, builtin grants at most 512 inline bytes",
        "PostSend -p size=1073741825, a message is at most",
        "MrRegistration -p binding=ffm-critical, never be a critical call",
        "MrRegistration -p size=0, cannot be empty",
        "MrRegistration -p size=999999999999999, half of the available memory"
    })
    void whatCannotRunIsSkippedWithItsReason(String arguments, String reason) {
        assertThat(row(arguments).fit(probe(128, null), Bindings.bundled()))
                .isInstanceOfSatisfying(
                        Fit.Skipped.class,
                        skipped -> assertThat(skipped.reason()).contains(reason));
    }

    /** A probe of a server whose stream responder does only that. */
    private Probe probeOf(Owner owner, ServerLimits limits, Consumer<LocalPeer> streamResponder) {
        AtomicReference<LocalPeer> self = new AtomicReference<>();
        Responder stream = _ -> {
            streamResponder.accept(Objects.requireNonNull(self.get()));
            return () -> {};
        };
        Map<String, Responder> responders =
                Map.of(StreamResponder.NAME, stream, LinkResponder.NAME, new LinkResponder(CPeerLoops.orFfm()));
        self.set(owner.own(LocalPeer.offering(responders, limits)));
        Peer peer = Objects.requireNonNull(self.get()).peer();
        return new Probe(adapter, peer, 128, 1, null, Optional.empty());
    }

    @Test
    void aPeersRefusalIsASkipAndItsEndIsNot() {
        PlannedRow row = row("RsocketLatency -p binding=ffm -p stack=tcp");
        try (Owner owner = new Owner()) {
            Probe refused = probeOf(owner, ServerLimits.defaults(), _ -> {
                throw new FixtureException("no room");
            });
            assertThat(row.fit(refused, Bindings.bundled()))
                    .isInstanceOfSatisfying(
                            Fit.Skipped.class,
                            skipped -> assertThat(skipped.reason()).contains("no room"));
            Probe lost = probeOf(owner, ServerLimits.defaults(), LocalPeer::close);
            assertThatThrownBy(() -> row.fit(lost, Bindings.bundled()))
                    .isInstanceOf(FixtureException.class)
                    .hasMessageContaining("the peer at");
            assertThatThrownBy(() -> row("PostSend").fit(lost, Bindings.bundled()))
                    .hasMessageContaining("the peer at");
        }
    }

    @Test
    void aRefusalIsNoSkipOnceEvenTheSmallestLinkFails() {
        try (Owner owner = new Owner()) {
            // A link has two queue pairs.
            Probe broken = probeOf(owner, new ServerLimits(1 << 30, 1, 8), _ -> {
                throw new FixtureException("no route");
            });
            assertThatThrownBy(() ->
                            row("RsocketLatency -p binding=ffm -p stack=tcp").fit(broken, Bindings.bundled()))
                    .hasMessageContaining("2 queue pairs");
        }
    }

    @Test
    void theLargestInlineSizeStillRuns() {
        assertThat(row("InlineSend -p size=512").fit(probe(128, null), Bindings.bundled()))
                .isEqualTo(new Fit.Runs(127));
    }

    @Test
    void withoutTheBundledCOnlyItsOwnRowsAreSkipped() {
        Probe probe = new Probe(adapter, null, 128, 1, null, Optional.of("no C"));
        List<PlannedRow> rows = Selection.of(
                List.of("PostPoll|NativeCall", "-p", "batch=1"), Suite.STANDARD, false, Bindings.bundled());
        assertThat(rows).hasSize(12);
        assertThat(rows)
                .filteredOn(row -> !row.fit(probe, Bindings.bundled()).equals(new Fit.Skipped("no C")))
                .extracting(row -> row.shortName().split("\\.", -1)[0] + " " + row.binding())
                .containsExactly("PostPoll jextract", "PostPoll ffm", "PostPoll ffm-critical");
    }
}
