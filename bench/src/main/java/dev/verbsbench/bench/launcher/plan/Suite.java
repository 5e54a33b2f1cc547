package dev.verbsbench.bench.launcher.plan;

import dev.verbsbench.bench.fork.Declaration;
import dev.verbsbench.bench.fork.DeclaredParam;
import java.util.List;
import java.util.Locale;
import java.util.Map;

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

    List<String> valuesOf(DeclaredParam param) {
        return switch (this) {
            case QUICK -> param.quick();
            case STANDARD -> param.standard();
            case FULL -> param.full();
        };
    }

    List<Map<String, String>> variationsOf(Declaration benchmark) {
        return switch (this) {
            case QUICK -> List.of();
            case STANDARD -> benchmark.standardVariations();
            case FULL -> benchmark.fullVariations();
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
