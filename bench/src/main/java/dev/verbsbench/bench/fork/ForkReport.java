package dev.verbsbench.bench.fork;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;

/**
 * What a benchmark thread, or a whole fork, tells the launcher beside JMH's results.
 *
 * @param facts the settings that were in force
 * @param warnings why the score may mislead, each on one line
 * @param clockProbe the nanoseconds of a fixed piece of work, if the row was paired
 */
public record ForkReport(Map<String, String> facts, List<String> warnings, OptionalLong clockProbe) {
    private static final String WARNINGS = "warnings";
    private static final String CLOCK_PROBE = "clockProbe";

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
        return new ForkReport(
                facts,
                threads.stream()
                        .flatMap(thread -> thread.warnings.stream())
                        .distinct()
                        .toList(),
                threads.stream().flatMapToLong(thread -> thread.clockProbe.stream()).average().stream()
                        .mapToLong(Math::round)
                        .findFirst());
    }

    Map<String, String> toProperties() {
        Map<String, String> values = new TreeMap<>(facts);
        values.put(WARNINGS, String.join("\n", warnings));
        clockProbe.ifPresent(nanos -> values.put(CLOCK_PROBE, String.valueOf(nanos)));
        return values;
    }

    static ForkReport fromProperties(Map<String, String> values) {
        Map<String, String> facts = new TreeMap<>(values);
        facts.remove(WARNINGS);
        String probe = facts.remove(CLOCK_PROBE);
        return new ForkReport(
                facts,
                values.getOrDefault(WARNINGS, "").lines().toList(),
                probe == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(probe)));
    }
}
