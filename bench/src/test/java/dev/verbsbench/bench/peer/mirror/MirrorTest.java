package dev.verbsbench.bench.peer.mirror;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.verbsbench.bench.binding.CSyncLoops;
import dev.verbsbench.bench.fork.LocalPeer;
import dev.verbsbench.bindings.Access;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PollDeadline;
import dev.verbsbench.fixtures.Responder;
import dev.verbsbench.fixtures.ServerLimits;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Both ends on the built-in device. The test plays the server where it must misbehave, or act between two steps. */
class MirrorTest {
    private final Owner owner = new Owner();
    private final Adapter adapter = owner.own(Adapter.open(DeviceChoice.builtin()));

    @AfterEach
    void close() {
        owner.close();
    }

    private Mirror connect(Responder responder, Layout layout, Part part) {
        LocalPeer server =
                owner.own(LocalPeer.offering(Map.of(MirrorResponder.NAME, responder), ServerLimits.defaults()));
        return Mirror.connect(owner, adapter, server.peer(), layout, part);
    }

    /** A server's end, whose thread only waits. */
    private record Played(Owner owner, MirrorQueuePair pair) {
        ServerRegion offer(int type, Layout layout, UnaryOperator<KiroMessage> change) {
            ServerRegion original = owner.own(new ServerRegion(layout));
            pair.send(change.apply(
                    original.announce(type, owner.own(pair.domain.register(original.memory, Access.REMOTE_READ)))));
            return original;
        }
    }

    private final CompletableFuture<Played> played = new CompletableFuture<>();
    private final List<ServerRegion> originals = new CopyOnWriteArrayList<>();

    private Mirror play(Layout layout, Part part, UnaryOperator<KiroMessage> change) {
        Responder responder = connection -> {
            Owner theirs = connection.own(new Owner());
            Played server =
                    new Played(theirs, new MirrorQueuePair(theirs, connection.queuePairs(), new PollDeadline(null)));
            return () -> {
                MirrorResponder.awaitClient(connection, server.pair());
                originals.add(server.offer(KiroMessage.ACK, layout, change));
                played.complete(server);
            };
        };
        Mirror mirror = connect(responder, layout, part);
        played.orTimeout(1, TimeUnit.MINUTES).join();
        return mirror;
    }

    private Mirror play(Layout layout, Part part) {
        return play(layout, part, UnaryOperator.identity());
    }

    private MemorySegment original() {
        return originals.getLast().memory.segment();
    }

    private void flip(long at) {
        original().set(JAVA_BYTE, at, (byte) ~original().get(JAVA_BYTE, at));
    }

    private static Mirror.Integrity once(Mirror mirror) {
        mirror.clear();
        mirror.sync();
        return mirror.check();
    }

    private static Layout plain(long size) {
        return new Layout(size, 0, 0, 0);
    }

    @Test
    void aMessageHasKirosLayout() {
        MemorySegment bytes = Arena.ofAuto().allocate(56, 8);
        new KiroMessage(KiroMessage.REALLOC, 0x1122, 0x3344, 0x5566, KiroMessage.Content.PLAIN, 0).writeTo(bytes);
        String hex = HexFormat.of().formatHex(bytes.toArray(JAVA_BYTE));
        assertThat(hex).startsWith("05000000");
        assertThat(hex.substring(2 * 24))
                .isEqualTo("2211000000000000" + "4433000000000000" + "0000000000000000" + "6655000000000000");
    }

    @Test
    void aWholeSyncCopiesEveryByteAndAWrongOneIsFound() {
        Mirror mirror = play(plain(10_001), new Part.Whole());
        assertThat(once(mirror)).isEqualTo(Mirror.Integrity.INTACT);
        assertThat(mirror.bytes().mismatch(original())).isEqualTo(-1);

        mirror.clear();
        assertThatThrownBy(mirror::check).hasMessageContaining("at byte 0 of");
        flip(10_000);
        assertThatThrownBy(() -> once(mirror)).hasMessageContaining("at byte 10000 of");
    }

    @Test
    void aRangeCopiesNothingElse() {
        Mirror mirror = play(plain(100), new Part.Range(13, 20));
        assertThat(once(mirror)).isEqualTo(Mirror.Integrity.INTACT);
        byte[] expected = new byte[100];
        MemorySegment.copy(original(), JAVA_BYTE, 13, expected, 13, 20);
        assertThat(mirror.bytes().toArray(JAVA_BYTE)).isEqualTo(expected);
    }

