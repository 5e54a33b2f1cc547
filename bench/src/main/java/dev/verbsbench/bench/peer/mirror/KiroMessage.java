package dev.verbsbench.bench.peer.mirror;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;

/**
 * KIRO's control message: a type and an {@code ibv_mr}, in host order. KIRO ignores that struct's two pointers, so a
 * server of ours says in them what the region holds.
 *
 * @param type one of the constants
 * @param address the region's start
 * @param length its bytes, unsigned
 * @param key its remote key
 * @param content what it holds
 * @param seed the seed of its {@link Fill}
 */
record KiroMessage(int type, long address, long length, int key, Content content, long seed) {
    static final int BYTES = 56;
    static final int ACK = 1;
    static final int REJECT = 2;
    static final int PING = 3;
    static final int PONG = 4;
    static final int REALLOC = 5;

    /** "vbmirr", which is no valid pointer; the low bytes take a {@link Content}. */
    private static final long MARK = 0x7662_6d69_7272_0000L;

    /** The ordinals travel. */
    enum Content {
        FOREIGN,
        PLAIN,
        STILL_RING,
        MOVING_RING
    }

    static KiroMessage bare(int type) {
        return new KiroMessage(type, 0, 0, 0, Content.FOREIGN, 0);
    }

    static KiroMessage readFrom(MemorySegment from) {
        long content = from.get(JAVA_LONG, 8) - MARK;
        return new KiroMessage(
                from.get(JAVA_INT, 0),
                from.get(JAVA_LONG, 24),
                from.get(JAVA_LONG, 32),
                from.get(JAVA_INT, 48),
                content > 0 && content < Content.values().length ? Content.values()[(int) content] : Content.FOREIGN,
                from.get(JAVA_LONG, 16));
    }

    @SuppressWarnings("EnumOrdinal")
    void writeTo(MemorySegment to) {
        to.set(JAVA_INT, 0, type);
        to.set(JAVA_LONG, 8, MARK + content.ordinal());
        to.set(JAVA_LONG, 16, seed);
        to.set(JAVA_LONG, 24, address);
        to.set(JAVA_LONG, 32, length);
        to.set(JAVA_INT, 48, key);
    }
}
