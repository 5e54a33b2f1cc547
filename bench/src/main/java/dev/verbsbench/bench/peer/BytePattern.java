package dev.verbsbench.bench.peer;

import dev.verbsbench.fixtures.FixtureException;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;

/**
 * The bytes that one side sends. They hold no zero, so that a byte which never arrived cannot pass.
 *
 * @param seed what both sides take
 * @param ofClient whose bytes they are
 */
public record BytePattern(int seed, boolean ofClient) {
    /** A prime, so that a block which lands a page or a packet off does not match. */
    private static final int BLOCK = 4093;

    public void fill(MemorySegment out) {
        MemorySegment block = block(out.byteSize());
        for (long at = 0; at < out.byteSize(); at += BLOCK) {
            MemorySegment.copy(block, 0, out, at, Math.min(BLOCK, out.byteSize() - at));
        }
    }

    /** Throws unless the first {@code length} bytes are these. */
    public void check(MemorySegment in, long length) {
        MemorySegment block = block(length);
        for (long at = 0; at < length; at += BLOCK) {
            long part = Math.min(BLOCK, length - at);
            long differs = MemorySegment.mismatch(in, at, at + part, block, 0, part);
            if (differs >= 0) {
                throw new FixtureException("the payload did not arrive as it was sent: byte " + (at + differs) + " of "
                        + in.byteSize() + " differs");
            }
        }
    }

    private MemorySegment block(long length) {
        SplittableRandom random = new SplittableRandom(2L * seed + (ofClient ? 0 : 1));
        byte[] block = new byte[(int) Math.min(BLOCK, length)];
        for (int i = 0; i < block.length; i++) {
            block[i] = (byte) random.nextInt(1, 256);
        }
        return MemorySegment.ofArray(block);
    }
}
