package dev.verbsbench.bench.fork;

import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a benchmark thread, or a whole fork, tells the launcher beside JMH's results.
 *
 * @param facts the settings that were in force
 * @param warnings why the score may mislead, each on one line
 * @param clockProbe the nanoseconds of a fixed piece of work, if the row was paired
 */
public record ForkReport(
        Map<String, String> facts,
        List<String> warnings,
        @Nullable Long clockProbe) {
    /** Every warning once. A fact on which the threads differ lists the value of each, in their order. */
    static ForkReport ofThreads(List<ForkReport> threads) {
        Map<String, String> facts = new TreeMap<>();
        for (ForkReport thread : threads) {
            for (String name : thread.facts.keySet()) {
                List<String> values = threads.stream()
                        .map(each -> each.facts.getOrDefault(name, "none"))
                        .toList();
                facts.put(
                        name, values.stream().distinct().count() == 1 ? values.getFirst() : String.join("; ", values));
            }
        }
        LongSummaryStatistics probes = threads.stream()
                .map(ForkReport::clockProbe)
                .filter(Objects::nonNull)
                .collect(Collectors.summarizingLong(Long::longValue));
        return new ForkReport(
                facts,
                threads.stream()
                        .flatMap(thread -> thread.warnings.stream())
                        .distinct()
                        .toList(),
                probes.getCount() == 0 ? null : Math.round(probes.getAverage()));
    }
}
