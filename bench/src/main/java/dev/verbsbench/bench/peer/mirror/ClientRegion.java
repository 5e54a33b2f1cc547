package dev.verbsbench.bench.peer.mirror;

import dev.verbsbench.bench.host.HostFacts;
import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.bindings.Access;
import dev.verbsbench.bindings.HostMemory;
import dev.verbsbench.bindings.MemoryRegion;
import dev.verbsbench.bindings.SendList;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The client's copy of one allocation of the server's. */
final class ClientRegion {
    /** Beyond the one push a millisecond that our server makes at most. */
    private static final long SPARE_PUSHES = 1024;

    private final MirrorQueuePair pair;
    private final KiroMessage original;
    private final Part part;
    private final MemorySegment bytes;
    private final SendList read;

    /** Where an extra read of a ring's header lands, past the copy, so that it leaves a sync's bytes alone. */
    private final long spareAt;

    private final MemorySegment spare;
    private long from;
    private long length;
    private long pushesBefore;
    private long clearedAt;

    /** Refuses an absurd announcement before it allocates. */
    ClientRegion(Owner owner, MirrorQueuePair pair, KiroMessage original, Part part) {
        this.pair = pair;
        this.original = original;
        this.part = part;
        requirePlausible(original);
        Part.Range first = part.firstRead(original.length());
        from = first.offset();
        length = first.length();
        if (length > original.length() - from) {
            throw new FixtureException("the server's region has " + original.length() + " bytes, too few for "
                    + (part instanceof Part.Newest ? "a ring" : length + " from offset " + from));
        }
        spareAt = Math.ceilDiv(original.length(), Long.BYTES) * Long.BYTES;
        // iWARP delivers the answer to a read as a write.
        Access[] access = pair.domain.device().isIwarp()
                ? new Access[] {Access.LOCAL_WRITE, Access.REMOTE_WRITE}
                : new Access[] {Access.LOCAL_WRITE};
        MemoryRegion region = owner.own(pair.register(owner.own(HostMemory.allocate(spareAt + Ring.HEADER)), access));
        bytes = region.segment().asSlice(0, original.length());
        spare = region.segment().asSlice(spareAt);
        read = owner.own(region.createSendList(1));
        read.setSignalled(0, true);
    }

    private static void requirePlausible(KiroMessage message) {
        Optional<String> problem = message.length() < 1 || message.length() > Shape.MAX_SIZE
                ? Optional.of("a mirror takes 1 to " + Shape.MAX_SIZE + " bytes")
                : Long.compareUnsigned(message.address() + message.length(), message.address()) < 0
                        ? Optional.of("it ends beyond the last address")
                        : HostFacts.cannotLock(message.length(), 1);
        if (problem.isPresent()) {
            throw new FixtureException("refused the server's region of " + Long.toUnsignedString(message.length())
                    + " bytes: " + problem.get());
        }
    }

    MemorySegment bytes() {
        return bytes;
    }

    SyncTarget target() {
        return pair.target(read, bytes, original, part);
    }

    /** Returns the bytes copied, without the header that leads to the newest element. */
    long sync() {
        if (part instanceof Part.Newest) {
            read(0, 0, Ring.HEADER);
            if (!locateNewest()) {
                return 0;
            }
        }
        read(from, from, length);
        return length;
    }

    /** Takes the place of the newest element from the copy's header, and says whether there is one. */
    private boolean locateNewest() {
        Ring ring = Ring.of(bytes, original.length());
        long pushes = Ring.pushes(bytes);
        if (pushes == 0) {
            return false;
        }
        from = ring.offsetOf(pushes - 1);
        length = ring.element();
        return true;
    }

    /** The last sync may have been the C twin's, which leaves no trace but the copy. */
    private void locateLastSync() {
        if (part instanceof Part.Newest && Ring.pushes(bytes) != 0) {
            locateNewest();
        }
    }

    private void read(long remoteOffset, long localOffset, long size) {
        read.setBuffer(0, localOffset, size);
        read.setRead(0, original.address() + remoteOffset, original.key());
        pair.complete(read);
    }

