package dev.verbsbench.bench.peer.mirror;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * The bytes of one element or plain region. They depend on the allocation, the push and the place, so that a stale or
 * misplaced copy differs.
 *
 * @param seed the allocation's
 * @param push the element's number, or 0
 */
record Fill(long seed, long push) {
    private static final long PUSH_STEP = 0xc2b2ae3d27d4eb4fL;
    private static final long WORD_STEP = 0x9e3779b97f4a7c15L;

    void writeTo(MemorySegment block) {
        long at = 0;
        for (; at + Long.BYTES <= block.byteSize(); at += Long.BYTES) {
            block.set(JAVA_LONG_UNALIGNED, at, word(at));
        }
        for (; at < block.byteSize(); at++) {
            block.set(JAVA_BYTE, at, byteAt(at));
        }
    }

    /** The first byte from {@code from} to {@code to} that is not as written, or -1. */
    long mismatch(MemorySegment block, long from, long to) {
        long at = from;
        while (at < to) {
            if (at % Long.BYTES == 0 && at + Long.BYTES <= to && block.get(JAVA_LONG_UNALIGNED, at) == word(at)) {
                at += Long.BYTES;
            } else if (block.get(JAVA_BYTE, at) == byteAt(at)) {
                at++;
            } else {
                return at;
            }
        }
        return -1;
    }

    /** No byte is 0, which is what a copy is cleared to. */
    private long word(long at) {
        return (seed + push * PUSH_STEP + at / Long.BYTES * WORD_STEP) | 0x0101_0101_0101_0101L;
    }

    private byte byteAt(long at) {
        return (byte) (word(at) >>> (at % Long.BYTES * Byte.SIZE));
    }
}
