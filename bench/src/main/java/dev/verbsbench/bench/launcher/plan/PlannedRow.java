package dev.verbsbench.bench.launcher.plan;

import dev.verbsbench.bench.fork.ThreadRole;
import java.util.SortedMap;
import java.util.stream.Collectors;
import org.openjdk.jmh.annotations.Mode;

/**
 * One benchmark with one value for each parameter.
 *
 * @param benchmark JMH's full name
 * @param mode the one mode
 * @param params sorted by name
 * @param ownThreads the threads of a suite's row that varies them, or 0 for the run's
 */
public record PlannedRow(String benchmark, Mode mode, SortedMap<String, String> params, int ownThreads) {
    static final String BINDING = "binding";

    /** In a variation, this stands for JMH's {@code -t}. */
    static final String THREADS = "threads";

    /** From here on an invocation takes a millisecond or more, even on a fast link. */
    private static final long BULKY_BYTES = 16 << 20;

    public int threads(int ofRun) {
        return ownThreads == 0 ? ofRun : ownThreads;
    }

    /** Whether its invocations are so long that the paired phase overruns. */
    boolean isBulky(int ops) {
        return number("size", 0) >= BULKY_BYTES / ops;
    }

    /** Class and method. */
    public String shortName() {
        return ThreadRole.shortName(benchmark);
    }

    /** The class. */
    String family() {
        return family(benchmark);
    }

    static String family(String benchmark) {
        String owner = benchmark.substring(0, benchmark.lastIndexOf('.'));
        return owner.substring(owner.lastIndexOf('.') + 1);
    }

    public String binding() {
        return params.getOrDefault(BINDING, "");
    }

    long number(String name, long otherwise) {
        String value = params.get(name);
        return value == null ? otherwise : Long.parseLong(value);
    }

    public boolean needsPeer() {
        return Family.of(family()).needsPeer(this);
    }

    /** The least that it registers at one end, without what the device's queues take. */
    public long lockedBytes() {
        return Family.of(family()).lockedBytes(this) * threads(1);
    }

    /** Whether its samples are the means of invocations, whose percentiles say little. */
    public boolean samplesMeans() {
        return mode == Mode.SampleTime && !Family.of(family()).samplesOperations(this);
    }

    /** The row without its binding. Rows that share it are compared, and so run side by side. */
    public String subject() {
        return shortName()
                + (mode == Mode.AverageTime ? "" : " " + mode.shortLabel())
                + (ownThreads == 0 ? "" : " threads=" + ownThreads)
                + params.entrySet().stream()
                        .filter(param -> !param.getKey().equals(BINDING))
                        .map(param -> " " + param.getKey() + "=" + param.getValue())
                        .collect(Collectors.joining());
    }

    @Override
    public String toString() {
        return subject() + " binding=" + binding();
    }
}
