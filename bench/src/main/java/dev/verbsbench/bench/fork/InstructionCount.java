package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bench.host.HostFacts;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Counts the instructions of an operation by single-stepping, through compiled Java and native code alike; count.c is the
 * other half. Two short invocations of different lengths are counted, so that what an invocation does once cancels.
 */
final class InstructionCount {
    /** All tries of a fork, at their limit. */
    static final Duration LONGEST = Duration.ofMinutes(1);

    /** A step takes about ten microseconds, so this ends a count within two seconds. */
    private static final long MAX_STEPS = 200_000;

    /** A safepoint, the wrap of a ring or a timer tick adds steps now and then. */
    private static final int MAX_TRIES = 6;

    private final MemorySegment start = Twins.function("count_start");
    private final MemorySegment stop = Twins.function("count_stop");

    /** Why this JVM must not be single-stepped, if it must not. */
    static Optional<String> obstacle(ForkSettings settings) {
        if (settings.task().counting() == ForkTask.Counting.PROFILED) {
            return Optional.of("a profiler watches the whole fork");
        }
        if (!settings.endsWithLauncher()) {
            return Optional.of("-f 0 runs without a fork");
        }
        if (!HostFacts.read("/proc/self/status").orElse("").contains("\nTracerPid:\t0\n")) {
            return Optional.of("a debugger or tracer is attached");
        }
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.matches("-(agent|javaagent|Xrun|XX:StartFlight).*"))
                .findFirst()
                .map(_ -> "an agent or a flight recording is running");
    }

    /** Empty if the counts do not repeat. {@code fixed} stands for an invocation of no operations. */
    OptionalDouble perOp(Invocation whole, int ops, Runnable fixed) {
        return whole.lengthsWithin(ops)
                .map(lengths -> perOp(lengths.shorter(), lengths.longer(), lengths.step()))
                .orElseGet(() -> perOp(new Invocation(Invocation.NOTHING, fixed, Invocation.NOTHING), whole, ops));
    }

    private OptionalDouble perOp(Invocation shorter, Invocation longer, int moreOps) {
        // The first call links this class's own code, which would be thousands of steps.
        steps(shorter, 0);
        OptionalLong fewer = repeated(() -> steps(shorter, MAX_STEPS));
        OptionalLong more = fewer.isEmpty() ? fewer : repeated(() -> steps(longer, MAX_STEPS));
        return more.isEmpty() || more.getAsLong() <= fewer.getAsLong()
                ? OptionalDouble.empty()
                : OptionalDouble.of((double) (more.getAsLong() - fewer.getAsLong()) / moreOps);
    }

    /** The first count that comes twice. */
    static OptionalLong repeated(Supplier<OptionalLong> count) {
        Set<Long> seen = new HashSet<>();
        for (int i = 0; i < MAX_TRIES; i++) {
            OptionalLong steps = count.get();
            if (steps.isEmpty() || !seen.add(steps.getAsLong())) {
                return steps;
            }
        }
        return OptionalLong.empty();
    }

    /** Empty if stepping was refused or given up. */
    OptionalLong steps(Invocation invocation, long limit) {
        invocation.before().run();
        Runnable timed = invocation.timed();
        long started = Twins.call(start, limit, 0, 0);
        long steps;
        try {
            timed.run();
        } finally {
            steps = Twins.call(stop, 0, 0, 0);
        }
        invocation.after().run();
        return started < 0 || steps <= 0 ? OptionalLong.empty() : OptionalLong.of(steps);
    }
}
