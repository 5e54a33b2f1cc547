package dev.verbsbench.bench.binding;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The C twin of copying one message again and again: {@code memcpy} in a loop of loops.c. */
public final class CCopyLoop implements Runnable {
    private final MemorySegment copy = Twins.function("twin_copy");
    private final long struct;
    private final int count;

    /** Both segments are native and of one size, and must outlive the loop. */
    public CCopyLoop(MemorySegment from, MemorySegment to, int count) {
        this.struct = Arena.global()
                .allocateFrom(JAVA_LONG, from.address(), to.address(), to.byteSize())
                .address();
        this.count = count;
    }

    @Override
    public void run() {
        Twins.call(copy, struct, count, 0);
    }
}
