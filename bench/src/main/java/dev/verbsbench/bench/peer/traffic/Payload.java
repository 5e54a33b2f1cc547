package dev.verbsbench.bench.peer.traffic;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bench.peer.BytePattern;
import dev.verbsbench.bindings.Operation;
import dev.verbsbench.fixtures.FixtureException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Fills one end's buffers before traffic, and checks afterwards that the other end's bytes are what arrived. */
final class Payload {
    private final TrafficEnd trafficEnd;
    private final Traffic traffic;
    private final boolean client;
    private final List<MemorySegment> slots;
    private int seed;

    Payload(TrafficEnd trafficEnd, boolean client) {
        this.trafficEnd = trafficEnd;
        this.traffic = trafficEnd.traffic();
        this.client = client;
        this.slots = trafficEnd.inSlots();
    }

    /** Both ends take the same seed. */
    void prepare(int newSeed) {
        seed = newSeed;
        MemorySegment out = trafficEnd.out();
        new BytePattern(seed, client).fill(out);
        trafficEnd.copyOutToAllSlots();
        slots.forEach(slot -> slot.fill((byte) 0));
        if (traffic.watchesMemory()) {
            out.set(JAVA_BYTE, traffic.size() - 1, (byte) 0);
        }
        if (traffic.isAtomic() && !client) {
            slots.forEach(slot -> slot.set(JAVA_LONG, 0, wordAfter(0)));
        }
    }

    /** {@code requests} is the number that the client has made since {@link #prepare}. The peer gets its low 32 bits. */
    void check(long requests) {
        if (traffic.isAtomic() && client) {
            // A slot holds what its last request found, and any number of the requests may have gone to the others.
            long leeway = slots.size() > 1 ? Math.max(requests - 1, 0) : 0;
            usedSlots().forEach(slot -> checkWord(slot.get(JAVA_LONG, 0), requests - 1, leeway));
        } else if (traffic.operation() == Operation.FETCH_ADD) {
            long added = slots.stream()
                    .mapToLong(slot -> slot.get(JAVA_LONG, 0) - wordAfter(0))
                    .sum();
            checkWord(wordAfter(0) + added, requests, 0);
        } else if (traffic.isAtomic()) {
            slots.forEach(slot -> checkWord(slot.get(JAVA_LONG, 0), requests, 0));
        } else if (traffic.flow() == Traffic.Flow.BOTH_WAYS || arrivesHere()) {
            usedSlots().forEach(this::checkBytes);
        }
    }

    /** Every stream uses the first slot of each buffer, but a short stream or a post list leaves later ones empty. */
    private Stream<MemorySegment> usedSlots() {
        int inBuffer = traffic.layout().slots();
        MemorySegment empty = MemorySegment.ofArray(new byte[inBuffer > 1 ? (int) traffic.size() : 0]);
        return IntStream.range(0, slots.size())
                .filter(i -> i % inBuffer == 0 || slots.get(i).mismatch(empty) >= 0)
                .mapToObj(slots::get);
    }

    private boolean arrivesHere() {
        return traffic.fetches() ? client : !client || traffic.flow() == Traffic.Flow.ROUND_TRIPS;
    }

    private long wordAfter(int requests) {
        return traffic.operation() == Operation.FETCH_ADD
                ? Integer.toUnsignedLong(seed + requests)
                : TrafficEnd.SWAPPED;
    }

    /** A counter may show up to {@code leeway} fewer requests. */
    private void checkWord(long found, long requests, long leeway) {
        long expected = wordAfter((int) requests);

        boolean wrong = traffic.operation() == Operation.FETCH_ADD
                ? Integer.toUnsignedLong((int) (expected - found)) > leeway
                : found != expected;
        if (wrong) {
            throw new FixtureException(
                    "after the atomic operations their word is " + found + " in place of " + expected);
        }
    }

    private void checkBytes(MemorySegment slot) {
        // The last byte of a watched write counts the round trips, and the loops have checked it.
        new BytePattern(seed, !client).check(slot, traffic.size() - (traffic.watchesMemory() ? 1 : 0));
    }
}