    @Test
    void theNewestElementIsThatOfTheLastPush() {
        Mirror mirror = play(new Layout(10, 3, 1, 0), new Part.Newest());
        originals.getLast().push();
        originals.getLast().push();

        assertThat(once(mirror)).isEqualTo(Mirror.Integrity.INTACT);
        assertThat(mirror.bytes().asSlice(0, 24).toArray(JAVA_LONG)).containsExactly(54, 10, 5);
        byte[] expected = new byte[30];
        MemorySegment.copy(original(), JAVA_BYTE, 34, expected, 10, 10);
        assertThat(mirror.bytes().asSlice(24).toArray(JAVA_BYTE)).isEqualTo(expected);
        flip(35);
        assertThatThrownBy(() -> once(mirror)).hasMessageContaining("at byte 35 of");
    }

    @Test
    void theTwinsSyncIsClearedAndCheckedAsOursIs() {
        Mirror mirror = play(new Layout(10, 3, 1, 0), new Part.Newest());
        SyncLoops twin = new CSyncLoops(mirror.target());
        assertThat(once(mirror)).isEqualTo(Mirror.Integrity.INTACT);
        originals.getLast().push();
        originals.getLast().push();

        mirror.clear();
        twin.syncRepeatedly(1);
        mirror.clear();
        assertThat(mirror.bytes().asSlice(Ring.HEADER).toArray(JAVA_BYTE)).containsOnly(0);
        twin.syncRepeatedly(1);
        assertThat(mirror.check()).isEqualTo(Mirror.Integrity.INTACT);

        originals.getLast().push();
        flip(45);
        mirror.clear();
        twin.syncRepeatedly(1);
        assertThatThrownBy(mirror::check).hasMessageContaining("at byte 45 of");
    }

    @Test
    void theTwinChecksItsCompletions() {
        SyncTarget target = play(plain(8), new Part.Whole()).target();
        target.pair().toError();

        assertThatThrownBy(() -> new CSyncLoops(target).syncRepeatedly(1)).hasMessageContaining("IBV_WC_WR_FLUSH_ERR");
    }

    @Test
    @Tag("deadline")
    void theTwinsWaitHasADeadline() {
        SyncTarget real = play(plain(8), new Part.Whole()).target();
        SyncTarget neverCompleted = new SyncTarget(
                real.pair(),
                owner.own(adapter.device().createCompletionQueue(1)),
                real.completion(),
                real.read(),
                real.copy(),
                real.remoteAddress(),
                real.remoteKey(),
                real.part(),
                new PollDeadline(null));

        assertThatThrownBy(() -> new CSyncLoops(neverCompleted).syncRepeatedly(1))
                .hasMessageContaining("no completion arrived " + Deadline.passed());
    }

    @Test
    void onlyASlotThatIsBeingOverwrittenCountsAsTorn() {
        Mirror mirror = play(new Layout(10, 3, 1, 0), new Part.Whole());
        mirror.clear();
        originals.getLast().push();
        mirror.sync();
        assertThat(mirror.check()).isEqualTo(Mirror.Integrity.INTACT);

        flip(34);
        assertThat(once(mirror)).isEqualTo(Mirror.Integrity.TORN);
        flip(44);
        assertThatThrownBy(() -> once(mirror)).hasMessageContaining("at byte 44 of");
    }

    @Test
    void noCountOfPushesKeepsTheCheckGoing() {
        Mirror mirror = play(new Layout(10, 3, 1, 0), new Part.Whole());
        mirror.clear();
        original().set(JAVA_LONG, Ring.PUSHES_AT, 1L << 60);
        mirror.sync();
        assertThatThrownBy(mirror::check).hasMessageContaining("went from 3 to " + (1L << 60));

        original().set(JAVA_LONG, Ring.PUSHES_AT, Long.MAX_VALUE);
        assertThatThrownBy(() -> once(mirror)).hasMessageContaining("the copy differs");
    }

    @Test
    void aRingThatStandsStillIsNeverTorn() {
        Mirror mirror = play(new Layout(10, 3, 0, 0), new Part.Whole());
        flip(24);
        assertThatThrownBy(() -> once(mirror)).hasMessageContaining("at byte 24 of");
    }

    @Test
    void aReallocationToAnotherSizeIsFollowedAndAcknowledged() {
        Mirror mirror = play(plain(100), new Part.Whole());
        originals.add(played.join().offer(KiroMessage.REALLOC, plain(70_000), UnaryOperator.identity()));

        assertThat(Interval.of(mirror, Duration.ZERO).reallocations()).isEqualTo(1);
        assertThat(mirror.bytes().mismatch(original())).isEqualTo(-1);
        assertThat(played.join().pair().poll()).extracting(KiroMessage::type).isEqualTo(KiroMessage.ACK);
    }

