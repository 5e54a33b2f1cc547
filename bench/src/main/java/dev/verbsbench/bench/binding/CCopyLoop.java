package dev.verbsbench.bench.binding;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The C twin of copying messages in turn: {@code memcpy} in a loop of loops.c. */
public final class CCopyLoop implements Runnable {
    private final MemorySegment copy = Twins.function("twin_copy");
    private final long struct;
    private final int count;

    /** Both segments are native and must outlive the loop. {@code from} is a whole number of strides, and a message starts each. */
    public CCopyLoop(MemorySegment from, long stride, MemorySegment to, int count) {
        this.struct = Arena.global()
                .allocateFrom(JAVA_LONG, from.address(), to.address(), to.byteSize(), stride, from.byteSize())
                .address();
        this.count = count;
    }

    @Override
    public void run() {
        Twins.call(copy, struct, count, 0);
    }
}
