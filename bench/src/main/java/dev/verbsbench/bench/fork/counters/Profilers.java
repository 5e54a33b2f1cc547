package dev.verbsbench.bench.fork.counters;

import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.FixtureException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.profile.ProfilerException;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.ScalarResult;
import org.openjdk.jmh.runner.options.ProfilerConfig;

/** Gives our profilers short names, which JMH has only for its own. */
public final class Profilers {
    private static final String ACM = AcmProfiler.class.getName();
    private static final String PORT = PortProfiler.class.getName();
    private static final Map<String, String> CLASSES = Map.of("acm", ACM, "port", PORT);

    private Profilers() {}

    /** Ours go first, so that the others do not count their waiting and allocating. */
    public static List<ProfilerConfig> resolve(List<ProfilerConfig> asked) {
        return asked.stream()
                .map(one -> new ProfilerConfig(CLASSES.getOrDefault(one.getKlass(), one.getKlass()), one.getOpts()))
                .sorted(Comparator.comparing(one -> !CLASSES.containsValue(one.getKlass())))
                .toList();
    }

    /** Finds before the first fork that a profiler would have nothing to read. */
    public static void requireCounters(List<ProfilerConfig> resolved, DeviceChoice device) {
        for (String name : CLASSES.values()) {
            if (resolved.stream().filter(one -> one.getKlass().equals(name)).count() > 1) {
                throw new FixtureException("give -prof acm and -prof port once each, or JMH would mix their metrics");
            }
        }
        try {
            for (ProfilerConfig profiler : resolved) {
                if (profiler.getKlass().equals(ACM)) {
                    new AcmProfiler(profiler.getOpts()).read();
                } else if (profiler.getKlass().equals(PORT)) {
                    PortCounters.of(device).require();
                }
            }
        } catch (ProfilerException e) {
            throw new FixtureException(String.valueOf(e.getMessage()), e);
        }
    }

    /** What follows JMH's own list. */
    public static String listing() {
        return String.format(
                "verbsbench's profilers:%n%11s: %s%n%11s: %s%n",
                "acm", AcmProfiler.DESCRIPTION, "port", PortProfiler.DESCRIPTION);
    }

    /** An unknown change must be NaN and not left out, because JMH counts a missing result as 0. */
    static ScalarResult perIteration(String label, double change, String unit) {
        return new ScalarResult(label, change, unit + "/iter", AggregationPolicy.AVG);
    }
}