    /** Clears what the last sync brought, so that {@link #check} can only pass on bytes that come after this. */
    void clear() {
        locateLastSync();
        bytes.asSlice(from, length).fill((byte) 0);
        if (holdsOurRing()) {
            clearedAt = System.nanoTime();
            pushesBefore = readPushCount();
        }
    }

    private boolean holdsOurRing() {
        return original.content() == KiroMessage.Content.STILL_RING
                || original.content() == KiroMessage.Content.MOVING_RING;
    }

    private long readPushCount() {
        read(0, spareAt, Ring.HEADER);
        return Ring.pushes(spare);
    }

    /** Judges the last sync, and throws if a byte is wrong that the server was not changing. */
    Mirror.Integrity check() {
        if (original.content() == KiroMessage.Content.FOREIGN) {
            return Mirror.Integrity.UNKNOWN;
        }
        locateLastSync();
        if (!holdsOurRing()) {
            requireNone(new Fill(original.seed(), 0).mismatch(bytes, from, from + length), 0);
            return Mirror.Integrity.INTACT;
        }
        long pushesAfter = readPushCount();
        Ring ring = Ring.of(spare, original.length());
        // The check takes a step for each push, so the server's count must not set their number.
        long most = SPARE_PUSHES + 2 * TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - clearedAt);
        if (pushesBefore < ring.capacity() || pushesAfter < pushesBefore || pushesAfter - pushesBefore > most) {
            throw new FixtureException("the ring's count of pushes went from " + pushesBefore + " to " + pushesAfter
                    + ", which no mirror's does; run the same release on both hosts");
        }
        boolean torn = !headerIsIntact(pushesAfter);
        if (part instanceof Part.Newest) {
            long newest = Ring.pushes(bytes) - 1;
            torn = torn || !elementIsIntact(ring, newest, newest, pushesAfter);
        } else {
            for (long push = pushesBefore - ring.capacity(); push < pushesBefore; push++) {
                torn |= !elementIsIntact(ring, push, pushesAfter, pushesAfter);
            }
        }
        return torn ? Mirror.Integrity.TORN : Mirror.Integrity.INTACT;
    }

    private boolean headerIsIntact(long pushesAfter) {
        long start = part instanceof Part.Newest ? 0 : Math.min(from, Ring.HEADER);
        long end = part instanceof Part.Newest ? Ring.HEADER : Math.min(from + length, Ring.HEADER);
        long differs = MemorySegment.mismatch(bytes, start, end, spare, start, end);
        if (differs < 0 || start + differs < Ring.PUSHES_AT || pushesAfter == pushesBefore) {
            requireNone(differs, start);
            return true;
        }
        // A range that cuts the count leaves nothing to judge.
        return start > Ring.PUSHES_AT
                || end < Ring.HEADER
                || (Ring.pushes(bytes) >= pushesBefore && Ring.pushes(bytes) <= pushesAfter);
    }

    /** Whether the synced part of a slot holds one of its pushes from {@code first} to {@code last}, unmixed. */
    private boolean elementIsIntact(Ring ring, long first, long last, long pushesAfter) {
        long offset = ring.offsetOf(first);
        MemorySegment element = bytes.asSlice(offset, ring.element());
        long start = Math.max(from - offset, 0);
        long end = Math.min(from + length - offset, ring.element());
        for (long push = first; last - push >= 0; push += ring.capacity()) {
            if (new Fill(original.seed(), push).mismatch(element, start, end) < 0) {
                return true;
            }
        }
        // Push number pushesAfter may be under way.
        if (original.content() == KiroMessage.Content.STILL_RING || pushesAfter - first < ring.capacity()) {
            requireNone(new Fill(original.seed(), first).mismatch(element, start, end), offset);
        }
        return false;
    }

    private void requireNone(long differs, long offset) {
        if (differs >= 0) {
            throw new FixtureException("the copy differs from the server's region at byte " + (offset + differs)
                    + " of " + original.length() + ", which the server was not changing");
        }
    }
}
