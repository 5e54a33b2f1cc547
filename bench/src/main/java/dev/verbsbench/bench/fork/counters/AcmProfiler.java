package dev.verbsbench.bench.fork.counters;

import dev.verbsbench.fixtures.FixtureException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.profile.ProfilerException;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;

/** {@code -prof acm}: how far ibacm's counters move in each iteration. */
public final class AcmProfiler implements InternalProfiler {
    static final String DESCRIPTION = "The change of ibacm's counters in each iteration";

    private final Acm service;
    private final String endpoint;
    private List<Long> before = List.of();

    /** Asks nothing yet, because a fork drops in silence a profiler whose constructor fails. */
    public AcmProfiler(String options) throws ProfilerException {
        Map<String, String> given = new HashMap<>();
        for (String option : options.isEmpty() ? new String[0] : options.split(";", -1)) {
            String[] parts = option.split("=", 2);
            if (!option.matches("(socket|tcp|endpoint)=.+")
                    || given.put(parts[0], parts[1]) != null
                    || (given.containsKey("socket") && given.containsKey("tcp"))) {
                throw new ProfilerException(
                        "-prof acm takes socket=PATH or tcp=HOST[:PORT], and endpoint=WHICH, joined by ';'");
            }
        }
        endpoint = given.getOrDefault("endpoint", Acm.TOTAL);
        try {
            Acm.checkEndpoint(endpoint);
            String host = given.get("tcp");
            service = host == null ? Acm.atSocket(given.getOrDefault("socket", Acm.USUAL_SOCKET)) : Acm.overTcp(host);
        } catch (FixtureException e) {
            throw new ProfilerException(e.getMessage());
        }
    }

    List<Long> read() {
        return service.counters(endpoint);
    }

    @Override
    public String getDescription() {
        return DESCRIPTION;
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        before = read();
    }

    @Override
    public List<ScalarResult> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        return changes(before, read());
    }

    static List<ScalarResult> changes(List<Long> before, List<Long> after) {
        // A counter that went back shows a restart or an overflow, after which none can be trusted.
        boolean steady = before.size() == after.size()
                && IntStream.range(0, after.size()).allMatch(index -> after.get(index) - before.get(index) >= 0);
        return IntStream.range(0, before.size())
                .mapToObj(index -> Profilers.perIteration(
                        "acm." + Acm.counterName(index),
                        steady ? (double) (after.get(index) - before.get(index)) : Double.NaN,
                        "events"))
                .toList();
    }
}
