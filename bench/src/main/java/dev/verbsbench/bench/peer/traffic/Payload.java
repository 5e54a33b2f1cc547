package dev.verbsbench.bench.peer.traffic;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bench.peer.BytePattern;
import dev.verbsbench.bindings.Operation;
import dev.verbsbench.fixtures.FixtureException;
import java.lang.foreign.MemorySegment;

/** Fills one end's buffers before traffic, and checks afterwards that the other end's bytes are what arrived. */
final class Payload {
    private final TrafficEnd trafficEnd;
    private final Traffic traffic;
    private final boolean client;
    private int seed;

    Payload(TrafficEnd trafficEnd, boolean client) {
        this.trafficEnd = trafficEnd;
        this.traffic = trafficEnd.traffic();
        this.client = client;
    }

    /** Both ends take the same seed. */
    void prepare(int newSeed) {
        seed = newSeed;
        MemorySegment out = trafficEnd.out();
        new BytePattern(seed, client).fill(out);
        trafficEnd.in().fill((byte) 0);
        if (traffic.watchesMemory()) {
            out.set(JAVA_BYTE, traffic.size() - 1, (byte) 0);
        }
        if (traffic.isAtomic() && !client) {
            trafficEnd.in().set(JAVA_LONG, 0, wordAfter(0));
        }
    }

    /** {@code requests} is the number that the client has made since {@link #prepare}, and may have wrapped. */
    void check(int requests) {
        if (traffic.isAtomic()) {
            // The client holds what its last request found. Between queue pairs, any answer may be the last to land.
            boolean unordered = client && traffic.pipeline().queuePairs() > 1;
            checkWord(client ? requests - 1 : requests, unordered ? Math.max(requests - 1, 0) : 0);
        } else if (traffic.flow() == Traffic.Flow.BOTH_WAYS || arrivesHere()) {
            checkBytes();
        }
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
    private void checkWord(int requests, int leeway) {
        long expected = wordAfter(requests);
        long found = trafficEnd.in().get(JAVA_LONG, 0);
        boolean wrong = traffic.operation() == Operation.FETCH_ADD
                ? Integer.compareUnsigned((int) (expected - found), leeway) > 0
                : found != expected;
        if (wrong) {
            throw new FixtureException(
                    "after the atomic operations their word is " + found + " in place of " + expected);
        }
    }

    private void checkBytes() {
        // The last byte of a watched write counts the round trips, and the loops have checked it.
        new BytePattern(seed, !client).check(trafficEnd.in(), traffic.size() - (traffic.watchesMemory() ? 1 : 0));
    }
}
