package dev.verbsbench.bench.launcher.run;

import java.io.File;
import java.util.Collection;
import java.util.List;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.profile.ExternalProfiler;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.ScalarResult;

/** Gives a fork our JVM flags. Those of a profiler cannot be replaced by {@code -jvmArgs}, and stay out of the results. */
public final class ForkFlags implements ExternalProfiler {
    private final List<String> flags;

    /** JMH calls this with the flags, one to a line. */
    public ForkFlags(String lines) {
        flags = lines.lines().toList();
    }

    @Override
    public Collection<String> addJVMOptions(BenchmarkParams params) {
        return flags;
    }

    @Override
    public Collection<String> addJVMInvokeOptions(BenchmarkParams params) {
        return List.of();
    }

    @Override
    public void beforeTrial(BenchmarkParams params) {}

    @Override
    public List<ScalarResult> afterTrial(BenchmarkResult result, long pid, File out, File err) {
        return List.of();
    }

    @Override
    public boolean allowPrintOut() {
        return true;
    }

    @Override
    public boolean allowPrintErr() {
        return true;
    }

    @Override
    public String getDescription() {
        return "Passes verbsbench's JVM flags";
    }
}
