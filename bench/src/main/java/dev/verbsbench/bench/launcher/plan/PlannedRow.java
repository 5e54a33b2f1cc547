package dev.verbsbench.bench.launcher.plan;

import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.fork.Declaration;
import dev.verbsbench.bench.fork.DeclaredParam;
import dev.verbsbench.bench.fork.ForkProfiler;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.fork.Requirements;
import dev.verbsbench.bench.fork.ThreadRole;
import java.time.Duration;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.openjdk.jmh.annotations.Mode;

/**
 * One benchmark with one value for each parameter.
 *
 * @param benchmark JMH's full name
 * @param mode the one mode
 * @param params sorted by name
 * @param ownThreads the threads of a suite's row that varies them, or 0 for the run's
 * @param effort its forks and iterations
 */
public record PlannedRow(String benchmark, Mode mode, SortedMap<String, String> params, int ownThreads, Effort effort) {
    /** From here on an invocation takes a millisecond or more, even on a fast link. */
    private static final long BULKY_BYTES = 16 << 20;

    public int threads(int ofRun) {
        return ownThreads == 0 ? ofRun : ownThreads;
    }

    /** About how long one fork takes. Invocations of many bytes make each paired phase overrun. */
    public Duration forkTime(int ops) {
        boolean bulky = Long.parseLong(params.getOrDefault("size", "0")) >= BULKY_BYTES / ops;
        return effort.forkTime()
                .plus(ForkProfiler.MAX_OVERTIME.multipliedBy(bulky ? effort.warmups() + effort.iterations() : 0));
    }

    /** Class and method. */
    public String shortName() {
        return ThreadRole.shortName(benchmark);
    }

    public String binding() {
        return params.getOrDefault(DeclaredParam.BINDING, "");
    }

    public boolean needsPeer() {
        return declaration().requires().peer();
    }

    public JdkNeed jdkNeed(Bindings bindings) {
        int ofBenchmark = declaration().requires().oldestJdk();
        int ofBinding = bindings.named(binding()).oldestJdk();
        return ofBinding > ofBenchmark
                ? new JdkNeed(ofBinding, binding())
                : new JdkNeed(ofBenchmark, shortName().replaceFirst("\\..*", ""));
    }

    /** The least that it registers at one end, without what the device's queues take. */
    public long lockedBytes() {
        return declaration().requirements(params).lockedBytes() * threads(1);
    }

    /** Whether its samples are the means of invocations, whose percentiles say little. */
    public boolean samplesMeans() {
        return mode == Mode.SampleTime && !declaration().timesEveryOperation();
    }

    /** Whether it can run here. An invocation that the device or the peer refuses is halved until they take it. */
    public Fit fit(Probe probe, Bindings bindings) {
        Requirements needs = declaration().requirements(params);
        Optional<String> conflict = bindings.whyNot(binding(), needs.loops(), needs.verbs(), probe::twinsProblem)
                .or(needs::conflict)
                .or(() -> needs.mismatch(bindings.named(binding()), probe::adapter));
        if (conflict.isPresent()) {
            return new Fit.Skipped(conflict.get());
        }
        int threads = threads(probe.threads()) * bindings.fixturesInForkOf(binding(), needs.loops());
        int fewest = needs.validOps(1);
        int ops = needs.validOps(needs.preferredOps(probe));
        while (needs.unmet(probe, ops, threads).isPresent()) {
            // If not even the smallest invocation fits, the sizes in between need not be tried.
            Optional<String> hopeless = needs.unmet(probe, fewest, threads);
            if (hopeless.isPresent()) {
                return new Fit.Skipped(hopeless.get());
            }
            ops = needs.validOps(ops / 2);
            if (ops <= fewest) {
                return new Fit.Runs(fewest);
            }
        }
        return new Fit.Runs(ops);
    }

    Declaration declaration() {
        return Declaration.of(benchmark);
    }

    PlannedRow with(String name, String value) {
        SortedMap<String, String> changed = new TreeMap<>(params);
        changed.put(name, value);
        return new PlannedRow(benchmark, mode, changed, ownThreads, effort);
    }

    /** The row without its binding. Rows that share it are compared, and so run side by side. */
    public String subject() {
        return shortName()
                + (mode == Mode.AverageTime ? "" : " " + mode.shortLabel())
                + (ownThreads == 0 ? "" : " threads=" + ownThreads)
                + params.entrySet().stream()
                        .filter(param -> !param.getKey().equals(DeclaredParam.BINDING))
                        .map(param -> " " + param.getKey() + "=" + param.getValue())
                        .collect(Collectors.joining());
    }

    @Override
    public String toString() {
        return subject() + " binding=" + binding();
    }
}
