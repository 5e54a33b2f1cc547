package dev.verbsbench.bench.fork;

import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.ThreadParams;

/**
 * The row that one benchmark thread runs, and which of its threads it is.
 *
 * @param benchmark the class and method
 * @param params the row's parameters
 * @param ops operations in an invocation
 * @param thread this thread's number, from 0
 * @param threads how many there are
 */
public record ThreadRole(String benchmark, Map<String, String> params, int ops, int thread, int threads) {
    static ThreadRole of(BenchmarkParams row, ThreadParams thread) {
        Map<String, String> params = new TreeMap<>();
        row.getParamsKeys().forEach(name -> params.put(name, row.getParam(name)));
        return new ThreadRole(
                shortName(row.getBenchmark()),
                params,
                row.getOpsPerInvocation(),
                thread.getThreadIndex(),
                row.getThreads());
    }

    /** The class and method of JMH's full name. */
    public static String shortName(String benchmark) {
        return benchmark.substring(benchmark.lastIndexOf('.', benchmark.lastIndexOf('.') - 1) + 1);
    }

    String binding() {
        return Objects.requireNonNull(params.get("binding"));
    }
}
