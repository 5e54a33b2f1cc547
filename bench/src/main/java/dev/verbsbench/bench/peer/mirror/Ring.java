package dev.verbsbench.bench.peer.mirror;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.fixtures.FixtureException;
import java.lang.foreign.MemorySegment;

/**
 * The shape of KIRO's ring buffer. Its header holds the total size, the element size and the count of pushes so far.
 *
 * @param element bytes in an element
 * @param capacity how many there are
 */
record Ring(long element, long capacity) {
    static final long HEADER = 24;
    static final long PUSHES_AT = 16;

    /** Reads the header of a region, whose author may be anyone. */
    static Ring of(MemorySegment header, long regionLength) {
        long total = header.get(JAVA_LONG, 0);
        long element = header.get(JAVA_LONG, 8);
        if (total <= HEADER || total > regionLength || element < 1 || element > total - HEADER || pushes(header) < 0) {
            throw new FixtureException("the server's region of " + regionLength + " bytes is no ring: its header gives "
                    + Long.toUnsignedString(total) + " bytes in all, " + Long.toUnsignedString(element)
                    + " in an element and " + Long.toUnsignedString(pushes(header))
                    + " pushes; use --sync whole or range");
        }
        return new Ring(element, (total - HEADER) / element);
    }

    static long pushes(MemorySegment header) {
        return header.get(JAVA_LONG, PUSHES_AT);
    }

    void writeTo(MemorySegment header) {
        header.set(JAVA_LONG, 0, length());
        header.set(JAVA_LONG, 8, element);
    }

    long length() {
        return HEADER + element * capacity;
    }

    /** Where the push with this number, from 0, has put its element. */
    long offsetOf(long push) {
        return HEADER + push % capacity * element;
    }
}
