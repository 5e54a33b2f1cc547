package dev.verbsbench.bench.fork;

import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.openjdk.jmh.results.Result;

/** Lets tests in other packages read what a benchmark reports. */
public final class Reported {
    private Reported() {}

    public static Map<String, Double> by(Consumer<Metrics> reporter) {
        Metrics metrics = new Metrics();
        reporter.accept(metrics);
        return metrics.results().stream().collect(Collectors.toMap(Result::getLabel, Result::getScore));
    }
}
