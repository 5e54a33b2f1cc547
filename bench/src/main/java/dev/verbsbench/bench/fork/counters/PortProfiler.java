package dev.verbsbench.bench.fork.counters;

import dev.verbsbench.bench.fork.ForkSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.profile.ProfilerException;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;

/** {@code -prof port}: how far the port's counters move in each iteration. */
public final class PortProfiler implements InternalProfiler {
    static final String DESCRIPTION = "The port's traffic, retransmits, RNR, errors and congestion in each iteration";

    private final boolean all;
    private final Map<String, PortCounters> ports = new HashMap<>();
    private CounterValues before = new CounterValues(Map.of());

    public PortProfiler(String options) throws ProfilerException {
        all = options.equals("all");
        if (!all && !options.isEmpty()) {
            throw new ProfilerException("-prof port has one option: port:all adds every counter under its own name");
        }
    }

    @Override
    public String getDescription() {
        return DESCRIPTION;
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        before = read(benchmark);
    }

    @Override
    public List<ScalarResult> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        return changes(before, read(benchmark));
    }

    private CounterValues read(BenchmarkParams row) {
        return ports.computeIfAbsent(
                        row.getBenchmark(),
                        name -> PortCounters.of(ForkSettings.current().device(), name))
                .read();
    }

    List<ScalarResult> changes(CounterValues from, CounterValues to) {
        Set<String> present = new LinkedHashSet<>(from.values().keySet());
        present.addAll(to.values().keySet());
        List<ScalarResult> results = new ArrayList<>();
        for (CounterGroup group : CounterGroup.values()) {
            group.among(present).stream()
                    .map(name -> to.since(from, name))
                    .reduce(Double::sum)
                    .ifPresent(sum -> results.add(Profilers.perIteration("port." + group.label, sum, group.unit)));
        }
        for (String name : all ? present : Set.<String>of()) {
            results.add(Profilers.perIteration(
                    "port.counter." + name, to.since(from, name), CounterValues.countsWords(name) ? "B" : "counts"));
        }
        return results;
    }
}
