package dev.verbsbench.bench.internal.plan;

import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;

/** How much a run covers, and how long it looks at each row. JMH's own options override every part of it. */
public enum Suite {
    /** Every primitive at one setting, through the main bindings. */
    QUICK(new Effort(3, 4, 50, 3, 50)),
    /** The benchmarks' own annotations. */
    STANDARD(new Effort(5, 4, 200, 5, 200)),
    /** Finer sweeps, more forks and longer iterations. */
    FULL(new Effort(10, 5, 300, 5, 300));

    @SuppressWarnings("ImmutableEnumChecker") // A record of numbers.
    private final Effort effort;

    /**
     * The time spent on a row.
     *
     * @param forks forks
     * @param warmups warm-up iterations in each
     * @param warmupMillis the length of one
     * @param iterations measured iterations in each
     * @param millis the length of one
     */
    public record Effort(int forks, int warmups, long warmupMillis, int iterations, long millis) {}

    Suite(Effort effort) {
        this.effort = effort;
    }

    public Effort effort() {
        return effort;
    }

    /** The benchmarks that are left out unless a pattern selects them. */
    List<String> omitted() {
        return this == QUICK ? List.of("InlineSend.complete", "MrRegistration.deregister", "PollCq.empty") : List.of();
    }

    /** The values of a parameter, given those of its annotation. */
    List<String> values(String family, String parameter, List<String> annotated) {
        return switch (this) {
            case STANDARD -> annotated;
            case QUICK ->
                switch (parameter) {
                    case "binding" ->
                        annotated.stream()
                                .filter(name -> !name.equals("jna") && !name.equals("jextract"))
                                .toList();
                    case "inline" -> annotated;
                    // Every device that has inline sends takes 32 bytes.
                    case "size" -> family.equals("InlineSend") ? List.of("32") : annotated.subList(0, 1);
                    default -> annotated.subList(0, 1);
                };
            case FULL ->
                switch (parameter) {
                    case "batch" -> powers(1, 64, 4);
                    case "size" ->
                        switch (family) {
                            case "InlineSend" -> powers(8, 1024, 2);
                            case "MrRegistration" -> powers(4096, 1L << 30, 8);
                            default -> powers(16, 4096, 4);
                        };
                    default -> annotated;
                };
        };
    }

    private static List<String> powers(long first, long last, int factor) {
        return LongStream.iterate(first, value -> value <= last, value -> value * factor)
                .mapToObj(String::valueOf)
                .toList();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
