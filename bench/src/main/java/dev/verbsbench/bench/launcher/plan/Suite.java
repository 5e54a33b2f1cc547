package dev.verbsbench.bench.launcher.plan;

import dev.verbsbench.bench.fork.Declaration;
import dev.verbsbench.bench.fork.DeclaredParam;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.options.TimeValue;

/** How much a run covers, and how long it measures each row. JMH's own options override every part of it. */
public enum Suite {
    /** Every primitive at one setting, through the main bindings. */
    QUICK,
    /** The benchmarks' own JMH annotations. */
    STANDARD,
    /** Finer sweeps, more forks and longer iterations. */
    FULL;

    Effort effortFor(BenchmarkListEntry benchmark) {
        return switch (this) {
            case QUICK -> new Effort(2, 0, 2, TimeValue.milliseconds(10), 3, TimeValue.milliseconds(20));
            case STANDARD -> Effort.annotatedOn(benchmark);
            case FULL -> new Effort(10, 0, 5, TimeValue.milliseconds(300), 5, TimeValue.milliseconds(300));
        };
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