    @Test
    void theRealServerPushesAndMovesWithoutAWrongByte() {
        for (Part part : List.of(new Part.Whole(), new Part.Newest(), new Part.Range(20, 5000))) {
            Mirror mirror = connect(new MirrorResponder(), new Layout(4099, 3, 1, 20), part);
            long moves = 0;
            long pushes = 0;
            for (int tries = 0; tries < 10_000 && (moves < 3 || pushes <= 3); tries++) {
                moves += Interval.of(mirror, Duration.ofMillis(5)).reallocations();
                pushes = part instanceof Part.Range ? 4 : Math.max(pushes, Ring.pushes(mirror.bytes()));
            }
            assertThat(moves).isGreaterThanOrEqualTo(3);
            assertThat(pushes).isGreaterThan(3);
        }
    }

    @Test
    void eachIntervalCountsOnlyItsOwnSyncs() {
        Mirror mirror = play(plain(64), new Part.Whole());
        Interval.of(mirror, Duration.ofMillis(20));
        Interval next = Interval.of(mirror, Duration.ZERO);

        assertThat(next.syncs()).isEqualTo(1);
        assertThat(next.bytesPerSecond() * next.seconds()).isCloseTo(64, within(1e-6));
        assertThat(next.maxMicros()).isEqualTo(next.meanMicros());
        assertThat(next.micros(99)).isNaN();
    }

    @Test
    void absurdOffersAreRefused() {
        for (long length : new long[] {0, (1L << 30) + 1, 1L << 60, -1}) {
            assertThatThrownBy(() -> play(
                            plain(8),
                            new Part.Whole(),
                            note -> new KiroMessage(KiroMessage.ACK, 8, length, 1, note.content(), 0)))
                    .hasMessageContaining("refused the server's region of " + Long.toUnsignedString(length));
        }
        assertThatThrownBy(() -> play(
                        plain(8),
                        new Part.Whole(),
                        note -> new KiroMessage(KiroMessage.ACK, -4, 8, 1, note.content(), 0)))
                .hasMessageContaining("beyond the last address");
        assertThatThrownBy(() -> play(plain(8), new Part.Whole(), _ -> KiroMessage.bare(KiroMessage.REJECT)))
                .hasMessageContaining("refuses access");
        assertThatThrownBy(() -> play(plain(8), new Part.Range(4, 5)))
                .hasMessageContaining("too few for 5 from offset 4");
        assertThatThrownBy(() -> play(plain(23), new Part.Newest())).hasMessageContaining("too few for a ring");
        assertThatThrownBy(() ->
                        connect(new MirrorResponder()::prepare, new Layout(1 << 30, 1 << 20, 0, 0), new Part.Whole()))
                .hasMessageContaining("cannot offer the region");
    }

    @Test
    void aForeignRingIsReadUncheckedUnlessItsHeaderIsAbsurd() {
        Mirror mirror = play(
                plain(64),
                new Part.Newest(),
                note -> new KiroMessage(
                        KiroMessage.ACK, note.address(), note.length(), note.key(), KiroMessage.Content.FOREIGN, 0));
        SyncLoops twin = new CSyncLoops(mirror.target());
        long[][] absurd = {{65, 8, 1}, {-1, 8, 1}, {24, 8, 1}, {64, 0, 1}, {64, 41, 1}, {64, -8, 1}, {64, 8, -1}};
        for (long[] header : absurd) {
            original().copyFrom(MemorySegment.ofArray(header));
            assertThatThrownBy(() -> twin.syncRepeatedly(1)).hasMessageContaining("is no ring");
            assertThatThrownBy(mirror::sync).hasMessageContaining("is no ring");
        }
        original().copyFrom(MemorySegment.ofArray(new long[] {64, 8, 0}));
        twin.syncRepeatedly(1);
        assertThat(mirror.bytes().asSlice(Ring.HEADER).toArray(JAVA_BYTE)).containsOnly(0);
        assertThat(mirror.sync()).isZero();
        original().copyFrom(MemorySegment.ofArray(new long[] {64, 8, 7}));
        assertThat(mirror.sync()).isEqualTo(8);
        assertThat(once(mirror)).isEqualTo(Mirror.Integrity.UNKNOWN);
    }
}
