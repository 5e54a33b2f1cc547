package dev.verbsbench.bench.fork;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bindings.Device;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.LongStream;

/** The built-in device's counters, in the order of verbsbench.h. */
enum Counter {
    POST_SEND,
    SENDS,
    BYTES,
    INLINE,
    SIGNALLED,
    POST_RECV,
    RECEIVES,
    POLL_CQ,
    COMPLETIONS,
    START_POLL,
    END_POLL,
    TIMESTAMPS,
    REG_MR,
    REGISTERED_BYTES,
    DEREG_MR;

    /** How far each counter moves while the work runs. */
    static Map<Counter, Long> during(Device device, Runnable work) {
        long[] before = read(device);
        work.run();
        long[] after = read(device);
        Map<Counter, Long> moved = new EnumMap<>(Counter.class);
        for (Counter counter : values()) {
            moved.put(counter, after[counter.ordinal()] - before[counter.ordinal()]);
        }
        return moved;
    }

    private static long[] read(Device device) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(JAVA_LONG, values().length);
            Twins.call(
                    device.verbs().function("verbsbench_read_counters"),
                    device.nativeHandle(),
                    out.address(),
                    values().length);
            return LongStream.range(0, values().length)
                    .map(i -> out.getAtIndex(JAVA_LONG, i))
                    .toArray();
        }
    }
}
